//! A file as a snapshot keeps it: its bytes, or just enough to know a user's file again.

use crate::error::Error;
use crate::run::user_files::files_in;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use splitcheck_corpora::{Content, File, user_file};
use splitcheck_oracles::text::{escape, unescape};
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

const BYTES_A_LINE: usize = 48;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredFile {
    pub name: String,
    /// Of the bytes, so that a slip in editing them is noticed. Or of the file that is withheld.
    pub length: u64,
    /// Escaped, in pieces. Absent if the file is a user's own.
    pub bytes: Option<Vec<String>>,
    sha256: Option<String>,
    /// For a sparse file, the offsets at which the bytes lie.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub islands: Vec<u64>,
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
                });
            }
            Content::Sparse { island, offsets } => (island.to_vec(), offsets.clone()),
            content => (content.slice(0, content.len())?, Vec::new()),
        };
        Ok(Self {
            name: file.name.clone(),
            length: bytes.len() as u64,
            bytes: Some(bytes.chunks(BYTES_A_LINE).map(escape).collect()),
            sha256: None,
            islands,
        })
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
        let Some(pieces) = &self.bytes else { return Ok(None) };
        let bytes = unescape(&pieces.concat()).ok_or_else(|| format!("the bytes of {name:?} have a broken escape"))?;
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
