//! Shrinks a SequenceFile record by record, and towards a plain header.

use super::{Header, Mode};
use crate::draft::{Gather, wrapped_filler};
use crate::formats::prelude::*;
use crate::formats::{typedbytes, writable};
use crate::wire::Wire;

pub const SHRINKING: Shrinking = Shrinking {
    take_apart,
    write: |file| header(file).map_or_else(Vec::new, |header| header.file(u64::MAX, &file.records_by_block())),
    simpler: |draft| {
        vec![
            draft.with_each_file(|file| edit(file, |header, _| header.mode = Mode::None)),
            draft.with_each_file(|file| edit(file, |header, _| header.metadata.clear())),
            draft.with_each_file(|file| edit(file, shorten)),
        ]
    },
    fill: |file, _, _| edit(file, fill),
};

fn take_apart(input: &Input, file: &File, keep: Range) -> io::Result<Option<FileDraft>> {
    // There are records before the first sync, so the header starts a block too.
    let mut gather = Gather::new(keep, &[LandmarkKind::Header, LandmarkKind::Sync]);
    super::decode::decode(file.content.wire(), false, &mut gather)?;
    let header = if file.content.is_empty() { Vec::new() } else { Header::read(&mut file.content.wire())?.encode() };
    Ok(gather.finish(input, file).map(|draft| FileDraft { header, ..draft }))
}

/// `None` for an empty file.
fn header(file: &FileDraft) -> Option<Header> {
    Header::read(&mut Wire::of(&file.header)).ok()
}

fn edit(file: &mut FileDraft, change: fn(&mut Header, &mut FileDraft)) {
    if let Some(mut header) = header(file) {
        change(&mut header, file);
        file.header = header.encode();
    }
}

/// Makes every key and value an empty Text.
fn shorten(header: &mut Header, file: &mut FileDraft) {
    *header = Header::new(writable::TEXT, writable::TEXT, header.mode, header.marker);
    file.replace_records(|_| writable::text(b""), |_| writable::text(b""));
}

fn fill(header: &mut Header, file: &mut FileDraft) {
    header.metadata.iter_mut().flat_map(|(key, value)| [key, value]).for_each(|text| text.fill(FILLER));
    file.replace_records(filler(&mut header.key_class), filler(&mut header.value_class));
}

/// Makes Writables of `class` that take about a given length. A class that is not known here becomes
/// BytesWritable: filler would not be valid for it, and its name may be a user's.
fn filler(class: &mut String) -> Box<dyn Fn(usize) -> Vec<u8>> {
    match (class.as_str(), writable::fixed_size(class)) {
        (_, Some(size)) => Box::new(move |_| vec![0; size]),
        (writable::TEXT, _) => Box::new(|length| wrapped_filler(length, writable::text)),
        (writable::TYPED_BYTES, _) => Box::new(|length| writable::bytes(&typedbytes::filler(length.saturating_sub(4)))),
        _ => {
            *class = writable::BYTES.into();
            Box::new(|length| wrapped_filler(length, writable::bytes))
        }
    }
}
