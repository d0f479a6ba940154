//! Records of one length, with nothing between them.

use super::wire::Wire;
use super::{Facts, MAX_RECORD_BYTES, Visitor};
use crate::{Dialect, options};
use splitcheck_oracles::text::counted;
use splitcheck_oracles::{Key, Landmark, LandmarkKind, Options};
use std::io::{self, BufRead};

/// The record length, which must be set.
pub fn record_length(options: &Options) -> io::Result<u64> {
    let length = options::number(options, options::RECORD_LENGTH)?;
    let valid = length.filter(|length| (1..=MAX_RECORD_BYTES as u64).contains(length));
    valid.ok_or_else(|| io::Error::other(format!("{} must be set, from 1 byte to 1 GiB", options::RECORD_LENGTH)))
}

pub fn decode(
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
