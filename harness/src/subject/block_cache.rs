//! An input's decoded bzip2 blocks, which the built-in readers keep from read to read.

use splitcheck_corpora::codecs::bzip2::Block;
use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, RwLock};

const MAX_BYTES: usize = 32 << 20;

/// A file's index, and the bit offset of a marker in it.
type Place = (usize, u64);

#[derive(Default)]
pub(crate) struct BlockCache(RwLock<Decoded>);

#[derive(Default)]
struct Decoded {
    /// `None` for a false marker.
    blocks: BTreeMap<Place, Option<Arc<Block>>>,
    bytes: usize,
}

impl BlockCache {
    pub fn get_or_read(
        &self,
        place: Place,
        read: impl FnOnce() -> io::Result<Option<Block>>,
    ) -> io::Result<Option<Arc<Block>>> {
        if let Some(block) = self.0.read().expect("no panic holds this lock").blocks.get(&place) {
            return Ok(block.clone());
        }
        let block = read()?.map(Arc::new);
        let mut decoded = self.0.write().expect("no panic holds this lock");
        if decoded.bytes > MAX_BYTES {
            *decoded = Decoded::default();
        }
        decoded.bytes += block.as_ref().map_or(0, |block| block.data.capacity());
        decoded.blocks.insert(place, block.clone());
        Ok(block)
    }
}
