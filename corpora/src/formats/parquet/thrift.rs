//! A walk over Thrift's compact protocol, for what must be known before the `parquet` crate is given the bytes.

use crate::decoding::corrupt;
use crate::wire::Wire;
use std::io::{self, BufRead};

const STRUCT: u8 = 12;

pub(super) enum Seen {
    Integer(i64),
    String,
    List { at: u64 },
}

/// It is given the ids of the fields that lead to each value.
type Show<'a> = &'a mut dyn FnMut(&[i64], Seen);

pub(super) fn walk_struct(wire: &mut Wire<impl BufRead>, show: Show) -> io::Result<()> {
    walk(wire, STRUCT, &mut Vec::new(), show)
}

/// Dremio wrote a list of its own as a column's field 15, which later became the length of its bloom filter.
/// Thrift skips a field of the wrong type, but the crate does not, so this gives the list an id that nobody uses.
pub(super) fn hide_foreign_fields(footer: &mut [u8], offset: u64) -> io::Result<()> {
    let mut heads = Vec::new();
    walk_struct(&mut Wire::new(&*footer, offset, offset + footer.len() as u64), &mut |path, seen| {
        if let ([4, 1, 3, 15], Seen::List { at }) = (path, seen) {
            heads.push((at - offset) as usize - 1);
        }
    })?;
    heads.into_iter().for_each(|head| footer[head] |= 0xf0);
    Ok(())
}

fn walk(wire: &mut Wire<impl BufRead>, kind: u8, path: &mut Vec<i64>, show: Show) -> io::Result<()> {
    wire.within_depth(path.len())?;
    match kind {
        1..=3 => drop(wire.byte()?),
        4..=6 => show(path, Seen::Integer(wire.zigzag()?)),
        7 => drop(wire.array::<8>()?),
        8 => {
            let length = wire.varint()? as i64;
            show(path, Seen::String);
            wire.bytes(length)?;
        }
        9 | 10 => {
            show(path, Seen::List { at: wire.offset() });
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
