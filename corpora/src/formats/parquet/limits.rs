//! Refuses a footer or a page whose numbers would exhaust the stack, the memory or the time of the `parquet` crate,
//! which believes them.

use super::thrift::{Seen, walk_struct};
use crate::Content;
use crate::decoding::{MAX_BLOCK_BYTES, corrupt};
use crate::wire::Wire;
use splitcheck_oracles::Range;
use std::io::{self, Seek, SeekFrom};

pub(super) const MAX_FOOTER_BYTES: u64 = 16 << 20;
/// A few bytes can claim billions of equal values, and each would have to be read.
pub(super) const MAX_VALUES_PER_BYTE: u64 = 20_000;
const MAX_SCHEMA_DEPTH: usize = 100;
/// Of a dictionary, or of a page of lists, which may all be held at once.
const MAX_HELD_VALUES: i64 = 1 << 22;

pub(super) fn check_schema(footer: &[u8], offset: u64) -> io::Result<()> {
    // How many children each open group of the schema still awaits.
    let (mut open, mut deepest) = (Vec::<i64>::new(), 0);
    walk_struct(&mut Wire::new(footer, offset, offset + footer.len() as u64), &mut |path, seen| match (path, seen) {
        // Each element has a name, and then the number of its children if it has any.
        ([2, 4], _) => {
            while open.pop_if(|left| *left <= 0).is_some() {}
            open.last_mut().into_iter().for_each(|left| *left -= 1);
        }
        ([2, 5], Seen::Integer(number)) => {
            open.push(number);
            deepest = deepest.max(open.len());
        }
        _ => {}
    })?;
    if deepest > MAX_SCHEMA_DEPTH {
        return Err(corrupt(offset, format_args!("the schema nests more deeply than the limit of {MAX_SCHEMA_DEPTH}")));
    }
    Ok(())
}

pub(super) fn check_pages(content: &Content, chunk: Range, is_repeated: bool) -> io::Result<()> {
    let (mut file, mut at) = (content.open(), chunk.start);
    while at < chunk.end {
        file.seek(SeekFrom::Start(at))?;
        let (mut wire, mut stored, mut is_too_large) = (Wire::new(&mut file, at, content.len()), 0, false);
        walk_struct(&mut wire, &mut |path, seen| match (path, seen) {
            ([2], Seen::Integer(number)) => is_too_large |= number > MAX_BLOCK_BYTES as i64,
            ([3], Seen::Integer(number)) => stored = number.max(0) as u64,
            ([7, 1], Seen::Integer(number)) => is_too_large |= !(0..=MAX_HELD_VALUES).contains(&number),
            ([5 | 8, 1], Seen::Integer(number)) => is_too_large |= is_repeated && number > MAX_HELD_VALUES,
            _ => {}
        })?;
        if is_too_large {
            return Err(corrupt(
                at,
                "the page holds more than the limit of 256 MiB, or of 2^22 values in lists or a dictionary",
            ));
        }
        at = wire.offset().saturating_add(stored);
    }
    Ok(())
}
