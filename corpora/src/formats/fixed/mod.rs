//! Records of one length, with nothing between them.

mod cases;

use super::prelude::*;
use crate::decoding::MAX_RECORD_BYTES;
use crate::wire::Wire;
use splitcheck_oracles::text::counted;
use std::io::BufRead;

pub(super) struct Fixed;

impl FileFormat for Fixed {
    fn profile(&self) -> &'static Profile {
        &Profile {
            corpora: &[cases::CORPUS],
            corpus: |_, _| "fixed",
            options: &[options::RECORD_LENGTH],
            refusable: &[Feature::Gzip, Feature::Bzip2],
            landmark: LandmarkKind::Record,
            compression: Compression::of,
            is_splittable: |compression, _| compression == Compression::None,
            is_loosely_encoded: |_| false,
            padding: Padding::Copies,
            shrinking: Some(Shrinking {
                take_apart: FileDraft::of_records,
                write: FileDraft::concatenated,
                simpler: |draft| [1, 2, 3].into_iter().filter_map(|length| with_record_length(draft, length)).collect(),
                fill: |file, _, _| file.records().for_each(|record| record.value.fill(FILLER)),
            }),
        }
    }

    fn recognise(&self, sample: &Sample) -> Option<Clue> {
        sample.options.contains_key(options::RECORD_LENGTH).then_some(Clue::RequiredOption)
    }

    fn decode(&self, file: &File, options: &Options, dialect: &Dialect, to: &mut dyn Visitor) -> io::Result<Facts> {
        Compression::of(&file.name).decode(file, to, |data, to| decode(data, options, dialect, to))
    }

    fn features(&self, input: &Input, file: &File) -> io::Result<BTreeSet<Feature>> {
        features::of_records(self, input, file)
    }
}

/// The record length, which must be set.
pub fn record_length(options: &Options) -> io::Result<u64> {
    let length = options::number(options, options::RECORD_LENGTH)?;
    let valid = length.filter(|length| (1..=MAX_RECORD_BYTES as u64).contains(length));
    valid.ok_or_else(|| io::Error::other(format!("{} must be set, from 1 byte to 1 GiB", options::RECORD_LENGTH)))
}

fn decode(
    data: &mut dyn BufRead,
    options: &Options,
    dialect: &Dialect,
    visitor: &mut dyn Visitor,
) -> io::Result<Facts> {
    let (length, mut wire, mut record) = (record_length(options)?, Wire::stream(data), Vec::new());
    while !wire.at_end()? {
        let at = wire.offset();
        record.clear();
        wire.append(length as i64, &mut record)?;
        visitor.landmark(Landmark::new(LandmarkKind::Record, at, 0));
        visitor.record(if dialect.offset_keys { Key::Position(at as i64) } else { Key::None }, &record, at);
    }
    Ok(Facts { layout: counted(wire.offset() / length, "record"), decoded_bytes: wire.offset(), ..Facts::default() })
}

/// The draft with each record cut to `length`. `None` unless that is shorter.
fn with_record_length(draft: &Draft, length: usize) -> Option<Draft> {
    record_length(&draft.options).ok().filter(|present| *present > length as u64)?;
    let mut shorter = draft.with_each_file(|file| file.records().for_each(|record| record.value.truncate(length)));
    shorter.options.insert(options::RECORD_LENGTH.into(), length.to_string());
    Some(shorter)
}
