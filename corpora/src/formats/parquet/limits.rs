//! Refuses a footer or a page whose numbers would exhaust the stack, the memory or the time of the `parquet` crate,
//! which believes them.

use crate::Content;
use crate::decoding::{MAX_BLOCK_BYTES, corrupt};
use crate::wire::Wire;
use splitcheck_oracles::Range;
use std::io::{self, BufRead, Seek, SeekFrom};

pub(super) const MAX_FOOTER_BYTES: u64 = 16 << 20;
/// Real files that repeat one value come to about half of this.
pub(super) const MAX_VALUES_PER_BYTE: u64 = 20_000;
const MAX_SCHEMA_DEPTH: usize = 100;
/// Of a dictionary, or of a page of lists, which may all be held at once.
const MAX_HELD_VALUES: i64 = 1 << 22;
const STRUCT: u8 = 12;

pub(super) fn check_schema(footer: &[u8], offset: u64) -> io::Result<()> {
    // How many children each open group of the schema still awaits.
    let (mut open, mut deepest) = (Vec::<i64>::new(), 0);
    walk(
        &mut Wire::new(footer, offset, offset + footer.len() as u64),
        STRUCT,
        &mut Vec::new(),
        &mut |path, number| match path {
            // Each element has a name, and then the number of its children if it has any.
            [2, 4] => {
                while open.pop_if(|left| *left <= 0).is_some() {}
                open.last_mut().into_iter().for_each(|left| *left -= 1);
            }
            [2, 5] => {
                open.push(number);
                deepest = deepest.max(open.len());
            }
            _ => {}
        },
    )?;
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
        walk(&mut wire, STRUCT, &mut Vec::new(), &mut |path, number| match path {
            [2] => is_too_large |= number > MAX_BLOCK_BYTES as i64,
            [3] => stored = number.max(0) as u64,
            [7, 1] => is_too_large |= !(0..=MAX_HELD_VALUES).contains(&number),
            [5 | 8, 1] => is_too_large |= is_repeated && number > MAX_HELD_VALUES,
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

/// Passes over one value in Thrift's compact protocol. Each integer, and each string's length, is shown with
/// the ids of the fields that lead to it.
fn walk(
    wire: &mut Wire<impl BufRead>,
    kind: u8,
    path: &mut Vec<i64>,
    show: &mut dyn FnMut(&[i64], i64),
) -> io::Result<()> {
    wire.within_depth(path.len())?;
    match kind {
        1..=3 => drop(wire.byte()?),
        4..=6 => show(path, wire.zigzag()?),
        7 => drop(wire.array::<8>()?),
        8 => {
            let length = wire.varint()? as i64;
            show(path, length);
            wire.bytes(length)?;
        }
        9 | 10 => {
            let head = wire.byte()?;
            let count = if head >> 4 == 15 { wire.varint()? } else { (head >> 4).into() };
            if matches!(head & 15, 9 | 10) {
                return Err(corrupt(wire.offset(), "Parquet's metadata has no list of lists"));
            }
            (0..count).try_for_each(|_| walk(wire, head & 15, path, show))?;
        }
        STRUCT => {
            let mut id = 0_i64;
            while let head @ 1.. = wire.byte()? {
                id = if head >> 4 == 0 { wire.zigzag()? } else { id.wrapping_add((head >> 4).into()) };
                // A boolean field has its value in its head.
                if !matches!(head & 15, 1 | 2) {
                    path.push(id);
                    walk(wire, head & 15, path, show)?;
                    path.pop();
                }
            }
        }
        _ => return Err(corrupt(wire.offset(), "this is not Parquet's metadata")),
    }
    Ok(())
}
