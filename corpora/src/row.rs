//! The canonical encoding of a row of fields, so that a parsed row can be compared as one record.
//!
//! Each field is its length as a big-endian `i32` and then its bytes. A null is the length -1 alone.

use crate::wire::{Wire, int};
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
