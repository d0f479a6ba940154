//! Lines in bzip2. Most cases use tiny blocks, so that every cut can be tried.

use super::delimited::prefixed_text;
use super::java_random::JavaRandom;
use crate::cases::records::{Text, pieces, unique};
use crate::cases::{Corpus, Generator};
use crate::codecs::bzip2::{BLOCK_MAGIC, encode, find_marker};
use crate::options::DELIMITER;
use crate::{Format, Input, Random};
use splitcheck_oracles::Plan;
use std::collections::BTreeSet;
use std::io::{Cursor, Write};

pub const CORPUS: Corpus = Corpus {
    name: "bzip2",
    about: "lines in bzip2, whose blocks start at any bit",
    generators: &[
        Generator::seeded("tiny-blocks", "one stream with markers at all 8 bit alignments", tiny_blocks).with_codecs(),
        Generator::seeded("block-edges", "CR, LF and text on each side of a block's edge", block_edges).with_codecs(),
        Generator::seeded("spanning-records", "records that run over three blocks and more", spanning_records)
            .with_codecs(),
        Generator::seeded("concatenated", "several streams of mixed levels", concatenated).with_codecs(),
        Generator::seeded("empty-streams", "empty streams first, between, last and alone", empty_streams).with_codecs(),
        Generator::seeded("delimiter-edges", "a custom delimiter and its prefixes across block edges", delimiter_edges)
            .with_codecs(),
        Generator::fixed("false-marker", "a block whose symbol map spells the block marker", false_marker)
            .with_codecs(),
        Generator::seeded("full-blocks", "a full block and a short one at each level from 1 to 9", full_blocks)
            .with_codecs(),
        Generator::fixed("hadoop-13270", "the file and split size that first showed HADOOP-13270", hadoop_13270)
            .with_codecs(),
    ],
};

fn in_blocks(blocks: &[&[u8]]) -> Input {
    Input::new(Format::Lines, "input.txt.bz2", encode(1, blocks))
}

fn tiny_blocks(random: &mut Random) -> Vec<Input> {
    let pair = unique(random, 2, 0..=0);
    let two_blocks = Text::of(&pair, b"\n").compressed("bz2", |bytes| encode(9, &bytes.chunks(2).collect::<Vec<_>>()));
    loop {
        let text = Text::of(unique(random, 32, 0..=4), b"\n");
        let input = text.compressed("bz2", |bytes| encode(1, &pieces(random, bytes, 5..=14)));
        if alignments(&input).len() == 8 {
            return vec![two_blocks, input];
        }
    }
}

/// The bit alignments of the block markers after the first.
fn alignments(input: &Input) -> BTreeSet<u64> {
    let mut file = input.files[0].content.open();
    let mut next = |from| find_marker(&mut file, from, u64::MAX).expect("it is in memory");
    let markers = std::iter::successors(next(33), |marker| next(marker.bit + 1));
    markers.filter(|marker| !marker.ends_stream).map(|marker| marker.bit % 8).collect()
}

fn block_edges(random: &mut Random) -> Vec<Input> {
    let endings: [&[u8]; 4] = [b"", b"\n", b"\r", b"\r\n"];
    let mut edge = |ending: &[u8], opening: &[u8]| {
        let words = unique(random, 5, 0..=1);
        let first = [&words[0][..], b"\n", &words[1], ending].concat();
        let second = [opening, &words[2], b"\n", &words[3], b"\n", &words[4], b"\n"].concat();
        in_blocks(&[&first, &second])
    };
    let mut inputs: Vec<_> = endings.iter().flat_map(|ending| endings.map(|opening| edge(ending, opening))).collect();
    inputs.extend([b"\r", b"\n"].map(|lone| in_blocks(&[b"0\n1\r", lone, b"\n2\n3\n"])));
    inputs
}

fn spanning_records(random: &mut Random) -> Vec<Input> {
    let spanning = |position: usize| {
        let mut records = unique(random, 3, 0..=2);
        records[position].extend(random.letters(14..=16));
        let last = records.pop().expect("there are three");
        Text::of(records, b"\n").unterminated(&last).compressed("bz2", |bytes| encode(1, &pieces(random, bytes, 5..=6)))
    };
    [0, 1, 2].map(spanning).into()
}

fn concatenated(random: &mut Random) -> Vec<Input> {
    let text = Text::of(unique(random, 10, 0..=4), b"\n");
    vec![text.compressed("bz2", |bytes| {
        let streams = pieces(random, bytes, 10..=14);
        streams
            .into_iter()
            .flat_map(|stream| encode(random.within(1..=9) as u32, &pieces(random, stream, 6..=12)))
            .collect()
    })]
}

fn empty_streams(random: &mut Random) -> Vec<Input> {
    let mut with_empty_at = |position| {
        Text::of(unique(random, 4, 1..=1), b"\n").compressed("bz2", |bytes| {
            let mut streams: Vec<_> = bytes.chunks(6).collect();
            streams.insert(position, b"");
            streams.into_iter().flat_map(|stream| encode(9, &[stream])).collect()
        })
    };
    vec![
        with_empty_at(0),
        with_empty_at(1),
        with_empty_at(2),
        Text::default().compressed("bz2", |bytes| encode(9, &[bytes])),
    ]
}

fn delimiter_edges(random: &mut Random) -> Vec<Input> {
    let delimiter = "<|>";
    let across = |inside| {
        let (before, after) = delimiter.split_at(inside);
        let whole = [format!("0<|>1{before}"), format!("{after}2<|>3<|>4<|>")];
        let broken = [format!("0<|>1{before}"), "2<|>3<|>4<|>".into()];
        [whole, broken].map(|blocks| in_blocks(&blocks.each_ref().map(String::as_bytes)))
    };
    let text = prefixed_text(random, delimiter.as_bytes());
    let scattered = text.compressed("bz2", |bytes| encode(1, &pieces(random, bytes, 4..=12)));
    (0..=delimiter.len())
        .flat_map(across)
        .chain([scattered])
        .map(|input| input.with_option(DELIMITER, delimiter))
        .collect()
}

/// A block lists the bytes that it uses in 16-bit maps, one for each group of 16 values. These
/// bytes make three neighbouring maps read as the block marker.
fn false_marker(_: &mut Random) -> Vec<Input> {
    let line: Vec<u8> = (0..48).filter(|bit| BLOCK_MAGIC >> (47 - bit) & 1 == 1).map(|bit| b'@' + bit).collect();
    let alone = Text::of([&line], b"\n").compressed("bz2", |bytes| encode(9, &[bytes]));
    vec![alone, in_blocks(&[b"0\n1\n", &[&line[..], b"\n"].concat(), b"2\n3\n"])]
}

fn full_blocks(random: &mut Random) -> Vec<Input> {
    let full = |level: u32| {
        // Few words, so that it decodes quickly; no runs, so that a block holds its nominal size.
        let words: Vec<_> = (0..16).map(|_| random.string(b"abcdefghijklmnop", 60..=200)).collect();
        let mut text = Text::default();
        while text.bytes.len() < level as usize * 100_000 + 3000 {
            text.push(&[text.records.len().to_string().as_bytes(), &words[random.within(0..=15)]].concat(), b"\n");
        }
        text.compressed("bz2", |bytes| encode(level, &[bytes]))
    };
    (1..=9).map(full).collect()
}

/// The seed at which Hadoop's `TestTextInputFormat.testSplitableCodecs` failed. Every other seed gives this
/// case the same input, so a run over many seeds skips this one: ask for it as `hadoop-13270@1313094493`.
const HISTORICAL_SEED: u64 = 1_313_094_493;

fn hadoop_13270(random: &mut Random) -> Vec<Input> {
    let draws =
        if random.seed() == HISTORICAL_SEED { hadoop_test_draws(HISTORICAL_SEED) } else { vec![(471_507, vec![218])] };
    let numbered = |(lines, split_counts): (u64, Vec<u64>)| {
        let mut text = Cursor::new(Vec::new());
        (0..lines).try_for_each(|line| writeln!(text, "{line}")).expect("a Vec accepts any write");
        let input = in_level_9(text.get_ref());
        let length = input.bytes();
        input.with_plans(split_counts.into_iter().map(|count| Plan::Size((length / count).max(1))))
    };
    draws.into_iter().map(numbered).collect()
}

fn in_level_9(bytes: &[u8]) -> Input {
    Input::new(Format::Lines, "input.txt.bz2", encode(9, &[bytes]))
}

/// The line counts that Hadoop's test draws from `seed`, each with its three split counts.
fn hadoop_test_draws(seed: u64) -> Vec<(u64, Vec<u64>)> {
    const MAX_LINES: u64 = 500_000;
    let mut random = JavaRandom::new(seed);
    let (mut draws, mut lines) = (Vec::new(), MAX_LINES / 2);
    while lines < MAX_LINES {
        draws.push((lines, (0..3).map(|_| random.below(MAX_LINES / 2000) + 1).collect()));
        lines += random.below(MAX_LINES / 4) + 1;
    }
    draws
}
