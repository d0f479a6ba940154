//! Shrinks an Avro container datum by datum, and towards a plain header.

use super::{Header, PLAIN_SCHEMA, bytes};
use crate::draft::{Gather, wrapped_filler};
use crate::formats::prelude::*;
use crate::wire::Wire;

pub const SHRINKING: Shrinking = Shrinking {
    take_apart,
    write: |file| header(file).file(&file.records_by_block()),
    simpler: |draft| {
        vec![
            draft.with_each_file(|file| set_header(file, None, false)),
            draft.with_each_file(|file| set_header(file, None, true)),
            draft.with_each_file(|file| fill(file, |_| 0)),
        ]
    },
    fill: |file, _, _| fill(file, |length| length),
};

fn take_apart(input: &Input, file: &File, keep: Range) -> io::Result<Option<FileDraft>> {
    let mut gather = Gather::new(keep, &[LandmarkKind::Sync]);
    super::decode(file.content.wire(), &mut gather)?;
    if !gather.is_past_keep {
        // The last marker ends a block, and starts none.
        gather.blocks.pop();
    }
    let header = Header::read(&mut file.content.wire())?.file(&[[]; 0]);
    Ok(gather.finish(input, file).map(|draft| FileDraft { header, ..draft }))
}

fn header(file: &FileDraft) -> Header {
    Header::read(&mut Wire::of(&file.header)).expect("a draft's header was written by us")
}

/// Leaves in the header only a schema, by default its own, and perhaps its codec.
fn set_header(file: &mut FileDraft, schema: Option<&[u8]>, keeps_codec: bool) {
    let old = header(file);
    let codec = old.codec().unwrap_or_default().filter(|_| keeps_codec);
    file.header = Header::new(schema.unwrap_or(old.schema()), codec, old.marker).file(&[[]; 0]);
}

/// Replaces each datum by filler of about `resize(its length)` bytes.
fn fill(file: &mut FileDraft, resize: fn(usize) -> usize) {
    set_header(file, Some(PLAIN_SCHEMA), true);
    file.replace_records(|_| Vec::new(), |length| wrapped_filler(resize(length), bytes));
}
