//! Records, text and cuts for any generator to build on.

use crate::{Format, Input, Random};
use splitcheck_oracles::{Plan, Record};
use std::ops::RangeInclusive;

/// The buffer sizes that readers commonly use.
pub const BUFFER_SIZES: [usize; 4] = [1024, 4096, 8192, 65536];

/// Text under construction, and the records written to it.
#[derive(Default)]
pub struct Text {
    pub bytes: Vec<u8>,
    pub records: Vec<Record>,
}

impl Text {
    pub fn of(records: impl IntoIterator<Item = impl AsRef<[u8]>>, terminator: &[u8]) -> Self {
        let mut text = Self::default();
        records.into_iter().for_each(|record| text.push(record.as_ref(), terminator));
        text
    }

    pub fn push(&mut self, record: &[u8], terminator: &[u8]) {
        self.bytes.extend([record, terminator].concat());
        self.records.push(Record::keyless(record));
    }

    /// Ends with a record that has no terminator.
    pub fn unterminated(mut self, record: &[u8]) -> Self {
        self.push(record, b"");
        self
    }

    pub fn plain(self) -> Input {
        Input::new(Format::Lines, "input.txt", self.bytes).with_written(self.records)
    }

    pub fn compressed(self, suffix: &str, compress: impl FnOnce(&[u8]) -> Vec<u8>) -> Input {
        Input::new(Format::Lines, format!("input.txt.{suffix}"), compress(&self.bytes)).with_written(self.records)
    }
}

/// Records that all differ, each a number and then some letters.
pub fn unique(random: &mut Random, count: usize, letters: RangeInclusive<usize>) -> Vec<Vec<u8>> {
    (0..count).map(|index| [index.to_string().into_bytes(), random.letters(letters.clone())].concat()).collect()
}

/// Every string over `alphabet` of 1 to `longest` bytes, shortest first.
pub fn every_string(alphabet: &[u8], longest: u32) -> impl Iterator<Item = Vec<u8>> + '_ {
    let base = alphabet.len();
    let spell =
        move |length, number: usize| (0..length).map(|place| alphabet[number / base.pow(place) % base]).collect();
    (1..=longest).flat_map(move |length| (0..base.pow(length)).map(move |number| spell(length, number)))
}

/// `items` cut into pieces whose lengths lie within `lengths`.
pub fn pieces<'a, T>(random: &mut Random, mut items: &'a [T], lengths: RangeInclusive<usize>) -> Vec<&'a [T]> {
    let mut pieces = Vec::new();
    while !items.is_empty() {
        let (piece, rest) = items.split_at(random.within(lengths.clone()).min(items.len()));
        pieces.push(piece);
        items = rest;
    }
    pieces
}

/// One input for each way in which `terminator` can lie across the edge of a common buffer. Its
/// plans cover both kinds of reader: those whose buffers start at the file's start, and at the range's.
pub fn across_buffer_edges(random: &mut Random, terminator: &[u8]) -> Vec<Input> {
    let slide = |before_edge: usize| {
        let mut text = Text::default();
        let starts = BUFFER_SIZES.map(|edge| edge - before_edge);
        for start in starts {
            while text.bytes.len() + 200 < start {
                text.push(&random.string(b"0123456789", 20..=150), terminator);
            }
            text.push(&vec![b'7'; start - text.bytes.len()], terminator);
        }
        (0..4).for_each(|_| text.push(&random.string(b"0123456789", 5..=9), terminator));
        let length = text.bytes.len() as u64;
        let near = |start: usize| start as u64..=(start + terminator.len() + 1) as u64;
        let mut plans: Vec<_> = starts.into_iter().flat_map(near).map(|cut| vec![0, cut, length]).collect();
        // Readers seek to their range's start, or a byte or a delimiter before it.
        for (size, back) in BUFFER_SIZES[..3].iter().flat_map(|size| [(size, 0), (size, 1), (size, terminator.len())]) {
            let start = (BUFFER_SIZES[3] - size + back) as u64;
            plans.push(vec![0, start, length]);
            plans.extend(near(starts[3]).map(|cut| vec![0, start, cut, length]));
        }
        text.plain().with_plans(plans.into_iter().map(Plan::Bounds))
    };
    (0..=terminator.len()).map(slide).collect()
}
