//! Avro containers. Each datum is encoded as every Avro library would encode it again, so a reader
//! may decode records and still be compared byte for byte.

use super::container::*;
use crate::cases::records::unique;
use crate::cases::synced::{across_buffer_edges, near_misses, runs, stuttering_marker};
use crate::cases::{Corpus, Generator};
use crate::codecs::{self, Codec};
use crate::wire::zigzag;
use crate::{Format, Input, Random};
use splitcheck_oracles::Record;

pub const CORPUS: Corpus = Corpus {
    name: "avro",
    about: "Avro containers, in each codec",
    generators: &[
        Generator::seeded("uncompressed", "blocks of a few records", uncompressed),
        Generator::seeded("header-only", "no blocks at all", |random| vec![in_blocks(&plain(random, None), &[])]),
        Generator::seeded("empty-blocks", "blocks of no records first, between, last and alone", empty_blocks),
        Generator::seeded("near-misses", "payloads that nearly hold the marker, or look like a header", near_miss),
        Generator::seeded("schemas", "every type of Avro, a recursive record among them", schemas),
        Generator::seeded("deflate", "blocks in deflate", |random| compressed(random, DEFLATE)).with_codecs(),
        Generator::seeded("snappy", "blocks in snappy", |random| compressed(random, SNAPPY)).with_codecs(),
        Generator::seeded("bzip2", "blocks in bzip2", |random| compressed(random, BZIP2)).with_codecs(),
        Generator::seeded("xz", "blocks in xz", |random| compressed(random, XZ)).with_codecs(),
        Generator::seeded("zstandard", "blocks in zstandard", |random| compressed(random, ZSTANDARD)).with_codecs(),
        Generator::seeded("buffer-edges", "markers across 1, 4, 8 and 64 KiB", buffer_edges),
        Generator::seeded("real-intervals", "blocks of Avro's own size, about 64 KB", real_intervals),
    ],
};

const EVERY_TYPE: &str = concat!(
    r#"{"type":"record","name":"Node","namespace":"example","fields":[{"name":"a","type":"null"},"#,
    r#"{"name":"b","type":"boolean"},{"name":"c","type":"int"},{"name":"d","type":"float"},"#,
    r#"{"name":"e","type":"double"},{"name":"f","type":{"type":"enum","name":"E","symbols":["X","Y"]}},"#,
    r#"{"name":"g","type":{"type":"fixed","name":"F","size":3}},{"name":"h","type":{"type":"array","items":"long"}},"#,
    r#"{"name":"i","type":{"type":"map","values":"string"}},{"name":"j","type":["null","Node"]}]}"#,
);

fn plain(random: &mut Random, codec: Option<Codec>) -> Header {
    Header::new(PLAIN_SCHEMA, codec, random.array())
}

fn datum(payload: &[u8]) -> Record {
    Record::keyless(bytes(payload))
}

fn data(payloads: Vec<Vec<u8>>) -> Vec<Record> {
    payloads.iter().map(|payload| datum(payload)).collect()
}

fn in_blocks(header: &Header, blocks: &[Vec<Record>]) -> Input {
    Input::new(Format::Avro, "input.avro", header.file(blocks)).with_written(blocks.concat())
}

fn uncompressed(random: &mut Random) -> Vec<Input> {
    let (mut header, records) = (plain(random, None), data(unique(random, 9, 0..=6)));
    let pair = in_blocks(&header, &[records[..1].into(), records[1..2].into()]);
    header.metadata.extend([("avro.codec", "null"), ("note", "a\nb")].map(|(key, value)| (key.into(), value.into())));
    vec![pair, in_blocks(&header, &runs(random, &records))]
}

fn empty_blocks(random: &mut Random) -> Vec<Input> {
    let mut file = |codec, counts: &[usize]| {
        let mut records = data(unique(random, counts.iter().sum(), 0..=4)).into_iter();
        let blocks: Vec<_> = counts.iter().map(|count| records.by_ref().take(*count).collect()).collect();
        in_blocks(&plain(random, codec), &blocks)
    };
    let mut inputs = vec![file(None, &[1, 0, 2]), file(None, &[0, 2, 1]), file(None, &[2, 1, 0]), file(None, &[0])];
    inputs.extend(codecs::COMPILED.then(|| file(Some(DEFLATE), &[1, 0, 0, 2])));
    inputs
}

fn near_miss(random: &mut Random) -> Vec<Input> {
    let header = Header { marker: stuttering_marker(random), ..plain(random, None) };
    let payloads = [vec![MAGIC.into()], near_misses(&header.marker)].concat();
    vec![in_blocks(&header, &data(payloads).chunks(1).map(Vec::from).collect::<Vec<_>>())]
}

fn node(random: &mut Random, depth: usize) -> Vec<u8> {
    let mut number = || random.word() as i64 >> random.within(0..=63);
    let scalars = [
        vec![number() as u8 & 1],
        zigzag((number() as i32).into()),
        (number() as f32).to_le_bytes().into(),
        (number() as f64).to_le_bytes().into(),
        zigzag(number() & 1),
    ];
    let array = [zigzag(2), zigzag(number()), zigzag(number()), zigzag(0)];
    // Libraries reorder the entries of a larger map.
    let map = [zigzag(1), bytes(&random.letters(1..=3)), bytes("é\n".as_bytes()), zigzag(0)];
    let next = if depth == 0 { zigzag(0) } else { [zigzag(1), node(random, depth - 1)].concat() };
    [scalars.concat(), random.bytes(3..=3), array.concat(), map.concat(), next].concat()
}

fn schemas(random: &mut Random) -> Vec<Input> {
    let records = [0, 2, 0, 1].map(|depth| Record::keyless(node(random, depth)));
    vec![in_blocks(&Header::new(EVERY_TYPE.as_bytes(), None, random.array()), &runs(random, &records))]
}

fn compressed(random: &mut Random, codec: Codec) -> Vec<Input> {
    let records = data(unique(random, 5, 0..=6));
    vec![in_blocks(&plain(random, Some(codec)), &[records[..2].into(), records[2..].into()])]
}

fn buffer_edges(random: &mut Random) -> Vec<Input> {
    let header = plain(random, None);
    vec![across_buffer_edges(MARKER_BYTES as usize, datum, |blocks| in_blocks(&header, blocks))]
}

fn real_intervals(random: &mut Random) -> Vec<Input> {
    let records = data(unique(random, 140, 90..=110).iter().map(|payload| payload.repeat(10)).collect());
    vec![in_blocks(&plain(random, None), &records.chunks(64).map(Vec::from).collect::<Vec<_>>())]
}
