//! Finding a sync marker from an arbitrary offset.

use crate::subject::Source;
use memchr::memmem;
use splitcheck_corpora::wire::Wire;
use splitcheck_oracles::Range;
use std::io::{self, BufRead, Seek, SeekFrom};

/// The first occurrence of `marker` that starts within `starts`.
pub(super) fn find(file: &mut Source, marker: &[u8], starts: Range) -> io::Result<Option<u64>> {
    let mut window_start = file.seek(SeekFrom::Start(starts.start))?;
    let (mut window, stop) = (Vec::new(), starts.end.saturating_add(marker.len() as u64 - 1));
    loop {
        let wanted = stop.saturating_sub(file.position());
        let bytes = file.fill_buf()?;
        let amount = wanted.min(bytes.len() as u64) as usize;
        if amount == 0 {
            return Ok(None);
        }
        window.extend_from_slice(&bytes[..amount]);
        file.consume(amount);
        if let Some(found) = memmem::find(&window, marker) {
            return Ok(Some(window_start + found as u64));
        }
        window_start += window.drain(..window.len().saturating_sub(marker.len() - 1)).len() as u64;
    }
}

/// Reads `file` from `offset` on.
pub(super) fn wire_at<'a, 'b>(file: &'a mut Source<'b>, offset: u64) -> io::Result<Wire<&'a mut Source<'b>>> {
    let length = file.length();
    file.seek(SeekFrom::Start(offset))?;
    Ok(Wire::new(file, offset, length))
}
