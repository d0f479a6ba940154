//! Puts an observation into words, and into the bounded form that reports draw.

use super::story::Story;
use super::{Observation, Trial};
use crate::subject::Kept;
use crate::{Error, Plan, Range, Split};
use splitcheck_corpora::draft::Draft;
use splitcheck_corpora::{Format, options};
use splitcheck_oracles::text::{counted, escape};
use splitcheck_oracles::{Excerpt, Landmark, LandmarkKind, Place, Witness, nearest};

const MAX_READS: usize = 12;
const MAX_LANDMARKS: usize = 64;
const EXCERPT_BYTES: u64 = 32;
/// A file this small is drawn byte by byte, so its excerpt is all of it.
const WHOLE_EXCERPT_BYTES: u64 = 72;
const MAX_QUOTED_BYTES: u64 = 32;
const MAX_QUOTED_FILE_BYTES: u64 = 256;
/// Records of a larger input are not placed in the file, which would take another pass.
const MAX_LOCATED_BYTES: u64 = 16 << 20;

/// `blamed` is the cut at fault, where the caller knows it.
pub(crate) fn describe(trial: &Trial, seen: &Observation, blamed: Option<u64>) -> Result<Witness, Error> {
    let story = Story::new(trial, seen);
    let starting_at = |cut: u64| {
        seen.reads.iter().position(|(split, _)| range_of(trial, split).is_some_and(|range| range.start == cut))
    };
    let (summary, record, focus) = story.tell(blamed.and_then(starting_at));
    // A read that fails is its own evidence, so the cut to show is one of its ends.
    let failed = seen.reads.get(focus).filter(|(_, sink)| sink.failure.is_some());
    let failed = failed.and_then(|(split, _)| range_of(trial, split));
    let blamed = blamed.filter(|cut| failed.is_none_or(|range| [range.start, range.end].contains(cut)));
    let cut = blamed.or_else(|| story.cut_beside(focus)).filter(|_| seen.plan != Plan::Unsplit);
    let at_cut = cut.and_then(starting_at);
    let shown = around(
        seen.reads.len(),
        at_cut.filter(|index| index.abs_diff(focus) < MAX_READS / 2).unwrap_or(focus),
        MAX_READS,
    );
    let landmarks = trial.landmarks_at(cut.into_iter())?;
    let centre = cut.unwrap_or(0);
    let file = &trial.input().files[0];
    let (excerpt_start, excerpt_bytes) = match trial.input().bytes() {
        ..=WHOLE_EXCERPT_BYTES => (0, WHOLE_EXCERPT_BYTES),
        _ => (centre.saturating_sub(EXCERPT_BYTES / 2), EXCERPT_BYTES),
    };
    let bytes = file.content.slice(excerpt_start, excerpt_bytes).map_err(Error::at(file.name.as_ref()))?;
    let has_focus = trial.input().files.len() == 1 && (cut.is_some() || trial.input().bytes() <= WHOLE_EXCERPT_BYTES);
    let expected_marks = seen.diff.as_ref().map_or(&[][..], |diff| &diff.expected);
    Ok(Witness {
        input_bytes: trial.input().bytes(),
        layout: layout(trial)?,
        options: options::shareable(&trial.input().options),
        injection: seen.injection,
        split_size: if let Plan::Size(size) = seen.plan { Some(size) } else { None },
        summary,
        affected: seen.diff.as_ref().map_or(0, |diff| diff.count),
        record,
        cut,
        cut_place: cut.map(|cut| place_in_words(trial, &landmarks, cut)),
        excerpt: has_focus.then_some(Excerpt { start: excerpt_start, bytes }),
        landmarks: landmarks
            [around(landmarks.len(), landmarks.partition_point(|each| each.bytes.start < centre), MAX_LANDMARKS)]
        .to_vec(),
        expected: story.stretches(&seen.expected, expected_marks, &locate(trial, &seen.expected)?, 24),
        reads: shown.map(|index| story.read(index)).collect(),
        total_reads: seen.reads.len() as u64,
    })
}

/// What the input is made of. A drawing cannot show what compressed blocks hold, so a tiny file's are quoted.
fn layout(trial: &Trial) -> Result<String, Error> {
    let (input, facts) = (trial.input(), &trial.survey.facts);
    let is_tiny = facts.decoded_bytes <= MAX_QUOTED_BYTES && input.bytes() <= MAX_QUOTED_FILE_BYTES;
    if !(is_tiny && input.format == Format::Lines && input.is_compressed() && input.files.len() == 1) {
        return Ok(facts.layout.clone());
    }
    let draft = Draft::of(input, trial.whole()).map_err(Error::at(input.files[0].name.as_ref()))?;
    let blocks = draft.iter().flat_map(Draft::block_contents).filter(|bytes| !bytes.is_empty());
    let quoted: Vec<_> = blocks.map(|bytes| format!("\"{}\"", escape(&bytes))).collect();
    Ok(if quoted.is_empty() { facts.layout.clone() } else { format!("{} of {}", facts.layout, quoted.join(" ")) })
}

/// At most `most` of the indices below `length`, centred on `centre`.
pub(super) fn around(length: usize, centre: usize, most: usize) -> std::ops::Range<usize> {
    let start = centre.saturating_sub(most / 2).min(length.saturating_sub(most));
    start..length.min(start + most)
}

pub(super) fn range_of(trial: &Trial, split: &Split) -> Option<Range> {
    match split.extents[..] {
        [extent] if trial.input().files.len() == 1 => Some(extent.range),
        _ => None,
    }
}

fn place_in_words(trial: &Trial, landmarks: &[Landmark], cut: u64) -> String {
    let Some(landmark) = nearest(landmarks, cut) else { return format!("{cut} is near no known landmark") };
    let number = landmarks
        .iter()
        .filter(|other| other.kind == landmark.kind && other.bytes.start <= landmark.bytes.start)
        .count();
    let name = match trial.survey.is_thinned() {
        true => format!("the {} at {}", landmark.kind, landmark.bytes),
        false => format!("{} {number}, {}", landmark.kind, landmark.bytes),
    } + &if landmark.bit > 0 { format!(" from bit {}", landmark.bit) } else { String::new() };
    match landmark.place_of(cut) {
        Place::Start => format!("{cut} is the first byte of {name}"),
        Place::Inside => format!("{cut} is inside {name}"),
        Place::End => format!("{cut} is the first byte after {name}"),
        Place::Away if cut < landmark.bytes.start => {
            format!("{cut} is {} before {name}", counted(landmark.bytes.start - cut, "byte"))
        }
        Place::Away => format!("{cut} is {} past {name}", counted(cut - landmark.bytes.end, "byte")),
    }
}

/// The bytes of the file that hold each expected record, or nothing if they are not those written.
fn locate(trial: &Trial, expected: &Kept) -> Result<Vec<Range>, Error> {
    let input = trial.input();
    if input.format == Format::Unknown
        || input.files.len() > 1
        || expected.prints.is_empty()
        || input.bytes().max(trial.survey.facts.decoded_bytes) > MAX_LOCATED_BYTES
    {
        return Ok(Vec::new());
    }
    let mut written = trial.written()?;
    let same = |run: &[splitcheck_oracles::Print]| run.iter().zip(&expected.prints).all(|(a, b)| a.value == b.value);
    let first = written.kept().prints.windows(expected.prints.len()).position(same);
    let offsets = &written.offsets;
    let trailer = trial.survey.landmarks.last().filter(|last| last.kind == LandmarkKind::Trailer);
    let bytes = |at: &u64| {
        let last_end = trailer.map(|trailer| trailer.bytes.start).filter(|end| end > at).unwrap_or(input.bytes());
        Range::new(*at, offsets.get(offsets.partition_point(|other| other <= at)).copied().unwrap_or(last_end))
    };
    Ok(first.map_or(Vec::new(), |first| offsets[first..first + expected.prints.len()].iter().map(bytes).collect()))
}
