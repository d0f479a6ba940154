//! Replaces a draft's content, so that a snapshot of a user's file holds none of their data.

use super::{Block, Draft, FileDraft, Header};
use crate::formats::lines::{BOM, prefixes};
use crate::formats::rows::Syntax;
use crate::formats::{avro, typedbytes, writable};
use crate::{Dialect, Format, options};
use splitcheck_oracles::Record;

const FILLER: u8 = b'x';

impl Draft {
    /// The same structure and lengths, with none of the content.
    pub fn with_filler(&self) -> Self {
        let mut blank = self.clone();
        let syntax = Syntax::of(&self.options, &Dialect::HADOOP).ok();
        for (index, file) in blank.files.iter_mut().enumerate() {
            match (self.format, &syntax) {
                (Format::Lines, _) => self.fill_text(&mut file.blocks),
                (Format::Csv | Format::Jsonl, Some(syntax)) => file.records().for_each(|line| fill_row(syntax, line)),
                (Format::SequenceFile | Format::Avro | Format::TypedBytes, _) => file.fill(|length| length),
                _ => {
                    file.blocks.iter_mut().for_each(|block| block.bytes.fill(FILLER));
                    file.records().for_each(|record| record.value.fill(FILLER));
                }
            }
            if self.format == Format::WholeFile {
                let hiding = file.name.get(..1).filter(|first| ["_", "."].contains(first));
                file.name = format!("{}file-{index}", hiding.unwrap_or_default());
            }
        }
        blank
    }

    /// Keeps terminators, and the delimiter or its start. Each line gets the next letter, so that a
    /// finding can tell neighbours apart.
    fn fill_text(&self, blocks: &mut [Block]) {
        let delimiter = self.options.get(options::DELIMITER).map_or(&b""[..], String::as_bytes);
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
}

/// Keeps punctuation. The filler is a digit, so that JSON stays JSON.
fn fill_row(syntax: &Syntax, Record { value: line, .. }: &mut Record) {
    let encoding = syntax.encoding;
    let comment = encoding.encode(syntax.comment.as_deref().unwrap_or_default());
    let mut content = &mut line[..];
    for opening in [encoding.bom(), &comment] {
        let length = if content.starts_with(opening) { opening.len() } else { 0 };
        content = &mut content[length..];
    }
    let digit = encoding.encode("1");
    for unit in content.chunks_mut(encoding.width()) {
        if !b"\r\n\",:[]{} ".iter().any(|kept| encoding.unit(unit) == Some(u16::from(*kept))) {
            unit.copy_from_slice(&digit[..unit.len()]);
        }
    }
}

impl FileDraft {
    /// Replaces each key and value by a valid one of about `resize(its length)` bytes.
    pub(super) fn fill(&mut self, resize: impl Fn(usize) -> usize) {
        let [blank_key, blank_value]: [Blank; 2] = match &mut self.header {
            Header::None => [Box::new(blank_typed), Box::new(blank_typed)],
            Header::Sequence(header) => {
                header.metadata.iter_mut().flat_map(|(key, value)| [key, value]).for_each(|text| text.fill(FILLER));
                [&mut header.key_class, &mut header.value_class].map(blank_writable)
            }
            Header::Avro(header) => {
                *header = avro::Header::new(avro::PLAIN_SCHEMA, header.codec().unwrap_or_default(), header.marker);
                [Box::new(|_| Vec::new()), Box::new(|length| padded(length, avro::bytes))]
            }
        };
        for Record { key, value } in self.records() {
            (*key, *value) = (blank_key(resize(key.len())), blank_value(resize(value.len())));
        }
    }
}

/// Makes a key or value of about this length.
type Blank = Box<dyn Fn(usize) -> Vec<u8>>;

/// As much filler as `wrap` can take and stay within `length` bytes, if any.
fn padded(length: usize, wrap: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let overhead = wrap(&vec![FILLER; length.saturating_sub(1)]).len() - length.saturating_sub(1);
    wrap(&vec![FILLER; length.saturating_sub(overhead)])
}

fn blank_typed(length: usize) -> Vec<u8> {
    padded(length, |filler| typedbytes::sized(typedbytes::BYTES, filler))
}

/// Any other class becomes BytesWritable: filler would not be valid for it, and its name may be a user's.
fn blank_writable(class: &mut String) -> Blank {
    match (class.as_str(), writable::fixed_size(class)) {
        (_, Some(size)) => Box::new(move |_| vec![0; size]),
        (writable::TEXT, _) => Box::new(|length| padded(length, writable::text)),
        (writable::TYPED_BYTES, _) => Box::new(|length| writable::bytes(&blank_typed(length.saturating_sub(4)))),
        _ => {
            *class = writable::BYTES.into();
            Box::new(|length| padded(length, writable::bytes))
        }
    }
}
