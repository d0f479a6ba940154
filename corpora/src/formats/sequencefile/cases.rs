//! SequenceFiles. Most have syncs only tens of bytes apart, so that every cut can be tried.

use super::header::*;
use super::{DEFAULT_BLOCK_SIZE, DEFAULT_SYNC_INTERVAL, SYNC_BYTES};
use crate::cases::records::unique;
use crate::cases::synced::{across_buffer_edges, near_misses, runs, stuttering_marker};
use crate::cases::{Corpus, Generator};
use crate::codecs::{self, Codec};
use crate::formats::writable::{self, BYTES, LONG, PACKAGE, TEXT};
use crate::wire::vlong;
use crate::{Format, Input, Random};
use splitcheck_oracles::Record;

pub const CORPUS: Corpus = Corpus {
    name: "sequencefile",
    about: "Hadoop's SequenceFiles, in each mode and codec",
    generators: &[
        Generator::seeded("uncompressed", "NONE, with syncs tens of bytes apart", uncompressed),
        Generator::seeded("header-only", "no records, and one record, in each mode", header_only),
        Generator::fixed("empty-file", "no bytes at all, which a reader may refuse", |_| {
            vec![Input::new(Format::SequenceFile, NAME, []).with_written(Vec::new())]
        }),
        Generator::seeded("sync-edges", "a sync straight after the header, and one at the end", sync_edges),
        Generator::seeded("near-misses", "payloads that nearly hold a sync, or look like a header", near_miss),
        Generator::seeded("metadata", "a header with metadata", metadata),
        Generator::seeded("writables", "the common Writables, NullWritable among them", writables),
        Generator::seeded("unknown-writable", "a class that no reader has, which it may refuse", unknown_writable),
        Generator::seeded("default", "RECORD and BLOCK with DefaultCodec", |random| compressed(random, DEFAULT_CODEC))
            .with_codecs(),
        Generator::seeded("deflate", "the same with DeflateCodec", |random| compressed(random, DEFLATE)).with_codecs(),
        Generator::seeded("gzip", "the same with GzipCodec", |random| compressed(random, GZIP)).with_codecs(),
        Generator::seeded("bzip2", "the same with BZip2Codec", |random| compressed(random, BZIP2)).with_codecs(),
        Generator::seeded("snappy", "the same with SnappyCodec", |random| compressed(random, SNAPPY)).with_codecs(),
        Generator::seeded("lz4", "the same with Lz4Codec", |random| compressed(random, LZ4)).with_codecs(),
        Generator::seeded("zstandard", "the same with ZStandardCodec", |random| compressed(random, ZSTANDARD))
            .with_codecs(),
        Generator::seeded("buffer-edges", "syncs across 1, 4, 8 and 64 KiB", buffer_edges),
        Generator::seeded("real-intervals", "Hadoop's own sync intervals and block size", real_intervals),
        Generator::seeded("large-frames", "Snappy and Lz4 values of several chunks", large_frames).with_codecs(),
    ],
};

const NAME: &str = "input.seq";
const MODES: [Mode; 3] = [Mode::None, Mode::Record(DEFAULT_CODEC), Mode::Block(DEFAULT_CODEC)];

/// A file with a sync between each two of `runs`, and no others.
pub(crate) fn in_runs(header: &Header, runs: &[Vec<Record>]) -> Input {
    Input::new(Format::SequenceFile, NAME, header.file(u64::MAX, runs)).with_written(runs.concat())
}

/// The same, or `None` if it needs a codec that this build lacks. Its records have been drawn either
/// way, so a case's other inputs do not depend on the build.
fn if_compiled(header: &Header, runs: &[Vec<Record>]) -> Option<Input> {
    (codecs::COMPILED || header.mode == Mode::None).then(|| in_runs(header, runs))
}

fn at_intervals(header: &Header, interval: u64, records: Vec<Record>) -> Input {
    Input::new(Format::SequenceFile, NAME, header.file(interval, &[&records])).with_written(records)
}

fn texts(random: &mut Random, count: usize) -> Vec<Record> {
    let record = |key: Vec<u8>| Record::new(writable::text(&key), writable::text(&random.letters(0..=6)));
    (0..count).map(|index| index.to_string().into_bytes()).map(record).collect()
}

fn of_texts(random: &mut Random, mode: Mode) -> Header {
    Header::new(TEXT, TEXT, mode, random.array())
}

/// Records of LongWritable and BytesWritable.
pub(crate) fn numbered(payloads: impl IntoIterator<Item = Vec<u8>>) -> Vec<Record> {
    (0u64..).zip(payloads).map(|(index, payload)| Record::new(index.to_be_bytes(), writable::bytes(&payload))).collect()
}

fn uncompressed(random: &mut Random) -> Vec<Input> {
    let mut file = |(count, interval)| at_intervals(&of_texts(random, Mode::None), interval, texts(random, count));
    vec![file((2, 80)), file((10, 30))]
}

fn header_only(random: &mut Random) -> Vec<Input> {
    let shapes = [0, 1].into_iter().flat_map(|count| MODES.map(|mode| (mode, count)));
    shapes.filter_map(|(mode, count)| if_compiled(&of_texts(random, mode), &[texts(random, count)])).collect()
}

fn sync_edges(random: &mut Random) -> Vec<Input> {
    let edged = |mode| {
        let records = texts(random, 3);
        if_compiled(&of_texts(random, mode), &[Vec::new(), records[..2].into(), records[2..].into(), Vec::new()])
    };
    MODES[..2].iter().copied().filter_map(edged).collect()
}

fn near_miss(random: &mut Random) -> Vec<Input> {
    let header = Header::new(LONG, BYTES, Mode::None, stuttering_marker(random));
    let mut payloads = near_misses(&header.sync());
    payloads.push([&MAGIC[..], &writable::text(TEXT.as_bytes())].concat());
    vec![in_runs(&header, &runs(random, &numbered(payloads)))]
}

fn metadata(random: &mut Random) -> Vec<Input> {
    let entries = [("empty", ""), ("lines", "a\nb"), ("é", "日本語")];
    let metadata = entries.map(|(key, value)| (key.into(), value.into())).into();
    vec![at_intervals(&Header { metadata, ..of_texts(random, Mode::None) }, 30, texts(random, 5))]
}

fn writables(random: &mut Random) -> Vec<Input> {
    let mut file = |(key, value, mode)| {
        let header = Header::new(&[PACKAGE, key].concat(), &[PACKAGE, value].concat(), mode, random.array());
        let records: Vec<_> = (0..4).map(|_| Record::new(any(random, key), any(random, value))).collect();
        if_compiled(&header, &[records[..2].into(), records[2..].into()])
    };
    let [none, record, block] = MODES;
    let files = [
        ("NullWritable", "NullWritable", none),
        ("NullWritable", "Text", block),
        ("Text", "NullWritable", record),
        ("IntWritable", "DoubleWritable", none),
        ("VIntWritable", "FloatWritable", none),
        ("VLongWritable", "BooleanWritable", none),
        ("ShortWritable", "ByteWritable", none),
    ];
    files.into_iter().filter_map(&mut file).collect()
}

/// A Writable of `class`, as Hadoop would write it again after reading it.
fn any(random: &mut Random, class: &str) -> Vec<u8> {
    let number = random.word() as i64 >> random.within(0..=63);
    match class {
        "Text" => writable::text(&random.letters(0..=8)),
        "BooleanWritable" => vec![number as u8 & 1],
        "VIntWritable" => vlong((number as i32).into()),
        "VLongWritable" => vlong(number),
        "FloatWritable" => (number as f32).to_be_bytes().into(),
        "DoubleWritable" => (number as f64).to_be_bytes().into(),
        _ => number.to_be_bytes()[8 - writable::fixed_size(&[PACKAGE, class].concat()).unwrap_or(0)..].into(),
    }
}

fn unknown_writable(random: &mut Random) -> Vec<Input> {
    let header = Header::new(TEXT, "com.example.Opaque", Mode::None, random.array());
    let opaque = texts(random, 5).into_iter().map(|record| Record { value: random.bytes(0..=9), ..record });
    vec![at_intervals(&header, 30, opaque.collect())]
}

fn compressed(random: &mut Random, codec: Codec) -> Vec<Input> {
    let mut file = |mode, count| {
        let records = texts(random, count);
        in_runs(&of_texts(random, mode), &[records[..1].into(), records[1..].into()])
    };
    vec![file(Mode::Record(codec), 3), file(Mode::Block(codec), 5)]
}

fn buffer_edges(random: &mut Random) -> Vec<Input> {
    let header = of_texts(random, Mode::None);
    let record = |payload: &[u8]| Record::new(writable::text(b"key"), writable::text(payload));
    vec![across_buffer_edges(SYNC_BYTES as usize, record, |runs| in_runs(&header, &[runs, &[Vec::new()]].concat()))]
}

fn real_intervals(random: &mut Random) -> Vec<Input> {
    /// The sync interval of Hadoop 2.
    const OLD_INTERVAL: u64 = 2000;
    let mut file = |mode, interval, count, size: usize, repeats| {
        let payloads = unique(random, count, size / 2..=size).into_iter().map(|payload| payload.repeat(repeats));
        at_intervals(&Header::new(LONG, BYTES, mode, random.array()), interval, numbered(payloads))
    };
    let mut inputs =
        vec![file(Mode::None, OLD_INTERVAL, 40, 200, 1), file(Mode::None, DEFAULT_SYNC_INTERVAL, 160, 200, 10)];
    inputs.extend(codecs::COMPILED.then(|| file(MODES[2], DEFAULT_BLOCK_SIZE, 36, 200, 200)));
    inputs
}

fn large_frames(random: &mut Random) -> Vec<Input> {
    let mut file = |mode| {
        let records = numbered([random.letters(1..=5), random.letters(20..=30).repeat(14_000), random.letters(1..=5)]);
        in_runs(&Header::new(LONG, BYTES, mode, random.array()), &[records[..2].into(), records[2..].into()])
    };
    vec![file(Mode::Record(SNAPPY)), file(Mode::Block(LZ4))]
}
