//! Finding and decoding bzip2 blocks for the built-in readers.
//!
//! Every read seeks and scans for its first marker. Only the decoding of a block is remembered,
//! by its bit offset.

use crate::subject::Source;
use splitcheck_corpora::codecs::bzip2::{self, Block, Marker};
use std::io;
use std::sync::Arc;

/// The marker of a file's first block lies here, unless the file starts with an empty stream.
pub(super) const FIRST_MARKER_BIT: u64 = bzip2::HEADER_BYTES * 8;

/// The first true block whose marker starts at or after `from_bit` and before the byte `before`.
pub(super) fn next_block(
    file: &mut Source,
    mut from_bit: u64,
    before: u64,
) -> io::Result<Option<(Marker, Arc<Block>)>> {
    while let Some(marker) = bzip2::find_marker(file, from_bit, before)? {
        if !marker.ends_stream
            && let Some(block) = decoded(file, marker.bit)?
        {
            return Ok(Some((marker, block)));
        }
        from_bit = marker.bit + 1;
    }
    Ok(None)
}

fn decoded(file: &mut Source, bit: u64) -> io::Result<Option<Arc<Block>>> {
    let (job, index) = file.job();
    job.staged.blocks.get_or_read((index, bit), || bzip2::read_block(file, bit))
}
