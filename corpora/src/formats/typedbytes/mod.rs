//! Hadoop streaming's typed bytes: keys and values in turn, each a type code and a payload.
//! Nothing marks where a record starts, so a raw stream cannot be split.

mod cases;

use super::prelude::*;
use crate::decoding::{MAX_RECORD_BYTES, corrupt};
use crate::draft::wrapped_filler;
use crate::wire::{Wire, int};
use splitcheck_oracles::text::counted;
use std::io::BufRead;
use std::ops::RangeInclusive;

pub const BYTES: u8 = 0;
pub const BYTE: u8 = 1;
pub const BOOL: u8 = 2;
pub const INT: u8 = 3;
pub const LONG: u8 = 4;
pub const FLOAT: u8 = 5;
pub const DOUBLE: u8 = 6;
pub const STRING: u8 = 7;
pub const VECTOR: u8 = 8;
pub const LIST: u8 = 9;
pub const MAP: u8 = 10;
/// Codes that applications give a meaning to. Each is laid out as bytes are.
pub const APPLICATION: RangeInclusive<u8> = 50..=200;
pub const END_OF_LIST: u8 = 255;

pub(super) struct TypedBytes;

impl FileFormat for TypedBytes {
    fn profile(&self) -> &'static Profile {
        &Profile {
            corpora: &[cases::CORPUS],
            corpus: |_, _| "typedbytes",
            options: &[],
            refusable: &[Feature::Gzip, Feature::Bzip2],
            landmark: LandmarkKind::Record,
            compression: Compression::of,
            is_splittable: |_, _| false,
            is_loosely_encoded: |_| false,
            padding: Padding::Copies,
            shrinking: Some(Shrinking {
                take_apart: FileDraft::of_records,
                write: FileDraft::concatenated,
                simpler: |draft| vec![draft.with_each_file(|file| file.replace_records(|_| filler(0), |_| filler(0)))],
                fill: |file, _, _| file.replace_records(filler, filler),
            }),
        }
    }

    fn recognise(&self, sample: &Sample) -> Option<Clue> {
        (sample.suffix == "tb").then_some(Clue::Suffix)
    }

    fn decode(&self, file: &File, _: &Options, _: &Dialect, to: &mut dyn Visitor) -> io::Result<Facts> {
        Compression::of(&file.name).decode(file, to, decode)
    }

    fn features(&self, input: &Input, file: &File) -> io::Result<BTreeSet<Feature>> {
        features::of_records(self, input, file)
    }
}

/// A value of filler that takes about `length` bytes.
pub(super) fn filler(length: usize) -> Vec<u8> {
    wrapped_filler(length, |payload| sized(BYTES, payload))
}

/// The size of the payload of a code whose size never varies.
pub fn fixed_size(code: u8) -> Option<usize> {
    match code {
        BYTE | BOOL => Some(1),
        INT | FLOAT => Some(4),
        LONG | DOUBLE => Some(8),
        _ => None,
    }
}

/// A value of bytes, a string, or an application's type.
pub fn sized(code: u8, payload: &[u8]) -> Vec<u8> {
    [&[code][..], &int(payload.len()), payload].concat()
}

/// Replaces `record` with the next key and value, codes included. False at the end of the stream.
pub fn read_record(wire: &mut Wire<impl BufRead>, record: &mut Record) -> io::Result<bool> {
    if wire.at_end()? {
        return Ok(false);
    }
    for value in [&mut record.key, &mut record.value] {
        value.clear();
        copy_value(wire.byte()?, wire, value, 0)?;
    }
    Ok(true)
}

fn copy_value(code: u8, wire: &mut Wire<impl BufRead>, value: &mut Vec<u8>, depth: usize) -> io::Result<()> {
    let at = wire.offset() - 1;
    wire.within_depth(depth)?;
    value.push(code);
    if let Some(size) = fixed_size(code) {
        wire.append(size as i64, value)?;
    } else if code == LIST {
        while let Some(code) = Some(wire.byte()?).filter(|code| *code != END_OF_LIST) {
            copy_value(code, wire, value, depth + 1)?;
        }
        value.push(END_OF_LIST);
    } else if matches!(code, BYTES | STRING | VECTOR | MAP) || APPLICATION.contains(&code) {
        let length = wire.int()?;
        value.extend(int(wire.count(length)? as usize));
        let mut copy_item = |_| copy_value(wire.byte()?, wire, value, depth + 1);
        match code {
            VECTOR => (0..length).try_for_each(&mut copy_item)?,
            MAP => (0..2 * length).try_for_each(&mut copy_item)?,
            _ => wire.append(length, value)?,
        }
    } else {
        return Err(corrupt(at, format_args!("{code} is not a type code")));
    }
    if value.len() > MAX_RECORD_BYTES / 2 {
        return Err(corrupt(at, format_args!("the value is longer than the limit of {} MiB", MAX_RECORD_BYTES >> 21)));
    }
    Ok(())
}

fn decode(data: &mut dyn BufRead, visitor: &mut dyn Visitor) -> io::Result<Facts> {
    let (mut wire, mut record, mut count, mut at) = (Wire::stream(data), Record::default(), 0, 0);
    while read_record(&mut wire, &mut record)? {
        visitor.landmark(Landmark::new(LandmarkKind::Record, at, 0));
        visitor.record(Key::Bytes(&record.key), &record.value, at);
        (count, at) = (count + 1, wire.offset());
    }
    Ok(Facts { layout: counted(count, "record"), decoded_bytes: at, ..Facts::default() })
}
