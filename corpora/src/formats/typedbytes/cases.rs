//! Typed bytes, as raw streams and in SequenceFiles.

use super::*;
use crate::cases::{Corpus, Generator};
use crate::formats::sequencefile::cases::in_runs;
use crate::formats::sequencefile::{DEFAULT_CODEC, ESCAPE, Header, MAGIC, Mode};
use crate::formats::writable::{self, TYPED_BYTES};
use crate::{Format, Random};

pub const CORPUS: Corpus = Corpus {
    name: "typedbytes",
    about: "Hadoop streaming's typed bytes, raw and in SequenceFiles",
    generators: &[
        Generator::seeded("raw-payloads", "payloads that hold newlines and look like records", |random| {
            vec![raw(deceptive(random))]
        }),
        Generator::seeded("raw-nested", "vectors, lists and maps inside each other", |random| {
            vec![raw(nested(random)), raw(Vec::new())]
        }),
        Generator::seeded("raw-every-code", "every type code, 50 to 200 included", |random| {
            vec![raw(every_code(random))]
        }),
        Generator::seeded("seq-payloads", "the same payloads as TypedBytesWritables", |random| {
            vec![loaded(Mode::None, deceptive(random), 2, random)]
        }),
        Generator::seeded("seq-nested", "nested values in RECORD mode, as loadtb writes", |random| {
            vec![loaded(Mode::Record(DEFAULT_CODEC), nested(random), 2, random)]
        })
        .with_codecs(),
        Generator::seeded("seq-every-code", "every type code in BLOCK mode", |random| {
            vec![loaded(Mode::Block(DEFAULT_CODEC), every_code(random), 48, random)]
        })
        .with_codecs(),
    ],
};

fn raw(records: Vec<Record>) -> Input {
    let stream: Vec<_> = records.iter().flat_map(|record| [&record.key, &record.value]).flatten().copied().collect();
    Input::new(Format::TypedBytes, "input.tb", stream).with_written(records)
}

fn loaded(mode: Mode, records: Vec<Record>, per_run: usize, random: &mut Random) -> Input {
    let wrapped = |record: &Record| Record::new(writable::bytes(&record.key), writable::bytes(&record.value));
    let runs: Vec<Vec<_>> = records.chunks(per_run).map(|run| run.iter().map(wrapped).collect()).collect();
    in_runs(&Header::new(TYPED_BYTES, TYPED_BYTES, mode, random.array()), &runs)
}

/// A value with `code`. What a container holds nests `depth` further at most.
fn value(random: &mut Random, code: u8, depth: usize) -> Vec<u8> {
    let count = random.within(depth.min(1)..=2);
    let mut items = |count| {
        let item = |_| {
            let codes = if depth > 0 { VECTOR..=MAP } else { BYTES..=STRING };
            let code = random.pick(&Vec::from_iter(codes));
            value(random, code, depth.saturating_sub(1))
        };
        (0..count).flat_map(item).collect::<Vec<_>>()
    };
    match (code, fixed_size(code)) {
        (VECTOR, _) => [&[code][..], &int(count), &items(count)].concat(),
        (MAP, _) => [&[code][..], &int(count.min(1)), &items(2 * count.min(1))].concat(),
        (LIST, _) => [&[code][..], &items(count), &[END_OF_LIST]].concat(),
        (BOOL, _) => vec![code, count as u8 & 1],
        (STRING, _) => sized(code, random.pick(&["", "a\tb\n", "żółw"]).as_bytes()),
        (_, Some(size)) => [vec![code], random.bytes(size..=size)].concat(),
        (_, None) => sized(code, &random.bytes(0..=2)),
    }
}

fn every_code(random: &mut Random) -> Vec<Record> {
    let values: Vec<_> = (BYTES..=MAP).chain(APPLICATION).map(|code| value(random, code, 0)).collect();
    values.chunks(2).map(|pair| Record::new(&pair[0][..], &pair[1][..])).collect()
}

fn nested(random: &mut Random) -> Vec<Record> {
    [VECTOR, LIST, MAP].map(|code| Record::new(value(random, code, 0), value(random, code, 2))).into()
}

fn deceptive(random: &mut Random) -> Vec<Record> {
    let record = [sized(STRING, b"k"), sized(BYTES, &random.letters(1..=3))].concat();
    let payloads = [b"\n\r\n\t\n", &record[..], &MAGIC, &ESCAPE, b""];
    (b'0'..).zip(payloads).map(|(key, payload)| Record::new(sized(STRING, &[key]), sized(BYTES, payload))).collect()
}
