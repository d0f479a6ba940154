//! Replaces a user's names, values and text by filler of the same length, which is still well-formed.
//! The name of the records stays, since the options hold it anyway.

use super::tokens::{CDATA, COMMENT, INSTRUCTION, ends_name};
use super::{Kind, Name, Token};
use crate::draft::FILLER;
use crate::formats::lines::BOM;

/// A character of each length in UTF-8, because a fault may need one of several bytes.
const CHARACTERS: [&str; 4] = ["x", "é", "語", "𐐀"];

pub(super) fn in_place_of(token: &Token, name: Name) -> Vec<u8> {
    match token.kind {
        Kind::Text if token.bytes == BOM => BOM.into(),
        Kind::Text => text(token.bytes),
        Kind::Quoted if is_declaration(token) => token.bytes.into(),
        Kind::Quoted => quoted(token.bytes, name),
        Kind::Start | Kind::End | Kind::SelfClosing => tag(token, name),
    }
}

/// Whether it is the `<?xml ...?>` that opens a file, which gives only the version and the encoding.
pub(super) fn is_declaration(token: &Token) -> bool {
    token.start <= BOM.len() as u64 && token.bytes.starts_with(b"<?xml ")
}

fn text(bytes: &[u8]) -> Vec<u8> {
    let mut filled = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_ascii_whitespace() {
                filled.push(character as u8);
            } else {
                filled.extend(CHARACTERS[character.len_utf8() - 1].bytes());
            }
        }
        filled.extend(chunk.invalid().iter().map(|_| FILLER));
    }
    filled
}

/// A DOCTYPE becomes a comment, since filler would break its grammar.
fn quoted(bytes: &[u8], name: Name) -> Vec<u8> {
    let known = [CDATA, INSTRUCTION].into_iter().find(|(opening, _)| bytes.starts_with(opening));
    let (opening, closing) = known.unwrap_or(COMMENT);
    if bytes.len() < opening.len() + closing.len() {
        return vec![b' '; bytes.len()];
    }
    let inside = &bytes[opening.len()..bytes.len() - closing.len()];
    let mut filled = text(inside);
    name.tags_in(inside).for_each(|tag| filled[tag.clone()].copy_from_slice(&inside[tag]));
    [opening, &filled, closing].concat()
}

fn tag(token: &Token, name: Name) -> Vec<u8> {
    let (opening, rest) = token.bytes.split_at(if token.kind == Kind::End { 2 } else { 1 });
    let (own_name, mut rest) = rest.split_at(token.name().len());
    let mut filled = [opening, &element_name(own_name, name)].concat();
    let mut attributes = 0;
    while let Some(&first) = rest.first() {
        let length = if matches!(first, b'"' | b'\'') {
            let value = rest[1..].split(|byte| *byte == first).next().unwrap_or_default();
            filled.extend([&[first][..], &text(value), &[first]].concat());
            value.len() + 2
        } else if first == b'=' || ends_name(first) {
            filled.push(first);
            1
        } else {
            let length = rest.iter().take_while(|byte| !ends_name(**byte) && !b"=\"'".contains(byte)).count();
            filled.extend(attribute_name(attributes, length));
            attributes += 1;
            length
        };
        rest = rest.get(length..).unwrap_or_default();
    }
    filled
}

/// A look-alike stays one, and no other name becomes that of the records.
fn element_name(own: &[u8], name: Name) -> Vec<u8> {
    match own.strip_prefix(name.0) {
        Some(rest) => [name.0, &vec![FILLER; rest.len()]].concat(),
        None => vec![if name.0[0] == FILLER { b'y' } else { FILLER }; own.len()],
    }
}

/// The attributes of one tag must differ in name, so this spells each one's index in letters.
fn attribute_name(mut index: usize, length: usize) -> impl Iterator<Item = u8> {
    (0..length).map(move |_| {
        let letter = b'a' + (index % 26) as u8;
        index /= 26;
        letter
    })
}
