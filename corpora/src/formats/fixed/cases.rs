//! Records of one length.

use crate::cases::records::{Text, pieces};
use crate::cases::{Corpus, Generator};
use crate::codecs::{bzip2, gzip};
use crate::options::RECORD_LENGTH;
use crate::{Format, Input, Random};

pub const CORPUS: Corpus = Corpus {
    name: "fixed",
    about: "records of one length, with nothing between them",
    generators: &[
        Generator::seeded("short-records", "records of 1, 2 and 7 bytes, CR and LF among them", |random| {
            [(1, 9), (2, 8), (7, 6)].map(|(length, count)| plain(length, records(random, length, count))).into()
        }),
        Generator::seeded("equal-records", "records that only counting tells apart", |random| {
            vec![plain(3, Text::of(vec![random.bytes(3..=3); 6], b""))]
        }),
        Generator::fixed("empty-file", "no bytes at all", |_| vec![plain(4, Text::default())]),
        Generator::seeded("compressed", "gzip and bzip2, whose blocks end inside records", compressed).with_codecs(),
        Generator::seeded("long-records", "records longer than buffers of 4 and 64 KiB", |random| {
            [4099, 65_539].map(|length| plain(length, records(random, length, 3))).into()
        }),
    ],
};

fn records(random: &mut Random, length: usize, count: u8) -> Text {
    let record = |index| [vec![b'0' + index], random.string(b"ab\r\n\0\xff", length - 1..=length - 1)].concat();
    Text::of((0..count).map(record), b"")
}

fn input(name: &str, length: usize, text: Text) -> Input {
    Input::new(Format::Fixed, name, text.bytes).with_written(text.records).with_option(RECORD_LENGTH, length)
}

fn plain(length: usize, text: Text) -> Input {
    input("input.dat", length, text)
}

fn compressed(random: &mut Random) -> Vec<Input> {
    let Text { bytes, records } = records(random, 5, 6);
    let blocks = pieces(random, &bytes, 11..=14);
    let files = [("input.dat.gz", gzip::encode(&blocks)), ("input.dat.bz2", bzip2::encode(1, &blocks))];
    files.map(|(name, bytes)| input(name, 5, Text { bytes, records: records.clone() })).into()
}
