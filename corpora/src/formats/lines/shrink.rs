//! Shrinks text byte by byte.

use super::decode::{BOM, prefixes};
use crate::formats::prelude::*;

pub const SHRINKING: Shrinking = Shrinking {
    take_apart: FileDraft::of_bytes,
    write: FileDraft::concatenated,
    simpler: |draft| vec![draft.in_one_stream(), terminated(draft)],
    fill,
};

fn terminated(draft: &Draft) -> Draft {
    let terminator = options::terminator(&draft.options);
    draft.with_each_file(|file| {
        let last = file.blocks.iter_mut().rfind(|block| !block.bytes.is_empty());
        last.filter(|last| !last.bytes.ends_with(terminator))
            .into_iter()
            .for_each(|last| last.bytes.extend(terminator));
    })
}

/// Keeps terminators, and the delimiter or its start. Each line gets the next letter, so that a
/// finding can tell neighbours apart.
fn fill(FileDraft { blocks, .. }: &mut FileDraft, options: &Options, _: usize) {
    let delimiter = options.get(options::DELIMITER).map_or(&b""[..], String::as_bytes);
    let text = blocks.iter().map(|block| &block.bytes[..]).collect::<Vec<_>>().concat();
    let mut kept: Vec<_> = text.iter().map(|byte| b"\r\n".contains(byte)).collect();
    if !delimiter.is_empty() {
        let whole = memchr::memmem::find_iter(&text, delimiter).map(|at| at..at + delimiter.len());
        whole.chain(prefixes(&text, delimiter)).for_each(|bytes| kept[bytes].fill(true));
    }
    let letters: Vec<_> = (b'a'..=u8::MAX).filter(|byte| !delimiter.contains(byte)).take(26).collect();
    let (mut kept, mut line, mut in_line) = (kept.into_iter(), 0, false);
    for block in blocks {
        let mark = if block.bytes.starts_with(BOM) { BOM.len() } else { 0 };
        for (byte, is_kept) in block.bytes.iter_mut().zip(&mut kept).skip(mark) {
            if !is_kept {
                *byte = letters[line % letters.len()];
            } else if in_line {
                line += 1;
            }
            in_line = !is_kept;
        }
    }
}
