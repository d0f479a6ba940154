//! Puts an observation into words, and into the bounded form that reports draw.

use super::observe::Share;
use super::story::Story;
use super::{Judge, Observation};
use crate::budgets::{MAX_LOCATED_BYTES, MAX_LOCATED_RECORDS, MAX_QUOTED_BYTES};
use crate::error::Error;
use crate::subject::{Split, Subject};
use splitcheck_corpora::draft::Draft;
use splitcheck_corpora::{Content, File, Format, Input, Visitor, options, repeats};
use splitcheck_oracles::text::{counted, quoted};
use splitcheck_oracles::{Digest, Excerpt, Key, Landmark, LandmarkKind, Options, Place, Plan, Range, Witness, nearest};

const MAX_READS: usize = 12;
const MAX_LANDMARKS: usize = 64;
const EXCERPT_BYTES: u64 = 32;
/// A file this small is drawn byte by byte, so its excerpt is all of it.
const WHOLE_EXCERPT_BYTES: u64 = 72;
/// What compressed blocks hold is quoted if it is no longer than this.
const MAX_QUOTED_BLOCK_BYTES: u64 = 32;

/// `blamed` is the cut at fault, where the caller knows it.
pub(crate) fn describe(judge: &Judge, seen: &Observation, blamed: Option<u64>) -> Result<Witness, Error> {
    let story = Story::new(judge, seen);
    let starting_at = |cut: u64| {
        seen.reads.iter().position(|(split, _)| range_of(judge, split).is_some_and(|range| range.start == cut))
    };
    let (summary, record, focus) = story.tell(blamed.and_then(starting_at));
    // A read that fails is its own evidence, so the cut to show is one of its ends.
    let failed = seen.reads.get(focus).filter(|(_, sink)| sink.failure.is_some());
    let failed = failed.and_then(|(split, _)| range_of(judge, split));
    let blamed = blamed.filter(|cut| failed.is_none_or(|range| [range.start, range.end].contains(cut)));
    // Among many splits, the record that the report names may have gone wrong at another cut.
    let blamed = blamed.filter(|cut| starting_at(*cut).is_none_or(|index| index.abs_diff(focus) < MAX_READS / 2));
    let cut = blamed.or_else(|| story.cut_beside(focus)).filter(|_| seen.plan != Plan::Unsplit);
    let at_cut = cut.and_then(starting_at);
    let shown = around(
        seen.reads.len(),
        at_cut.filter(|index| index.abs_diff(focus) < MAX_READS / 2).unwrap_or(focus),
        MAX_READS,
    );
    let landmarks = judge.decoded().landmarks_at(cut.into_iter())?;
    let landmark = cut.and_then(|cut| nearest(&landmarks, cut));
    let landmark_name =
        landmark.map(|landmark| name_of(judge.input(), landmark)).transpose()?.unwrap_or_default().to_string();
    let centre = cut.unwrap_or(0);
    let file = &judge.input().files[0];
    let (excerpt_start, excerpt_bytes) = match judge.input().bytes() {
        ..=WHOLE_EXCERPT_BYTES => (0, WHOLE_EXCERPT_BYTES),
        _ => (centre.saturating_sub(EXCERPT_BYTES / 2), EXCERPT_BYTES),
    };
    let bytes = file.content.slice(excerpt_start, excerpt_bytes).map_err(Error::at(file.name.as_ref()))?;
    let has_focus = judge.input().files.len() == 1 && (cut.is_some() || judge.input().bytes() <= WHOLE_EXCERPT_BYTES);
    let expected_marks = seen.diff.as_ref().map_or(&[][..], |diff| &diff.expected);
    Ok(Witness {
        input_bytes: judge.input().bytes(),
        layout: layout(judge)? + &suffix(judge.input()),
        content: content(judge.input()),
        options: options::shareable(&judge.input().options),
        settings: settings(judge),
        injection: seen.injection,
        split_size: if let Plan::Size(size) = seen.plan { Some(size) } else { None },
        summary,
        affected: seen.diff.as_ref().map_or(0, |diff| diff.count),
        record,
        cut,
        cut_place: cut.zip(landmark).map(|(cut, landmark)| place_in_words(cut, landmark, &landmark_name)),
        landmark_name,
        excerpt: has_focus.then_some(Excerpt { start: excerpt_start, bytes }),
        landmarks: landmarks
            [around(landmarks.len(), landmarks.partition_point(|each| each.bytes.start < centre), MAX_LANDMARKS)]
        .to_vec(),
        expected: story.stretches(&seen.expected, expected_marks, &locate(judge, seen)?, 24),
        reads: shown.map(|index| story.read(index)).collect(),
        total_reads: seen.reads.len() as u64,
    })
}

/// What the input is made of. A drawing cannot show what compressed blocks hold, so a tiny file's are quoted.
fn layout(judge: &Judge) -> Result<String, Error> {
    let (input, facts) = (judge.input(), &judge.decoded().facts);
    let is_tiny = facts.decoded_bytes <= MAX_QUOTED_BLOCK_BYTES && input.bytes() <= MAX_QUOTED_BYTES;
    if !(is_tiny && input.is_compressed() && input.files.len() == 1 && input.format != Format::Xml) {
        return Ok(facts.layout.clone());
    }
    let draft = Draft::of(input, judge.decoded().whole()).map_err(Error::at(input.files[0].name.as_ref()))?;
    let blocks = draft.iter().flat_map(Draft::block_contents).filter(|bytes| !bytes.is_empty());
    let texts: Vec<_> = blocks.map(|bytes| quoted(&bytes)).collect();
    Ok(if texts.is_empty() { facts.layout.clone() } else { format!("{} of {}", facts.layout, texts.join(" ")) })
}

/// Engines tell compression by a file's name, so a reproduction needs that too.
fn suffix(input: &Input) -> String {
    let suffix = input.files[0].name.rsplit_once('.').filter(|_| input.is_compressed() && input.files.len() == 1);
    suffix.map_or(String::new(), |(_, suffix)| format!(", named *.{suffix}"))
}

fn settings(judge: &Judge) -> Options {
    let (Subject { declaration, variant, .. }, shared) = (judge.subject(), options::shareable(&judge.input().options));
    let renamed =
        |(key, value): (&String, &String)| (declaration.option_names.get(key).unwrap_or(key).clone(), value.clone());
    let settings: Options = shared.iter().chain(variant).map(renamed).collect();
    if settings == shared { Options::new() } else { settings }
}

/// The whole of a lone file as one expression, if that is short.
fn content(input: &Input) -> Option<String> {
    let [File { content: Content::Memory(bytes), .. }] = &input.files[..] else { return None };
    let pieces = if input.bytes() <= MAX_LOCATED_BYTES { repeats::pieces(bytes) } else { return None };
    let piece = |(unit, times): &(&[u8], usize)| match times {
        1 => quoted(unit),
        _ => format!("{} * {times}", quoted(unit)),
    };
    let is_short = pieces.iter().map(|(unit, _)| unit.len() as u64).sum::<u64>() <= MAX_QUOTED_BYTES;
    is_short.then(|| if pieces.is_empty() { quoted(b"") } else { Vec::from_iter(pieces.iter().map(piece)).join(" + ") })
}

/// At most `most` of the indices below `length`, centred on `centre`.
pub(super) fn around(length: usize, centre: usize, most: usize) -> std::ops::Range<usize> {
    let start = centre.saturating_sub(most / 2).min(length.saturating_sub(most));
    start..length.min(start + most)
}

pub(super) fn range_of(judge: &Judge, split: &Split) -> Option<Range> {
    match split.extents[..] {
        [extent] if judge.input().files.len() == 1 => Some(extent.range),
        _ => None,
    }
}

fn place_in_words(cut: u64, landmark: &Landmark, name: &str) -> String {
    let Landmark { bytes, bit, .. } = *landmark;
    let name = match (bytes.is_empty(), bit) {
        (true, _) if bytes.start == cut => return format!("{cut} is {name}"),
        (true, _) => format!("{name}, at {}", bytes.start),
        (false, 0) => format!("{name}, at {bytes}"),
        (false, _) => format!("{name}, at {bytes} from bit {bit}"),
    };
    match landmark.place_of(cut) {
        Place::Start => format!("{cut} is the first byte of {name}"),
        Place::Inside => format!("{cut} is inside {name}"),
        Place::End => format!("{cut} is the first byte after {name}"),
        Place::Away if cut < bytes.start => format!("{cut} is {} before {name}", counted(bytes.start - cut, "byte")),
        Place::Away => format!("{cut} is {} past {name}", counted(cut - bytes.end, "byte")),
    }
}

/// What someone who knows the format would call a landmark.
fn name_of(input: &Input, Landmark { kind, bytes, .. }: &Landmark) -> Result<&'static str, Error> {
    let file = &input.files[0];
    let text = file.content.slice(bytes.start, bytes.len().min(4)).map_err(Error::at(file.name.as_ref()))?;
    Ok(match (kind, &text[..]) {
        (LandmarkKind::Delimiter, _) if input.options.contains_key(options::DELIMITER) => "the custom delimiter",
        (LandmarkKind::Delimiter, b"\r\n") => "a CRLF",
        (LandmarkKind::Delimiter, b"\r") => "a CR",
        (LandmarkKind::Delimiter, _) => "a newline",
        (LandmarkKind::Prefix, _) if input.format == Format::Xml => "a false start of a tag",
        (LandmarkKind::Prefix, _) => "a false start of the custom delimiter",
        (LandmarkKind::Marker, _) => "a bzip2 block marker",
        (LandmarkKind::Sync, _) => "a sync marker",
        (LandmarkKind::Header, b"\xef\xbb\xbf" | b"\xff\xfe" | b"\xfe\xff") => "the byte order mark",
        (LandmarkKind::Header, _) if input.is_compressed() => "a compressed stream's header",
        (LandmarkKind::Header, _) if input.format == Format::Csv => "the lines before the first row",
        (LandmarkKind::Header, _) => "the file's header",
        (LandmarkKind::Trailer, _) => "a compressed stream's trailer",
        (LandmarkKind::Member, _) => "the start of a gzip member",
        (LandmarkKind::Record, _) => "the start of a record",
        (LandmarkKind::Tag, [b'<', b'/', ..]) => "an end tag",
        (LandmarkKind::Tag, _) => "a start tag",
        (LandmarkKind::RowGroup, _) => "the edge of a row group",
        (LandmarkKind::Midpoint, _) => "the middle of a row group",
        (LandmarkKind::Footer, _) => "the footer",
    })
}

/// The bytes of the file that hold each expected record, or nothing if they are not those written.
fn locate(judge: &Judge, seen: &Observation) -> Result<Vec<Range>, Error> {
    let (input, expected) = (judge.input(), &seen.expected);
    if seen.share != Share::All
        || judge.decoded().digest.count > MAX_LOCATED_RECORDS
        || input.format == Format::Unknown
        || input.files.len() > 1
        || expected.prints.is_empty()
        || input.bytes().max(judge.decoded().facts.decoded_bytes) > MAX_LOCATED_BYTES
    {
        return Ok(Vec::new());
    }
    let mut written = Places::default();
    judge.decoded().again(&mut written)?;
    let same = |run: &[u64]| run.iter().zip(&expected.prints).all(|(value, print)| *value == print.value);
    let (first, offsets) = (written.values.windows(expected.prints.len()).position(same), &written.offsets);
    let trailer = judge.decoded().landmarks.last().filter(|last| last.kind == LandmarkKind::Trailer);
    let bytes = |at: &u64| {
        let last_end = trailer.map(|trailer| trailer.bytes.start).filter(|end| end > at).unwrap_or(input.bytes());
        Range::new(*at, offsets.get(offsets.partition_point(|other| other <= at)).copied().unwrap_or(last_end))
    };
    Ok(first.map_or(Vec::new(), |first| offsets[first..first + expected.prints.len()].iter().map(bytes).collect()))
}

/// A hash of each written record's value, and where in the file it lies.
#[derive(Default)]
struct Places {
    values: Vec<u64>,
    offsets: Vec<u64>,
}

impl Visitor for Places {
    fn record(&mut self, _: Key, value: &[u8], at: u64) {
        self.values.push(Digest::of_bytes(value));
        self.offsets.push(at);
    }
}
