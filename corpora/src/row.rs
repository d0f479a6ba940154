//! The canonical encoding of a row of fields, so that a parsed row can be compared as one record.
//!
//! Each field is its length as a big-endian `i32` and then its bytes. A null is the length -1 alone.

use crate::wire::{Wire, int};
use splitcheck_oracles::text::quoted;
use std::io;

const NULL: i32 = -1;

/// Appends a row to `out`. `None` is a null. Panics on a field of 2 GiB or more.
pub fn encode(fields: impl IntoIterator<Item = Option<impl AsRef<[u8]>>>, out: &mut Vec<u8>) {
    for field in fields {
        let field = field.as_ref().map(AsRef::as_ref);
        out.extend(field.map_or(NULL.to_be_bytes(), |bytes| int(bytes.len())));
        out.extend_from_slice(field.unwrap_or_default());
    }
}

/// The fields of the one row that `bytes` hold, or an error if they are not a row.
pub fn decode(bytes: &[u8]) -> io::Result<Vec<Option<&[u8]>>> {
    let (mut wire, mut fields) = (Wire::of(bytes), Vec::new());
    while !wire.at_end()? {
        let length = wire.int()?;
        fields.push((length != i64::from(NULL)).then(|| wire.slice(length)).transpose()?);
    }
    Ok(fields)
}

/// A row for people to read, as `["a", null]`. If `bytes` are only its start, `...` stands for the rest.
pub fn show(mut bytes: &[u8], is_whole: bool) -> String {
    let mut fields = Vec::new();
    while let Some((length, rest)) = bytes.split_first_chunk() {
        let length = usize::try_from(i32::from_be_bytes(*length)).ok();
        let (field, rest) = rest.split_at(length.unwrap_or(0).min(rest.len()));
        fields.push(length.map_or("null".into(), |_| quoted(field)));
        bytes = rest;
    }
    format!("[{}{}]", fields.join(", "), if is_whole { "" } else { "..." })
}
