//! A finding's heading: what happens, and when. It is put together from the witness.

use super::Judge;
use crate::budgets::{MAX_QUOTED_BYTES, MAX_SURVEYED_BYTES};
use crate::error::Error;
use splitcheck_corpora::draft::Draft;
use splitcheck_corpora::{Feature, Format, Input, options};
use splitcheck_oracles::text::{counted, printable};
use splitcheck_oracles::{Anomaly, LandmarkKind, Mark, Place, Range, SHORT_SIZE, Signature, Witness, nearest};

/// More would make a heading too long to take in, and the file is printed under it.
const MAX_PARTICULARS: usize = 3;

/// The features that a heading names, the most telling first, each with those that it implies.
const FEATURES: &[(Feature, &str, &[Feature])] = {
    use Feature::*;
    &[
        (Utf16, "UTF-16 text", &[]),
        (LaterBom, "a byte order mark after its start", &[Bom, MultiByte]),
        (Bom, "a byte order mark", &[MultiByte]),
        (Comments, "comments", &[]),
        (Preamble, "lines to skip", &[]),
        (Footer, "a footer", &[]),
        (QuotedNewlines, "quoted newlines", &[QuotedFields]),
        (CrCrLf, "a CR CR LF", &[Crlf, LoneCr, Unterminated]),
        (LoneCr, "a lone CR", &[Unterminated]),
        (EmptyRecords, "an empty line", &[]),
        (EscapedFields, "an escaped quote", &[QuotedFields]),
        (QuotedFields, "quoted fields", &[]),
        (RaggedRows, "rows of unequal width", &[]),
        (Unterminated, "an unterminated last line", &[]),
        (Crlf, "a CRLF", &[]),
        (EmptyFields, "an empty field", &[]),
        (PaddedFields, "space round a field", &[]),
        (MultiByte, "multi-byte characters", &[]),
        (InvalidUtf8, "bytes that are not UTF-8", &[]),
        (LongRecords, "a record of over 64 KiB", &[]),
        (NestedElements, "nested elements", &[]),
        (QuotedTags, "a tag in a comment or CDATA", &[]),
    ]
};

/// Removing bytes from text makes these by chance, so beside a cut that is to blame they would mislead.
const LEFT_BY_SHRINKING: [Feature; 3] = [Feature::EmptyRecords, Feature::Unterminated, Feature::InvalidUtf8];

/// `A line that starts on a cut is read twice`. `judge` has the input of `witness`.
pub(crate) fn heading(judge: &Judge, signature: &Signature, witness: &Witness) -> Result<String, Error> {
    let input = judge.input();
    if signature.anomaly == Anomaly::Unstable {
        return Ok("The same reads give different answers".into());
    }
    let (noun, particulars) = (noun(input), particulars(judge, witness)?);
    let is_long = input.bytes() > MAX_QUOTED_BYTES && input.family() == LandmarkKind::Delimiter && !input.is_sparse();
    let size = if is_long { format!(" of {}", counted(input.bytes(), "byte")) } else { String::new() };
    let about = if particulars.is_empty() { size } else { format!("{size} with {particulars}") };
    let file = match input.is_compressed() {
        true => format!("a compressed file{about}"),
        false if about.is_empty() => "the file".into(),
        false => format!("a file{about}"),
    };
    let within = if about.is_empty() { String::new() } else { format!(", in a file{about}") };
    let what = |which: &str| harm(judge, signature.anomaly, witness, noun, which);
    let mut heading = match witness.cut {
        _ if signature.cuts == 0 => format!("{} even with no cut{within}", what("")),
        _ if signature.needs.contains("handover") => format!("{} when a running read gives up its tail", what("")),
        None => format!("{} when {file} is split", what("")),
        Some(cut) => match place_of_record(judge, signature, witness, cut) {
            Some(place) => format!("{}{within}", what(place)),
            None => {
                let cuts = if signature.cuts == 2 { "one of two cuts" } else { "a cut" };
                format!("{} when {cuts} falls {}{within}", what(""), place_of_cut(judge, witness, cut, noun))
            }
        },
    };
    let conditions = [
        (signature.needs.contains(SHORT_SIZE), format!(", at a size below its longest {noun}")),
        (witness.injection.short_reads.is_some(), ", if the storage returns short reads".into()),
        (witness.injection.buffer.is_some(), ", with a small buffer".into()),
        (input.is_sparse(), ", past 2 GiB".into()),
    ];
    heading.extend(conditions.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words));
    Ok(printable(&heading))
}

fn noun(input: &Input) -> &'static str {
    match input.format {
        Format::Lines if !input.options.contains_key(options::DELIMITER) => "line",
        Format::Csv | Format::Jsonl | Format::Parquet => "row",
        _ => "record",
    }
}

/// What happens. `which` follows the noun, to say which record it happens to.
fn harm(judge: &Judge, anomaly: Anomaly, witness: &Witness, noun: &str, which: &str) -> String {
    let reading = if judge.subject().runs_whole_jobs() { "The job" } else { "A read" };
    let said_of = |one: &str, many: &str| match witness.affected {
        1 => format!("A {noun}{which} {one}"),
        _ => format!("{}{}s {many}", noun[..1].to_uppercase(), &noun[1..]),
    };
    match anomaly {
        Anomaly::Lost => said_of("is lost", "are lost"),
        Anomaly::Duplicated => said_of("is read twice", "are read twice"),
        Anomaly::Altered => said_of("comes back changed", "come back changed"),
        Anomaly::Reordered => said_of("comes back out of order", "come back out of order"),
        Anomaly::WrongKey => said_of("gets the wrong key", "get the wrong keys"),
        Anomaly::Invented if witness.affected == 1 => format!("An extra {noun} appears"),
        Anomaly::Invented => format!("Extra {noun}s appear"),
        Anomaly::Gap => "The splits leave bytes out".into(),
        Anomaly::Overlap => "The splits overlap".into(),
        Anomaly::Hang => format!("{reading} hangs"),
        Anomaly::Crash => format!("{reading} crashes"),
        Anomaly::Error | Anomaly::Unstable => {
            let class = witness.reads.iter().find_map(|read| read.failure.as_ref()).map(|failure| &failure.class[..]);
            match class.and_then(|class| class.rsplit(['.', '$']).next()).filter(|name| !name.is_empty()) {
                Some(name) => format!("{reading} fails with {name}"),
                None => format!("{reading} fails"),
            }
        }
    }
}

/// How the one record that goes wrong lies against the one cut, where that says more than the landmark would.
fn place_of_record(judge: &Judge, signature: &Signature, witness: &Witness, cut: u64) -> Option<&'static str> {
    let record = witness.expected.iter().find(|stretch| stretch.mark != Mark::Right)?.bytes?;
    let place = nearest(&witness.landmarks, cut).map_or(Place::Away, |landmark| landmark.place_of(cut));
    let is_plain = matches!(judge.input().format, Format::Lines | Format::Csv | Format::Jsonl)
        && !judge.input().is_compressed()
        && (witness.affected, signature.cuts) == (1, 1);
    match place {
        _ if !is_plain || signature.anomaly == Anomaly::Invented => None,
        Place::Start | Place::End if record.start == cut => Some(" that starts on a cut"),
        Place::Start | Place::End if record.end == cut => Some(" that ends at a cut"),
        Place::Away if record.contains(cut) && record.start < cut => Some(" that spans a cut"),
        _ => None,
    }
}

fn place_of_cut(judge: &Judge, witness: &Witness, cut: u64, noun: &str) -> String {
    let landmark = nearest(&witness.landmarks, cut);
    let (place, name) = (landmark.map_or(Place::Away, |landmark| landmark.place_of(cut)), &witness.landmark_name);
    match (place, judge.input().format) {
        (Place::Start, _) if landmark.is_some_and(|landmark| landmark.bytes.is_empty()) => format!("on {name}"),
        (Place::Start, _) => format!("just before {name}"),
        (Place::Inside, _) => format!("inside {name}"),
        (Place::End, _) => format!("just after {name}"),
        (Place::Away, _) if judge.input().is_compressed() => "inside a compressed block".into(),
        (Place::Away, Format::Lines | Format::Csv | Format::Jsonl | Format::Fixed) => format!("inside a {noun}"),
        (Place::Away, Format::Parquet) => "inside a row group".into(),
        (Place::Away, Format::SequenceFile) => "between sync markers".into(),
        (Place::Away, Format::Xml) => "between tags".into(),
        (Place::Away, Format::Unknown) => format!("at offset {cut}"),
        (Place::Away, _) => "inside a block".into(),
    }
}

/// What is particular about the input: `a header and an empty line`.
fn particulars(judge: &Judge, witness: &Witness) -> Result<String, Error> {
    let (input, set) = (judge.input(), &witness.options);
    let is_text = matches!(input.format, Format::Lines | Format::Csv | Format::Jsonl | Format::Xml);
    let is_surveyed = is_text && !input.is_sparse() && judge.decoded().facts.decoded_bytes <= MAX_SURVEYED_BYTES;
    let mut features = if is_surveyed { input.features()? } else { Default::default() };
    // A landmark that the cut touches is named with the cut.
    let touches = |cut| nearest(&witness.landmarks, cut).is_some_and(|landmark| landmark.place_of(cut) != Place::Away);
    let is_named = |words: &str| witness.cut.is_some_and(touches) && witness.landmark_name.contains(words);
    features.retain(|feature| match feature {
        Feature::Crlf => !is_named("CRLF"),
        Feature::Bom | Feature::MultiByte => !is_named("order mark"),
        _ => !(witness.cut.is_some() && input.format == Format::Lines && LEFT_BY_SHRINKING.contains(feature)),
    });
    let delimiter = set.get(options::DELIMITER).map(|delimiter| options::overlaps_itself(delimiter.as_bytes()));
    let of_options = [
        (delimiter == Some(true), "a delimiter that overlaps itself"),
        (delimiter == Some(false) && !is_named("custom"), "a custom delimiter"),
        (set.contains_key(options::MAX_LINE_LENGTH), "a maximum line length"),
        (options::flag(set, options::CSV_HEADER).unwrap_or_default(), "a header"),
        (
            has_empty_block(input)?,
            if input.family() == LandmarkKind::Marker { "an empty stream" } else { "an empty block" },
        ),
    ];
    let mut words: Vec<_> = of_options.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words).collect();
    for (feature, phrase, implied) in FEATURES {
        if features.contains(feature) {
            words.push(phrase);
            features.retain(|other| !implied.contains(other));
        }
    }
    words.truncate(MAX_PARTICULARS);
    Ok(match &words[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => words.concat(),
    })
}

fn has_empty_block(input: &Input) -> Result<bool, Error> {
    if input.bytes() > MAX_QUOTED_BYTES || input.family() == LandmarkKind::Delimiter {
        return Ok(false);
    }
    let draft = Draft::of(input, Range::new(0, input.bytes())).map_err(Error::at(input.files[0].name.as_ref()))?;
    Ok(draft.is_some_and(|draft| draft.has_empty_block()))
}
