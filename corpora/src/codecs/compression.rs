//! Compression of a whole file. Whether such a file can be split is for its format to say.

use super::blocks::{self, Container};
use super::{bzip2, gzip, require};
use crate::{Content, Facts, Feature, File, Visitor};
use splitcheck_oracles::LandmarkKind;
use std::io::{self, BufRead};

/// Compression of a whole file, which goes by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    None,
    Gzip,
    Bzip2,
    /// gzip whose members can be found from any offset. No name says so.
    Bgzf,
}

impl Compression {
    #[inline]
    pub fn of(name: &str) -> Self {
        match name.rsplit_once('.') {
            Some((_, suffix)) if suffix.eq_ignore_ascii_case("gz") || suffix.eq_ignore_ascii_case("bgz") => Self::Gzip,
            Some((_, suffix)) if suffix.eq_ignore_ascii_case("bz2") => Self::Bzip2,
            _ => Self::None,
        }
    }

    /// What the file is, given that its name says this.
    #[inline]
    pub fn refined_by(self, file: &File) -> Self {
        if self == Self::Gzip && Self::is_bgzf_at(&file.content, 0).unwrap_or(false) { Self::Bgzf } else { self }
    }

    /// Whether the header of a BGZF member starts at `offset`: that of gzip, with an extra field named `BC`.
    pub fn is_bgzf_at(content: &Content, offset: u64) -> io::Result<bool> {
        Ok(matches!(content.slice(offset, 16)?[..], [0x1f, 0x8b, 8, 4, _, _, _, _, _, _, _, _, b'B', b'C', 2, 0]))
    }

    /// Fails if a file that starts with `start` is compressed in another way than this, which its name says.
    pub(crate) fn check_name(self, start: &[u8]) -> io::Result<()> {
        let (content, suffix) = match start {
            [0x1f, 0x8b, 8, ..] if self != Self::Gzip => ("gzip", ".gz"),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, 0x59, 0x26, ..] if self != Self::Bzip2 => ("bzip2", ".bz2"),
            _ => return Ok(()),
        };
        let advice = format!("it is {content} data, but readers go by the name, which does not end in {suffix}");
        Err(io::Error::new(io::ErrorKind::InvalidData, advice))
    }

    /// The kind of landmark at which each of its blocks starts.
    pub(crate) fn landmark(self) -> Option<LandmarkKind> {
        match self {
            Self::None => None,
            Self::Gzip | Self::Bgzf => Some(LandmarkKind::Member),
            Self::Bzip2 => Some(LandmarkKind::Marker),
        }
    }

    pub(crate) fn feature(self) -> Option<Feature> {
        match self {
            Self::None => None,
            Self::Gzip | Self::Bgzf => Some(Feature::Gzip),
            Self::Bzip2 => Some(Feature::Bzip2),
        }
    }

    /// A reader of the file's compressed blocks, and what to call one. `None` if there is no compression.
    pub(crate) fn blocks(self, file: &File) -> io::Result<Option<(Box<dyn Container + '_>, &'static str)>> {
        Ok(match self {
            Self::None => None,
            Self::Gzip | Self::Bgzf => Some((Box::new(gzip::members(file.content.open())?), "gzip member")),
            Self::Bzip2 => {
                Some((Box::new(require().map(|()| bzip2::Streams::new(file.content.open()))?), "bzip2 block"))
            }
        })
    }

    /// Runs `decode` on the file's bytes after decompression.
    pub(crate) fn decode(
        self,
        file: &File,
        visitor: &mut dyn Visitor,
        decode: impl FnOnce(&mut dyn BufRead, &mut dyn Visitor) -> io::Result<Facts>,
    ) -> io::Result<Facts> {
        match self.blocks(file)? {
            Some((container, noun)) => blocks::decode(container, noun, visitor, decode),
            None => decode(&mut file.content.open(), visitor),
        }
    }
}
