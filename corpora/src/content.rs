//! A file's bytes, wherever they are kept, behind one cursor.

use crate::wire::Wire;
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const CHUNK: usize = 128 * 1024;
static HOLE: [u8; CHUNK] = [0; CHUNK];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Memory(Arc<[u8]>),
    /// A file too large to hold. It is only ever read.
    Disk {
        path: PathBuf,
        length: u64,
    },
    /// Zeros, but for one island of bytes at each of these ascending offsets. The last ends the file.
    Sparse {
        island: Arc<[u8]>,
        offsets: Vec<u64>,
    },
}

impl Content {
    pub fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::Disk { length, .. } => *length,
            Self::Sparse { island, offsets } => offsets.last().map_or(0, |last| last + island.len() as u64),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn open(&self) -> Cursor<'_> {
        Cursor { content: self, position: 0, disk: None }
    }

    /// For decoding it from its start.
    pub fn wire(&self) -> Wire<Cursor<'_>> {
        Wire::new(self.open(), 0, self.len())
    }

    /// At most `length` bytes from `start`.
    pub fn slice(&self, start: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length.min(self.len().saturating_sub(start)) as usize);
        Cursor { position: start, ..self.open() }.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Writes the content to a new file, leaving holes as holes.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let mut file = std::fs::File::create(path)?;
        match self {
            Self::Sparse { island, offsets } => offsets.iter().try_for_each(|offset| {
                file.seek(SeekFrom::Start(*offset))?;
                file.write_all(island)
            }),
            Self::Memory(bytes) => file.write_all(bytes),
            Self::Disk { .. } => io::copy(&mut self.open(), &mut file).map(drop),
        }
    }
}

/// Reads a [`Content`]. Bytes in memory are lent, not copied.
pub struct Cursor<'a> {
    content: &'a Content,
    position: u64,
    disk: Option<Box<DiskBuffer>>,
}

struct DiskBuffer {
    file: std::fs::File,
    start: u64,
    filled: usize,
    bytes: Vec<u8>,
}

impl DiskBuffer {
    fn at(&mut self, position: u64) -> io::Result<&[u8]> {
        if !(self.start..self.start + self.filled as u64).contains(&position) {
            self.file.seek(SeekFrom::Start(position))?;
            (self.start, self.filled) = (position, self.file.read(&mut self.bytes)?);
        }
        Ok(&self.bytes[(position - self.start) as usize..self.filled])
    }
}

impl Cursor<'_> {
    /// The offset of the next byte.
    #[inline]
    pub fn position(&self) -> u64 {
        self.position
    }

    /// The size of the whole file.
    pub fn length(&self) -> u64 {
        self.content.len()
    }
}

fn tail(bytes: &[u8], from: u64) -> &[u8] {
    &bytes[from.min(bytes.len() as u64) as usize..]
}

impl BufRead for Cursor<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let position = self.position;
        match self.content {
            Content::Memory(bytes) => Ok(tail(bytes, position)),
            Content::Sparse { island, offsets } => {
                Ok(match offsets.iter().find(|start| position < **start + island.len() as u64) {
                    Some(start) if position >= *start => tail(island, position - start),
                    Some(start) => &HOLE[..(start - position).min(CHUNK as u64) as usize],
                    None => &[],
                })
            }
            Content::Disk { path, .. } => match &mut self.disk {
                Some(disk) => disk.at(position),
                unopened => {
                    let file = std::fs::File::open(path)?;
                    unopened
                        .insert(Box::new(DiskBuffer { file, start: 0, filled: 0, bytes: vec![0; CHUNK] }))
                        .at(position)
                }
            },
        }
    }

    #[inline]
    fn consume(&mut self, amount: usize) {
        self.position += amount as u64;
    }
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}

impl Seek for Cursor<'_> {
    #[inline]
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(delta) => self.position.checked_add_signed(delta),
            SeekFrom::End(delta) => self.length().checked_add_signed(delta),
        };
        self.position =
            position.ok_or_else(|| io::Error::new(io::ErrorKind::InvalidInput, "seek before the start of the file"))?;
        Ok(self.position)
    }
}
