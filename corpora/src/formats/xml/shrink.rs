//! Shrinks a document so that it stays well-formed. A unit is a piece of text, a comment or the like, or both tags
//! of an element, whose content outlives them. Each of these fragments keeps its first offset, and a file is
//! whichever are left, in that order.

use super::decode::Nesting;
use super::{Kind, Name, Token, Tokens, filler};
use crate::codecs::{bzip2, gzip};
use crate::draft::Gather;
use crate::formats::prelude::*;
use std::io::BufRead;

/// The start of a text is removed character by character, and the rest in pieces of about this many bytes.
const PIECE_BYTES: usize = 32;
const SHORT_ROOT: &[u8] = b"r";

pub const SHRINKING: Shrinking = Shrinking {
    take_apart,
    write,
    simpler: |draft| {
        let name = Name::of(&draft.options).expect("the file was taken apart under these options");
        vec![
            draft.with_each_file(|file| change_all(file, without_attributes)),
            draft.with_each_file(|file| file.header = changed(&file.header, |token| with_short_name(token, name))),
        ]
    },
    fill: |file, options, _| {
        let name = Name::of(options).expect("the file was taken apart under these options");
        change_all(file, |token| filler::in_place_of(token, name));
    },
};

fn take_apart(input: &Input, file: &File, keep: Range) -> io::Result<Option<FileDraft>> {
    let (name, mut gather) = (Name::of(&input.options)?, Gather::new(keep, &[LandmarkKind::Tag]));
    let (mut header, needs_declaration) = (Vec::new(), input.options.contains_key(options::XML_ENCODING));
    Compression::of(&file.name).decode(file, &mut gather, |data, gather| {
        header = into_units(data, name, needs_declaration, gather)?;
        Ok(Facts::default())
    })?;
    Ok(gather.finish(input, file).map(|draft| FileDraft { header, ..draft }))
}

/// Starts a block at each record. Returns what must not be removed: the root, and the declaration of an encoding.
fn into_units(
    data: &mut dyn BufRead,
    name: Name,
    needs_declaration: bool,
    to: &mut dyn Visitor,
) -> io::Result<Vec<u8>> {
    let (mut tokens, mut nesting, mut start_tags) = (Tokens::new(data, 0), Nesting::default(), Vec::new());
    let (mut header, mut has_root, mut depth) = (Vec::new(), false, 0);
    while let Some(token) = tokens.token()? {
        nesting.follow(&token)?;
        let is_named = token.name() == name.0;
        if is_named && depth == 0 {
            to.landmark(Landmark::new(LandmarkKind::Tag, token.start, 0));
        }
        let unit = match token.kind {
            Kind::Text => {
                let mut at = token.start;
                for piece in pieces(token.bytes) {
                    to.record(Key::None, &packed(at, piece), at);
                    at += piece.len() as u64;
                }
                continue;
            }
            Kind::Start => {
                depth += usize::from(is_named);
                start_tags.push(packed(token.start, token.bytes));
                continue;
            }
            Kind::End => {
                depth -= usize::from(is_named);
                [start_tags.pop().expect("the tags match"), packed(token.start, token.bytes)].concat()
            }
            Kind::SelfClosing | Kind::Quoted => packed(token.start, token.bytes),
        };
        let is_root = !has_root && token.kind != Kind::Quoted && start_tags.is_empty();
        if is_root || (needs_declaration && filler::is_declaration(&token)) {
            has_root |= is_root;
            header.extend(unit);
        } else {
            to.record(Key::None, &unit, token.start);
        }
    }
    Ok(header)
}

/// Never divides a character, or a reference such as `&amp;`.
fn pieces(text: &[u8]) -> Vec<&[u8]> {
    // Removing part of such a text could leave `]]>`, which text may not hold.
    if text.contains(&b']') && text.contains(&b'>') {
        return vec![text];
    }
    let (mut pieces, mut start, mut is_in_reference) = (Vec::new(), 0, false);
    for (at, byte) in text.iter().enumerate() {
        let is_due = at > start && (at <= PIECE_BYTES || at - start >= PIECE_BYTES);
        if is_due && !is_in_reference && !(0x80..0xc0).contains(byte) {
            pieces.push(&text[start..at]);
            start = at;
        }
        is_in_reference = *byte == b'&' || (is_in_reference && *byte != b';');
    }
    pieces.push(&text[start..]);
    pieces
}

/// A fragment as a draft holds it: its offset, its length and its bytes.
fn packed(start: u64, bytes: &[u8]) -> Vec<u8> {
    [&start.to_le_bytes()[..], &(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

fn unpacked(mut rest: &[u8]) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        let (start, tail) = rest.split_first_chunk()?;
        let (length, tail) = tail.split_first_chunk()?;
        let (bytes, tail) = tail.split_at(u32::from_le_bytes(*length) as usize);
        rest = tail;
        Some(Token { kind: Kind::of(bytes), start: u64::from_le_bytes(*start), bytes })
    })
}

fn write(file: &FileDraft) -> Vec<u8> {
    let units = file.blocks.iter().flat_map(|block| &block.records).map(|unit| &unit.value[..]);
    let mut fragments: Vec<_> = units.chain([&file.header[..]]).flat_map(unpacked).collect();
    fragments.sort_by_key(|fragment| fragment.start);
    let document = fragments.iter().map(|fragment| fragment.bytes).collect::<Vec<_>>().concat();
    match file.compression {
        Compression::None => document,
        Compression::Gzip | Compression::Bgzf => gzip::encode(&[document]),
        Compression::Bzip2 => bzip2::encode(9, &[document]),
    }
}

fn changed(unit: &[u8], change: impl Fn(&Token) -> Vec<u8>) -> Vec<u8> {
    unpacked(unit).flat_map(|token| packed(token.start, &change(&token))).collect()
}

fn change_all(file: &mut FileDraft, change: impl Fn(&Token) -> Vec<u8>) {
    file.header = changed(&file.header, &change);
    file.records().for_each(|unit| unit.value = changed(&unit.value, &change));
}

/// A tag with just this name in it. Any other token stays as it is.
fn bare(token: &Token, name: &[u8]) -> Vec<u8> {
    match token.kind {
        Kind::Start => [b"<", name, b">"].concat(),
        Kind::End => [b"</", name, b">"].concat(),
        Kind::SelfClosing => [b"<", name, b"/>"].concat(),
        Kind::Text | Kind::Quoted => token.bytes.into(),
    }
}

fn without_attributes(token: &Token) -> Vec<u8> {
    bare(token, token.name())
}

/// Neither makes nor unmakes a record.
fn with_short_name(token: &Token, name: Name) -> Vec<u8> {
    bare(token, if [token.name(), SHORT_ROOT].contains(&name.0) { token.name() } else { SHORT_ROOT })
}
