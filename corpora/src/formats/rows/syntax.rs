//! What the options say about a file of rows.

use crate::formats::lines::BOM;
use crate::{Dialect, options};
use splitcheck_oracles::Options;
use std::borrow::Cow;
use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// The bytes in a code unit.
    pub fn width(self) -> usize {
        if self == Self::Utf8 { 1 } else { 2 }
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }

    /// The same text in UTF-8. What is not valid UTF-16 becomes a replacement character.
    pub fn to_utf8(self, bytes: &[u8]) -> Cow<'_, [u8]> {
        if self == Self::Utf8 {
            return bytes.into();
        }
        let units: Vec<_> = bytes.chunks(2).filter_map(|unit| self.unit(unit)).collect();
        String::from_utf16_lossy(&units).into_bytes().into()
    }

    pub fn bom(self) -> &'static [u8] {
        match self {
            Self::Utf8 => BOM,
            Self::Utf16Le => b"\xff\xfe",
            Self::Utf16Be => b"\xfe\xff",
        }
    }

    /// The code unit that `bytes` start with, if they hold a whole one.
    #[inline]
    pub fn unit(self, bytes: &[u8]) -> Option<u16> {
        match self {
            Self::Utf8 => bytes.first().map(|byte| u16::from(*byte)),
            Self::Utf16Le => bytes.first_chunk().copied().map(u16::from_le_bytes),
            Self::Utf16Be => bytes.first_chunk().copied().map(u16::from_be_bytes),
        }
    }
}

/// Which lines are rows, as the options and a dialect say.
#[derive(Clone, Debug)]
pub struct Syntax {
    pub encoding: Encoding,
    /// How many lines of preamble come first.
    pub skip: u64,
    /// How many rows at the end are no records.
    pub footer: u64,
    pub header: bool,
    pub comment: Option<String>,
    /// Whether a terminator between quotes is data.
    pub multiline: bool,
    pub dialect: Dialect,
}

impl Syntax {
    pub fn of(options: &Options, dialect: &Dialect) -> io::Result<Self> {
        let encoding = match options.get(options::ENCODING).map(|name| name.to_ascii_uppercase()).as_deref() {
            None | Some("UTF-8") => Encoding::Utf8,
            Some("UTF-16LE") => Encoding::Utf16Le,
            Some("UTF-16BE") => Encoding::Utf16Be,
            Some(other) => return Err(options::invalid(options::ENCODING, other, "UTF-8, UTF-16LE or UTF-16BE")),
        };
        Ok(Self {
            encoding,
            skip: options::number(options, options::CSV_SKIP)?.unwrap_or(0),
            footer: options::number(options, options::CSV_SKIP_FOOTER)?.unwrap_or(0),
            header: options::flag(options, options::CSV_HEADER)?,
            comment: options.get(options::CSV_COMMENT).filter(|prefix| !prefix.is_empty()).cloned(),
            multiline: options::flag(options, options::CSV_MULTILINE)?,
            dialect: *dialect,
        })
    }
}
