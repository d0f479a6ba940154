//! Gzipped lines, which no reader can split.

use crate::cases::records::{Text, pieces, unique};
use crate::cases::{Corpus, Generator};
use crate::codecs::gzip::encode;
use crate::{Input, Random};

pub const CORPUS: Corpus = Corpus {
    name: "gzip",
    about: "gzipped lines, which must not be cut",
    generators: &[
        Generator::seeded("one-member", "a small and a large file of one member", one_member).with_codecs(),
        Generator::seeded("several-members", "members that end inside records, one of them empty", several_members)
            .with_codecs(),
    ],
};

fn one_member(random: &mut Random) -> Vec<Input> {
    [6, 6000]
        .map(|count| Text::of(unique(random, count, 0..=20), b"\n").compressed("gz", |bytes| encode(&[bytes])))
        .into()
}

fn several_members(random: &mut Random) -> Vec<Input> {
    let text = Text::of(unique(random, 8, 0..=6), b"\r\n");
    vec![text.compressed("gz", |bytes| {
        let mut members = pieces(random, bytes, 8..=20);
        members.insert(1, b"");
        encode(&members)
    })]
}
