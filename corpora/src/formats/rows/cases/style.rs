//! What the generators of CSV and JSON Lines share.

use crate::cases::records::pieces;
use crate::codecs::{bzip2, gzip};
use crate::formats::rows::Encoding;
use crate::options::ENCODING;
use crate::{File, Format, Input, Random};
use splitcheck_oracles::Record;

/// In UTF-16, the bytes of LF lie across these characters in either byte order, and inside the last.
pub const FALSE_LINE_FEEDS: &str = "ਕĀਕĊ";

#[derive(Clone)]
pub enum Line {
    Row(String),
    /// A header, a comment, a blank line or a line of preamble.
    Other(String),
}

pub fn other(text: &str) -> Line {
    Line::Other(text.into())
}

pub fn word(random: &mut Random) -> String {
    random.letters(1..=4).into_iter().map(char::from).collect()
}

/// How lines become bytes.
#[derive(Clone, Copy)]
pub struct Style {
    pub format: Format,
    pub encoding: Encoding,
    pub bom: bool,
    pub terminator: &'static str,
    /// Whether the last line has a terminator.
    pub terminated: bool,
}

impl Style {
    pub const fn plain(format: Format) -> Self {
        Self { format, encoding: Encoding::Utf8, bom: false, terminator: "\n", terminated: true }
    }

    /// LF, CRLF, and LF with none at the end.
    pub fn endings(self) -> [Self; 3] {
        [self, Self { terminator: "\r\n", ..self }, Self { terminated: false, ..self }]
    }

    /// Each byte order, with a byte order mark and without.
    pub fn utf16(self) -> [Self; 4] {
        let (little, big) = (Encoding::Utf16Le, Encoding::Utf16Be);
        [(little, true), (big, true), (little, false), (big, false)].map(|(encoding, bom)| Self {
            encoding,
            bom,
            ..self
        })
    }

    pub fn write(self, lines: &[Line]) -> Input {
        let texts: Vec<_> = lines.iter().map(|(Line::Row(text) | Line::Other(text))| text.as_str()).collect();
        let text = texts.join(self.terminator) + if self.terminated { self.terminator } else { "" };
        let bytes = [if self.bom { self.encoding.bom() } else { b"" }, &self.encoding.encode(&text)].concat();
        let rows = lines.iter().filter_map(|line| if let Line::Row(row) = line { Some(row) } else { None });
        let name = if self.format == Format::Csv { "input.csv" } else { "input.jsonl" };
        let input = Input::new(self.format, name, bytes)
            .with_written(rows.map(|row| Record::keyless(self.encoding.encode(row))).collect());
        match self.encoding {
            Encoding::Utf8 => input,
            Encoding::Utf16Le => input.with_option(ENCODING, "UTF-16LE"),
            Encoding::Utf16Be => input.with_option(ENCODING, "UTF-16BE"),
        }
    }
}

/// `input` in gzip, and in bzip2 blocks that end inside rows.
pub fn compressed(random: &mut Random, input: Input) -> Vec<Input> {
    let File { name, content } = &input.files[0];
    let bytes = content.slice(0, u64::MAX).expect("it is in memory");
    let blocks = pieces(random, &bytes, bytes.len() / 3..=bytes.len() / 2);
    let files = [("gz", gzip::encode(&[&bytes])), ("bz2", bzip2::encode(1, &blocks))];
    files
        .map(|(suffix, bytes)| Input { files: vec![File::new(format!("{name}.{suffix}"), bytes)], ..input.clone() })
        .into()
}
