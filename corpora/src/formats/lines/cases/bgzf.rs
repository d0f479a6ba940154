//! Lines in BGZF, which a reader may cut between members. Stock readers know only the name `.gz`, so most have that.

use crate::cases::records::{Text, pieces, unique};
use crate::cases::{Corpus, Generator};
use crate::codecs::bgzf::{MAX_MEMBER_BYTES, encode};
use crate::{Input, Random};

pub const CORPUS: Corpus = Corpus {
    name: "bgzf",
    about: "lines in gzip members that give their own size",
    generators: &[
        Generator::seeded("whole-lines", "members that each end with a line", whole_lines).with_codecs(),
        Generator::seeded("tiny-members", "members that end inside lines and terminators", |random| {
            [&b"\n"[..], b"\r\n"].map(|terminator| tiny_members(random, terminator, "gz")).into()
        })
        .with_codecs(),
        Generator::seeded("bgz-suffix", "the same, named .bgz", |random| vec![tiny_members(random, b"\n", "bgz")])
            .with_codecs(),
        Generator::seeded("long-lines", "lines that span several members", long_lines).with_codecs(),
        Generator::seeded(
            "empty-members",
            "end markers first and between, as in files that were joined",
            empty_members,
        )
        .with_codecs(),
        Generator::seeded("false-header", "a member's header in stored data", false_header).with_codecs(),
        Generator::seeded("full-members", "members of 64 KiB, as bgzip writes", full_members).with_codecs(),
    ],
};

fn whole_lines(random: &mut Random) -> Vec<Input> {
    let text = Text::of(unique(random, 5, 2..=9), b"\n");
    vec![text.compressed("gz", |bytes| encode(&Vec::from_iter(bytes.split_inclusive(|byte| *byte == b'\n')), false))]
}

fn tiny_members(random: &mut Random, terminator: &[u8], suffix: &str) -> Input {
    Text::of(unique(random, 16, 0..=4), terminator)
        .compressed(suffix, |bytes| encode(&pieces(random, bytes, 5..=14), false))
}

fn long_lines(random: &mut Random) -> Vec<Input> {
    let text = Text::of(unique(random, 2, 20..=30), b"\n").unterminated(b"last");
    vec![text.compressed("gz", |bytes| encode(&pieces(random, bytes, 7..=11), false))]
}

fn empty_members(random: &mut Random) -> Vec<Input> {
    vec![Text::of(unique(random, 8, 1..=4), b"\n").compressed("gz", |bytes| {
        let mut members = pieces(random, bytes, 8..=10);
        [2, 1, 1, 0].into_iter().for_each(|at| members.insert(at, b""));
        encode(&members, false)
    })]
}

fn false_header(random: &mut Random) -> Vec<Input> {
    let mut lines = unique(random, 6, 10..=20);
    lines[2].splice(1..1, encode(&[b""], false).into_iter().take(18));
    vec![Text::of(&lines, b"\n").compressed("gz", |bytes| {
        let (first, rest) = bytes.split_at(lines[0].len() + 4);
        let (middle, last) = rest.split_at(rest.len() - lines[5].len() - 4);
        encode(&[first, middle, last], true)
    })]
}

fn full_members(random: &mut Random) -> Vec<Input> {
    let text = Text::of(unique(random, 3 * MAX_MEMBER_BYTES / 200, 150..=250), b"\n");
    vec![text.compressed("gz", |bytes| encode(&[bytes], false))]
}
