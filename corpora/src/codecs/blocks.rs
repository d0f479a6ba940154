//! Lets any decoder read through whole-file compression, while offsets and landmarks keep
//! referring to the compressed file.

use crate::{Facts, Visitor};
use splitcheck_oracles::text::counted;
use splitcheck_oracles::{Key, Landmark};
use std::cell::RefCell;
use std::io::{self, BufRead, Read};

/// A compressed file, read from its first byte.
pub trait Container {
    /// Replaces `data` with more decompressed bytes and returns the offset of the block that they
    /// are from, or `None` at the end.
    fn next(&mut self, data: &mut Vec<u8>, landmarks: &mut Vec<Landmark>) -> io::Result<Option<u64>>;
}

/// Each block's offset after decompression, and in the file.
type Blocks = RefCell<Vec<(u64, u64)>>;

pub fn decode(
    container: Box<dyn Container + '_>,
    block_noun: &str,
    visitor: &mut dyn Visitor,
    inner: impl FnOnce(&mut dyn BufRead, &mut dyn Visitor) -> io::Result<Facts>,
) -> io::Result<Facts> {
    let blocks = Blocks::default();
    let mut stream = Stream { container, blocks: &blocks, data: Vec::new(), taken: 0, total: 0, landmarks: Vec::new() };
    let facts = inner(&mut stream, &mut Relocated { visitor, blocks: &blocks, current: 0 })?;
    stream.landmarks.into_iter().for_each(|landmark| visitor.landmark(landmark));
    Ok(Facts { layout: counted(blocks.take().len() as u64, block_noun), ..facts })
}

struct Stream<'a> {
    container: Box<dyn Container + 'a>,
    blocks: &'a Blocks,
    data: Vec<u8>,
    taken: usize,
    total: u64,
    landmarks: Vec<Landmark>,
}

impl BufRead for Stream<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.taken == self.data.len() {
            self.data.clear();
            self.taken = 0;
            let Some(at) = self.container.next(&mut self.data, &mut self.landmarks)? else { break };
            let mut blocks = self.blocks.borrow_mut();
            if blocks.last().is_none_or(|last| last.1 != at) {
                blocks.push((self.total, at));
            }
            self.total += self.data.len() as u64;
        }
        Ok(&self.data[self.taken..])
    }

    fn consume(&mut self, amount: usize) {
        self.taken += amount;
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}

/// Places each record in its block, and drops landmarks that lie in the decompressed bytes.
struct Relocated<'a> {
    visitor: &'a mut dyn Visitor,
    blocks: &'a Blocks,
    current: usize,
}

impl Visitor for Relocated<'_> {
    fn record(&mut self, key: Key, value: &[u8], at: u64) {
        let blocks = self.blocks.borrow();
        while blocks.get(self.current + 1).is_some_and(|next| next.0 <= at) {
            self.current += 1;
        }
        self.visitor.record(key, value, blocks.get(self.current).map_or(0, |block| block.1));
    }
}
