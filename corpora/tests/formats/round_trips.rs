//! Arbitrary records come back from each format as they went in.

use crate::decoded;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use splitcheck_corpora::formats::rows::Encoding;
use splitcheck_corpora::formats::sequencefile::{self, Mode};
use splitcheck_corpora::formats::typedbytes::{self, sized};
use splitcheck_corpora::formats::{avro, streaming};
use splitcheck_corpora::wire::{self, Wire, int};
use splitcheck_corpora::{File, Format, Input, options};
use splitcheck_oracles::Record;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() }
}

fn payload() -> impl Strategy<Value = Vec<u8>> {
    vec(any::<u8>(), 0..200)
}

fn typed_value() -> impl Strategy<Value = Vec<u8>> {
    let leaf = prop_oneof![
        (prop_oneof![Just(0), Just(7), 50..=200u8], payload()).prop_map(|(code, payload)| sized(code, &payload)),
        (1..=6u8, any::<[u8; 8]>()).prop_map(|(code, bytes)| [
            &[code],
            &bytes[..typedbytes::fixed_size(code).unwrap()]
        ]
        .concat()),
    ];
    leaf.prop_recursive(4, 20, 4, |item| {
        (8..=10u8, vec(item, 0..4)).prop_map(|(code, items)| match code {
            typedbytes::VECTOR => [&[code][..], &int(items.len()), &items.concat()].concat(),
            typedbytes::LIST => [&[code][..], &items.concat(), &[255]].concat(),
            _ => [&[code][..], &int(items.len()), &items.concat().repeat(2)].concat(),
        })
    })
}

#[test]
fn a_short_bzip2_stream_may_need_its_high_level() {
    let raw = b"ab".repeat(100_000);
    let stored = splitcheck_corpora::codecs::bzip2::encode(9, &[&raw]);
    assert!(stored.len() < 1000 && sequencefile::BZIP2.decompress(&stored).unwrap() == raw);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn numbers(number: i64, shift in 0..64) {
        let number = number >> shift;
        prop_assert_eq!(Wire::of(&wire::vlong(number)).vlong()?, number);
        prop_assert_eq!(Wire::of(&wire::zigzag(number)).zigzag()?, number);
    }

    #[test]
    fn sequencefiles(pairs in vec((payload(), payload()), 0..8), codec in 0..7usize, mode in 0..3usize, interval in 1..600u64) {
        let codec = sequencefile::CODECS[codec];
        let header = sequencefile::Header::new("K", "V", [Mode::None, Mode::Record(codec), Mode::Block(codec)][mode], [7; 16]);
        let records: Vec<_> = pairs.into_iter().map(|(key, value)| Record::new(key, value)).collect();
        prop_assert_eq!(decoded(&Input::new(Format::SequenceFile, "a.gz", header.file(interval, &[&records])))?, records);
    }

    #[test]
    fn avro_containers(blocks in vec(vec(payload(), 0..4), 0..4), codec in 0..6usize) {
        let header = avro::Header::new(br#""bytes""#, avro::CODECS.get(codec).copied(), [7; 16]);
        let datum = |payload: &Vec<u8>| Record::keyless(avro::bytes(payload));
        let blocks: Vec<Vec<_>> = blocks.iter().map(|block| block.iter().map(datum).collect()).collect();
        prop_assert_eq!(decoded(&Input::new(Format::Avro, "a", header.file(&blocks)))?, blocks.concat());
    }

    #[test]
    fn typed_bytes_raw_and_through_a_sequencefile(pairs in vec((typed_value(), typed_value()), 0..5)) {
        let stream: Vec<u8> = pairs.iter().flat_map(|(key, value)| [&key[..], value].concat()).collect();
        let records: Vec<_> = pairs.into_iter().map(|(key, value)| Record::new(key, value)).collect();
        prop_assert_eq!(decoded(&Input::new(Format::TypedBytes, "a", &stream[..]))?, records);
        let (mut loaded, mut dumped) = (Vec::new(), Vec::new());
        streaming::load(&stream[..], [7; 16], &mut loaded)?;
        streaming::dump(&File::new("a", loaded), &mut dumped)?;
        prop_assert_eq!(dumped, stream);
    }

    #[test]
    fn fixed_records_and_whole_files(bytes in payload(), length in 1..9usize) {
        let fixed = decoded(&Input::new(Format::Fixed, "a", &bytes[..]).with_option(options::RECORD_LENGTH, length));
        let whole = bytes.len() % length == 0;
        prop_assert_eq!(fixed.ok(), whole.then(|| bytes.chunks(length).map(Record::keyless).collect()));
        prop_assert_eq!(decoded(&Input::new(Format::WholeFile, "a.gz", &bytes[..]))?, [Record::new("a.gz", bytes)]);
    }

    #[test]
    fn rows(fields in vec("[a#,\"\r\nĊਕĀ]{0,6}", 0..700), encoding in 0..3usize, terminator in "\n|\r\n|\r") {
        let (encoding, name) =
            [(Encoding::Utf8, "utf-8"), (Encoding::Utf16Le, "UTF-16LE"), (Encoding::Utf16Be, "UTF-16BE")][encoding];
        let rows: Vec<_> = fields.iter().map(|field| format!("1,\"{}\"", field.replace('"', "\"\""))).collect();
        let text = format!("\u{feff}\"skipped\n#\"\n\nid,name\n{}", rows.join(&format!("{terminator}#\"{terminator}")));
        let set = [(options::ENCODING, name), (options::CSV_SKIP, "1"), (options::CSV_COMMENT, "#")];
        let set = set.into_iter().chain([(options::CSV_HEADER, "true"), (options::CSV_MULTILINE, "TRUE")]);
        let input = set.fold(Input::new(Format::Csv, "a", encoding.encode(&text)), |input, (key, value)| input.with_option(key, value));
        prop_assert_eq!(decoded(&input)?, rows.iter().map(|row| Record::keyless(encoding.encode(row))).collect::<Vec<_>>());
    }
}
