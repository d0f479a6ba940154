//! Landmarks in a file of unknown format, found from where the subject's records change hands.

use crate::judge::Trial;
use crate::{Error, Pace, Range};
use splitcheck_oracles::{Landmark, LandmarkKind};

/// From offsets spread over the file, bisects for the shortest range that returns a record. Its last
/// byte is the one that owns the record.
pub(super) fn landmarks(trial: &Trial) -> Result<Vec<Landmark>, Error> {
    let (length, searches) = (trial.whole().end, if trial.subject().pace <= Pace::Adapter { 32 } else { 4 });
    let mut found: Vec<Landmark> = Vec::new();
    for search in 0..searches {
        let start = (length / searches * search).max(found.last().map_or(1, |last| last.bytes.end));
        let owns_any = |end| trial.read_window(Range::new(start, end), false).map(|sink| sink.digest.count > 0);
        let (mut none_until, mut reach) = (start, 1);
        while start + reach < length && !owns_any(start + reach)? {
            (none_until, reach) = (start + reach, reach * 4);
        }
        let mut some_by = length.min(start + reach);
        while some_by > none_until + 1 {
            let middle = none_until.midpoint(some_by);
            (none_until, some_by) = if owns_any(middle)? { (none_until, middle) } else { (middle, some_by) };
        }
        if some_by >= length {
            break;
        }
        found.push(Landmark::new(LandmarkKind::Record, some_by - 1, 1));
    }
    Ok(found)
}
