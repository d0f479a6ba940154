//! Reads the records and blocks of a SequenceFile, from one sync to the next.

use super::{Header, Mode};
use crate::Feature;
use crate::codecs::Codec;
use crate::decoding::{Facts, Visitor, corrupt};
use crate::formats::{beam_row, writable};
use crate::wire::{Wire, inside};
use splitcheck_oracles::text::{counted, printable};
use splitcheck_oracles::{Key, Landmark, LandmarkKind};
use std::io::{self, BufRead};

/// What stands before the marker in a sync, where a record has its length.
pub const ESCAPE: [u8; 4] = [0xff; 4];
pub const SYNC_BYTES: u64 = 20;

/// Takes a record's key, its value, and the offset of the record or of its block.
pub type Emit<'a> = dyn FnMut(&[u8], &[u8], u64) -> io::Result<()> + 'a;

impl Header {
    /// The bytes of one of the file's syncs.
    pub fn sync(&self) -> Vec<u8> {
        [&ESCAPE[..], &self.marker].concat()
    }

    /// Reads from the header's end or from the end of a sync, through the next sync. Returns the
    /// offset of that sync, or `None` at the end of the file.
    pub fn read_to_sync(
        &self,
        wire: &mut Wire<impl BufRead>,
        after_sync: bool,
        emit: &mut Emit,
    ) -> io::Result<Option<u64>> {
        if let (Mode::Block(codec), true) = (self.mode, after_sync)
            && !wire.at_end()?
        {
            read_block(wire, codec, emit)?;
        }
        let mut record = Vec::new();
        while !wire.at_end()? {
            let (at, length) = (wire.offset(), wire.int()?);
            if length == -1 {
                let matches = wire.array()? == self.marker;
                return if matches { Ok(Some(at)) } else { Err(corrupt(at, "the sync marker is not the header's")) };
            } else if let Mode::Block(_) = self.mode {
                return Err(corrupt(at, "a block does not start with a sync"));
            }
            let key_length = wire.int()?;
            if !(0..=length).contains(&key_length) {
                return Err(corrupt(at, format_args!("a record of {length} bytes has a key of {key_length}")));
            }
            record.clear();
            wire.append(length, &mut record)?;
            let (key, value) = record.split_at(key_length as usize);
            match self.mode {
                Mode::Record(codec) => emit(key, &codec.decompress(value).map_err(inside(at, "record"))?, at)?,
                _ => emit(key, value, at)?,
            }
        }
        Ok(None)
    }
}

fn read_block(wire: &mut Wire<impl BufRead>, codec: Codec, emit: &mut Emit) -> io::Result<()> {
    let (at, count) = (wire.offset(), wire.vlong()?);
    let count = wire.count(count)?;
    let mut buffer = || {
        let length = wire.vlong()?;
        codec.decompress(&wire.bytes(length)?).map_err(inside(at, "block"))
    };
    let buffers = [buffer()?, buffer()?, buffer()?, buffer()?];
    let [mut key_lengths, mut keys, mut value_lengths, mut values] = buffers.each_ref().map(|bytes| Wire::of(bytes));
    for _ in 0..count {
        let key = key_lengths.vlong().and_then(|length| keys.slice(length)).map_err(inside(at, "block"))?;
        let value = value_lengths.vlong().and_then(|length| values.slice(length)).map_err(inside(at, "block"))?;
        emit(key, value, at)?;
    }
    [key_lengths, keys, value_lengths, values].into_iter().try_for_each(Wire::finish).map_err(inside(at, "block"))
}

/// Decodes a whole file. With `fields`, Beam rows are given as their canonical text.
pub(super) fn decode(mut wire: Wire<impl BufRead>, fields: bool, visitor: &mut dyn Visitor) -> io::Result<Facts> {
    if wire.at_end()? {
        // A writer that died leaves such a file.
        return Ok(Facts { row_groups: Vec::new(), layout: "no header".into(), ..Facts::default() });
    }
    let header = Header::read(&mut wire)?;
    let schema = if fields { beam_row::Schema::of(&header)? } else { None };
    visitor.landmark(Landmark::new(LandmarkKind::Header, 0, wire.offset()));
    let (mut syncs, mut decoded_bytes) = (0, 0);
    let sync_bytes = header.sync();
    let sync_bytes = memchr::memmem::Finder::new(&sync_bytes);
    while let Some(sync) = header.read_to_sync(&mut wire, syncs > 0, &mut |key, value, at| {
        // A damaged length can swallow a sync, and then no reader could be right at every cut.
        if matches!(header.mode, Mode::None) && [key, value].iter().any(|bytes| sync_bytes.find(bytes).is_some()) {
            return Err(corrupt(at, "the record holds one of the file's own syncs"));
        }
        // The size is a measure of work, so an empty record counts as one byte.
        decoded_bytes += (key.len() + value.len() + 1) as u64;
        match &schema {
            Some(schema) => visitor.record(Key::None, schema.text(value).map_err(inside(at, "row"))?.as_bytes(), at),
            None => visitor.record(Key::Bytes(key), value, at),
        }
        Ok(())
    })? {
        visitor.landmark(Landmark::new(LandmarkKind::Sync, sync, SYNC_BYTES));
        syncs += 1;
    }
    let stock_classes = [&header.key_class, &header.value_class].iter().all(|name| name.starts_with(writable::PACKAGE));
    let rare_codec = header.mode.codec().is_some_and(Codec::is_rare).then_some(Feature::RareCodec);
    Ok(Facts {
        row_groups: Vec::new(),
        layout: format!("{}, {}", header.mode, counted(syncs, "sync")),
        features: rare_codec.into_iter().chain((!stock_classes).then_some(Feature::CustomWritables)).collect(),
        header: vec![
            ("key", printable(&header.key_class)),
            ("value", printable(&header.value_class)),
            ("marker", hex::encode(header.marker)),
        ],
        metadata: header.metadata,
        decoded_bytes: wire.offset().max(decoded_bytes),
    })
}
