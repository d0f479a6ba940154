//! A file as a snapshot keeps it: its bytes, or just enough to know a user's file again.

use crate::error::Error;
use crate::run::user_files::files_in;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::{ZlibDecoder, ZlibEncoder};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use splitcheck_corpora::{Content, File, repeats, user_file};
use splitcheck_oracles::text::{escape, unescape};
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

const BYTES_A_LINE: usize = 48;
/// A longer file is kept in pieces, and a longer piece is compressed.
const MAX_SPELLED_BYTES: usize = 2048;
/// A few lines of a snapshot can claim any length.
const MAX_UNPACKED_BYTES: u64 = 1 << 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredFile {
    pub name: String,
    /// Of the bytes, so that a slip in editing them is noticed. Or of the file that is withheld.
    pub length: u64,
    /// Escaped, in lines. Absent if the file is large, or a user's own.
    bytes: Option<Vec<String>>,
    sha256: Option<String>,
    /// For a sparse file, the offsets at which the bytes lie.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub islands: Vec<u64>,
    /// A large file's bytes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pieces: Vec<Piece>,
}

/// Some bytes, either escaped or as zlib in Base64, and how often they are repeated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Piece {
    times: u64,
    bytes: Option<Vec<String>>,
    zlib: Option<String>,
}

impl Piece {
    fn of((unit, times): (&[u8], usize)) -> io::Result<Self> {
        if unit.len() <= MAX_SPELLED_BYTES {
            return Ok(Self { times: times as u64, bytes: Some(spelled(unit)), zlib: None });
        }
        let mut packed = Vec::new();
        ZlibEncoder::new(unit, Default::default()).read_to_end(&mut packed)?;
        Ok(Self { times: times as u64, bytes: None, zlib: Some(BASE64_STANDARD.encode(packed)) })
    }

    /// Appends its bytes, unless they are damaged or would make `all` longer than `length`.
    fn unpack(&self, all: &mut Vec<u8>, length: u64) -> Option<()> {
        let (mut unit, room) =
            (unescape(&self.bytes.as_deref().unwrap_or_default().concat())?, length - all.len() as u64);
        if let Some(packed) = &self.zlib {
            ZlibDecoder::new(&BASE64_STANDARD.decode(packed).ok()?[..]).take(room + 1).read_to_end(&mut unit).ok()?;
        }
        (self.times.checked_mul(unit.len() as u64)? <= room).then(|| all.extend(unit.repeat(self.times as usize)))
    }
}

fn spelled(bytes: &[u8]) -> Vec<String> {
    bytes.chunks(BYTES_A_LINE).map(escape).collect()
}

impl StoredFile {
    pub fn of(file: &File, is_private: bool) -> io::Result<Self> {
        let (bytes, islands) = match &file.content {
            content if is_private => {
                return Ok(Self {
                    name: file.name.clone(),
                    length: content.len(),
                    bytes: None,
                    sha256: Some(sha256(content)?),
                    islands: Vec::new(),
                    pieces: Vec::new(),
                });
            }
            Content::Sparse { island, offsets } => (island.to_vec(), offsets.clone()),
            content => (content.slice(0, content.len())?, Vec::new()),
        };
        let is_small = bytes.len() <= MAX_SPELLED_BYTES;
        Ok(Self {
            name: file.name.clone(),
            length: bytes.len() as u64,
            bytes: is_small.then(|| spelled(&bytes)),
            pieces: if is_small {
                Vec::new()
            } else {
                repeats::pieces(&bytes).into_iter().map(Piece::of).collect::<Result<_, _>>()?
            },
            sha256: None,
            islands,
        })
    }

    pub fn is_withheld(&self) -> bool {
        self.bytes.is_none() && self.pieces.is_empty()
    }

    /// The withheld file and its side files, if it is one of `paths` or in one of them.
    pub fn find(&self, paths: &[PathBuf]) -> Result<Option<(Content, Vec<File>)>, Error> {
        for (path, neighbours) in files_in(paths)? {
            if path.metadata().map_err(Error::at(&path))?.len() == self.length {
                let content = user_file(&path).map_err(Error::at(&path))?.content;
                if Some(sha256(&content).map_err(Error::at(&path))?) == self.sha256 {
                    return Ok(Some((content, neighbours.beside(&path))));
                }
            }
        }
        Ok(None)
    }

    /// `None` if it is withheld.
    pub fn content(&self) -> Result<Option<Content>, String> {
        let name = &self.name;
        // The name is joined to a folder when the file is staged.
        if name.split('/').any(|part| Path::new(part).file_name() != Some(part.as_ref())) || name.contains('\\') {
            return Err(format!("the file name {name:?} is not a plain name"));
        }
        if self.is_withheld() {
            return Ok(None);
        }
        let lines = self.bytes.as_deref().unwrap_or_default();
        let mut bytes =
            unescape(&lines.concat()).ok_or_else(|| format!("the bytes of {name:?} have a broken escape"))?;
        for piece in &self.pieces {
            let fits = (bytes.len() as u64..=MAX_UNPACKED_BYTES).contains(&self.length);
            fits.then(|| piece.unpack(&mut bytes, self.length)).flatten().ok_or_else(|| {
                format!("the pieces of {name:?} are damaged, or come to more than its length or than 1 GiB")
            })?;
        }
        if bytes.len() as u64 != self.length {
            return Err(format!("{name:?} has {} bytes, but its length says {}", bytes.len(), self.length));
        } else if self.islands.is_empty() {
            return Ok(Some(Content::Memory(bytes.into())));
        } else if self.islands.iter().any(|offset| *offset > 1 << 40)
            || !self.islands.is_sorted_by(|a, b| a + self.length <= *b)
        {
            return Err(format!("the islands of {name:?} overlap or lie too far out"));
        }
        Ok(Some(Content::Sparse { island: bytes.into(), offsets: self.islands.clone() }))
    }
}

fn sha256(content: &Content) -> io::Result<String> {
    let (mut file, mut hasher) = (content.open(), Sha256::new());
    while let bytes @ [_, ..] = file.fill_buf()? {
        hasher.update(bytes);
        let amount = bytes.len();
        file.consume(amount);
    }
    Ok(hex::encode(hasher.finalize()))
}
