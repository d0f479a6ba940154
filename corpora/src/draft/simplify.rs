//! Changes to a draft other than removal: plainer headers and shorter records.

use super::{Draft, FileDraft, Header};
use crate::formats::sequencefile::Mode;
use crate::formats::{avro, fixed, writable};
use crate::{Format, options};

impl Draft {
    /// Simplifications other than removal, likeliest first.
    pub fn simpler(&self) -> Vec<Self> {
        let mut simpler = match self.format {
            Format::SequenceFile | Format::Avro => vec![
                self.with_each_file(|file| file.header.drop_codec()),
                self.with_each_file(|file| file.header.drop_metadata()),
                self.with_each_file(FileDraft::shorten),
            ],
            Format::TypedBytes => vec![self.with_each_file(FileDraft::shorten)],
            Format::Fixed => [1, 2, 3].into_iter().filter_map(|length| self.with_record_length(length)).collect(),
            _ => vec![self.with_each_file(|file| file.blocks.iter_mut().for_each(|block| block.opens_stream = false))],
        };
        simpler.push(self.with_filler());
        simpler
    }

    /// Only the first and the last `kept` units of each block, which is all that most faults need.
    pub fn with_block_edges(&self, kept: usize) -> Self {
        fn hollow<T>(units: &mut Vec<T>, kept: usize) {
            units.drain(kept.min(units.len())..units.len().saturating_sub(kept).max(kept.min(units.len())));
        }
        self.with_each_file(|file| {
            for block in &mut file.blocks {
                hollow(&mut block.bytes, kept);
                hollow(&mut block.records, kept);
            }
        })
    }

    fn with_each_file(&self, change: impl FnMut(&mut FileDraft)) -> Self {
        let mut changed = self.clone();
        changed.files.iter_mut().for_each(change);
        changed
    }

    /// `None` unless that is shorter.
    fn with_record_length(&self, length: usize) -> Option<Self> {
        fixed::record_length(&self.options).ok().filter(|present| *present > length as u64)?;
        let mut shorter = self.with_each_file(|file| file.records().for_each(|record| record.value.truncate(length)));
        shorter.options.insert(options::RECORD_LENGTH.into(), length.to_string());
        Some(shorter)
    }
}

impl FileDraft {
    /// The least header, and the shortest records that it allows.
    fn shorten(&mut self) {
        self.header.drop_metadata();
        if let Header::Sequence(header) = &mut self.header {
            (header.key_class, header.value_class) = (writable::TEXT.into(), writable::TEXT.into());
        }
        self.fill(|_| 0);
    }
}

impl Header {
    fn drop_codec(&mut self) {
        match self {
            Self::None => {}
            Self::Sequence(header) => header.mode = Mode::None,
            Self::Avro(header) => *header = avro::Header::new(header.schema(), None, header.marker),
        }
    }

    fn drop_metadata(&mut self) {
        match self {
            Self::None => {}
            Self::Sequence(header) => header.metadata.clear(),
            Self::Avro(header) => {
                *header = avro::Header::new(header.schema(), header.codec().unwrap_or_default(), header.marker);
            }
        }
    }
}
