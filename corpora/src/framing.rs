//! What may surround a file's lines without being part of any: a byte order mark first, and a terminator last.

use crate::formats::lines::BOM;
use crate::{Content, File, Format, Input, options};

/// A way of framing lines that is less plain than its opposite.
#[derive(Clone, Copy, Debug)]
pub enum Framing {
    ByteOrderMark,
    NoLastTerminator,
}

impl Framing {
    /// The input without this framing, if it is one file of UTF-8 lines that has it.
    pub fn removed_from(self, input: &Input) -> Option<Input> {
        let [File { content: Content::Memory(bytes), .. }] = &input.files[..] else { return None };
        let terminator = options::terminator(&input.options);
        if plain_line(input.format).is_none() || input.is_compressed() || input.options.contains_key(options::ENCODING)
        {
            return None;
        }
        let plainer = match self {
            Self::ByteOrderMark => bytes.strip_prefix(BOM)?.to_vec(),
            // Readers differ on CR, and so on which terminator would be the file's own.
            Self::NoLastTerminator if bytes.ends_with(terminator) || bytes.contains(&b'\r') => return None,
            Self::NoLastTerminator => [bytes, terminator].concat(),
        };
        Some(input.with_content(Content::Memory(plainer.into())))
    }

    /// An input of the same format and options that has this framing, and only plain lines.
    pub fn control_for(self, input: &Input) -> Input {
        let terminator = options::terminator(&input.options);
        let lines = [plain_line(input.format).unwrap_or_default(); 8].join(terminator);
        let bytes = match self {
            Self::ByteOrderMark => [BOM, &lines, terminator].concat(),
            Self::NoLastTerminator => lines,
        };
        let mut control = input.with_content(Content::Memory(bytes.into()));
        // A header or a preamble would hide what the reader does with a mark, and a footer the last line.
        control.options.retain(|key, _| key == options::DELIMITER || !options::OF_CORPORA.contains(&key.as_str()));
        control
    }
}

fn plain_line(format: Format) -> Option<&'static [u8]> {
    let lines: [(Format, &[u8]); 3] = [(Format::Lines, b"xy"), (Format::Csv, b"x,y"), (Format::Jsonl, br#"{"x":"y"}"#)];
    lines.into_iter().find(|(of, _)| *of == format).map(|(_, line)| line)
}
