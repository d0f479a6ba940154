//! Lines with the default terminators.

use crate::cases::production::{self, LineStyle};
use crate::cases::records::{Text, across_buffer_edges, every_string, unique};
use crate::cases::{Corpus, Generator};
use crate::formats::lines::BOM;
use crate::{Content, File, Format, Input, Random};
use splitcheck_oracles::Plan;

pub const CORPUS: Corpus = Corpus {
    name: "text",
    about: "lines that end in LF, CR or CRLF",
    generators: &[
        Generator::seeded("lf", "LF, with and without a last terminator", |random| ended_by(random, b"\n")),
        Generator::seeded("crlf", "CRLF, likewise", |random| ended_by(random, b"\r\n")),
        Generator::seeded("cr", "a lone CR, likewise", |random| ended_by(random, b"\r")),
        Generator::seeded("cr-cr-lf", "CR CR LF, which is two terminators", cr_cr_lf),
        Generator::seeded("mixed", "all terminators in one file", mixed),
        Generator::fixed("empty-file", "no bytes at all", |_| vec![Text::default().plain()]),
        Generator::seeded("empty-records", "empty records first, last and in runs", empty_records),
        Generator::seeded("equal-records", "records that only counting tells apart", equal_records),
        Generator::seeded("bom", "a byte order mark first, later and alone", bom),
        Generator::seeded("multi-byte", "UTF-8 of two to four bytes a character", multi_byte),
        Generator::seeded("invalid-utf8", "bytes that are not UTF-8, NUL among them", invalid_utf8),
        Generator::seeded("long-records", "a record of many ranges first, in the middle and last", long_records),
        Generator::fixed("short-strings", "every string of up to 5 bytes over x, CR and LF", short_strings),
        Generator::fixed("hundred-records", "the numbers 0 to 99, for dynamic splits", |_| {
            vec![Text::of((0..100).map(|number| number.to_string()), b"\n").plain()]
        }),
        Generator::seeded("many-records", "some KB of unique records, with tabs", many_records),
        Generator::seeded("several-files", "files that are empty, alike, marked or unterminated", several_files),
        Generator::seeded("buffer-edges", "CRLF slid across 1, 4, 8 and 64 KiB", |random| {
            across_buffer_edges(random, b"\r\n")
        }),
        Generator::seeded("huge-records", "a record longer than three 64 KiB buffers", huge_records),
        Generator::fixed("round-counts", "ranges of 100, 1,000 or 2^k records, where batches fill", round_counts),
        Generator::seeded("large-file", "400 KB, which even a splitter with a minimum size cuts", |random| {
            vec![Text::of(unique(random, 200, 1900..=2100), b"\n").plain()]
        }),
        Generator::seeded("far-offsets", "records round offsets 2^31 and 2^32 of a sparse file", far_offsets),
        Generator::crossed(|random| super::menus::TEXT.inputs(random)),
        production::small_buffers::<Plain>(),
        production::round_batches::<Plain>(),
        production::round_ranges::<Plain>(),
        production::round_files::<Plain>(),
        production::round_records::<Plain>(),
        production::round_buffers::<Plain>(),
        production::large_buffers::<Plain>(),
        Generator::large(
            "small-buffers-cr",
            "a lone CR and CR CR LF at the edge of any buffer of up to 64 KiB",
            |_| production::any_buffer::<Plain>("a\rb\r\r\n", 64 << 10),
        ),
        Generator::large("long-ranges", "ranges of over 2 and 4 GiB in a sparse file", long_ranges),
    ],
};

struct Plain;

impl LineStyle for Plain {
    const FRAME: (&str, &str) = ("", "\n");
    const TERMINATOR: &str = Self::FRAME.1;
    const DELICATE: &str = "x𝄞\r\n";
    const TEARS: &[usize] = &[3, 6, 7];

    fn input(bytes: Vec<u8>) -> Input {
        Input::new(Format::Lines, "input.txt", bytes)
    }
}

fn ended_by(random: &mut Random, terminator: &[u8]) -> Vec<Input> {
    let mut text = || Text::of(unique(random, 5, 0..=6), terminator);
    vec![text().plain(), text().unterminated(b"last").plain()]
}

fn cr_cr_lf(random: &mut Random) -> Vec<Input> {
    let mut text = Text::default();
    for record in unique(random, 5, 0..=4) {
        text.push(&record, b"\r");
        text.push(b"", b"\r\n");
    }
    vec![text.plain()]
}

fn mixed(random: &mut Random) -> Vec<Input> {
    let mut text = |count| {
        let mut text = Text::default();
        for record in unique(random, count, 0..=6) {
            text.push(&record, random.pick(&[&b"\n"[..], b"\r", b"\r\n"]));
        }
        text
    };
    vec![text(8).plain(), text(40).unterminated(b"last").plain()]
}

fn empty_records(random: &mut Random) -> Vec<Input> {
    let words = unique(random, 3, 0..=4);
    let records = [&[][..], &words[0], &[], &[], &[], &words[1], &[], &words[2], &[], &[]];
    [&b"\n"[..], b"\r\n"].map(|terminator| Text::of(records, terminator).plain()).into()
}

fn equal_records(random: &mut Random) -> Vec<Input> {
    let word = random.letters(1..=4);
    vec![Text::of([&word; 8], b"\n").plain()]
}

fn bom(random: &mut Random) -> Vec<Input> {
    let mut records = unique(random, 5, 0..=4);
    for later in [2, 3] {
        records[later].splice(..0, BOM.iter().copied());
    }
    let marked = |text: Text| Text { bytes: [BOM, &text.bytes].concat(), ..text }.plain();
    let empty_first = Text::of([&[][..], &records[1]], b"\n");
    vec![
        marked(Text::of(&records, b"\n")),
        Text::of(&records, b"\n").plain(),
        marked(empty_first),
        marked(Text::default()),
    ]
}

fn multi_byte(random: &mut Random) -> Vec<Input> {
    // Some libraries take the last two for line terminators, which a split reader must not.
    let characters = ["é", "ż", "日", "€", "𝄞", "a", "\u{85}", "\u{2028}"];
    let mut record =
        |index| (0..random.within(1..=3)).fold(format!("é{index}"), |record, _| record + random.pick(&characters));
    vec![Text::of((0..6).map(&mut record), b"\n").plain()]
}

fn invalid_utf8(random: &mut Random) -> Vec<Input> {
    // The first byte is already invalid, so that a reader which insists on UTF-8 refuses cleanly.
    let mut record = |index: u8| [vec![0xff, b'0' + index], random.string(b"\x00\x80\xc3\xe2\xf0a", 1..=5)].concat();
    vec![Text::of((0..6).map(&mut record), b"\n").plain()]
}

fn with_one_long(random: &mut Random, position: usize, length: usize) -> Text {
    let mut records = unique(random, 4, 0..=5);
    records[position].extend(random.letters(length..=length + length / 4));
    let last = records.pop().expect("there are four");
    Text::of(records, b"\n").unterminated(&last)
}

fn long_records(random: &mut Random) -> Vec<Input> {
    [0, 1, 3].map(|position| with_one_long(random, position, 100).plain()).into()
}

fn huge_records(random: &mut Random) -> Vec<Input> {
    [0, 1, 3].map(|position| with_one_long(random, position, 3 * 65536).plain()).into()
}

fn short_strings(_: &mut Random) -> Vec<Input> {
    every_string(b"x\r\n", 5).map(|bytes| Input::new(Format::Lines, "input.txt", bytes)).collect()
}

fn many_records(random: &mut Random) -> Vec<Input> {
    let mut records = unique(random, 120, 0..=8);
    for record in records.iter_mut().step_by(2) {
        record.extend(random.string(b"ab \t", 1..=12));
    }
    vec![Text::of(records, b"\n").plain()]
}

fn round_counts(_: &mut Random) -> Vec<Input> {
    const LINE_BYTES: u64 = 8;
    let input = Text::of((0..4200).map(|number| format!("{number:07}")), b"\n").plain();
    let (length, counts) = (input.bytes(), (4..=12).map(|power| 1 << power).chain([100, 1000]));
    // One of these cuts leaves exactly that many records on its left, by any rule of ownership.
    let cuts = counts.flat_map(|count| [count * LINE_BYTES - 1, count * LINE_BYTES]);
    let plans = cuts.map(|cut| if length / cut > 8 { Plan::Bounds(vec![0, cut, length]) } else { Plan::Size(cut) });
    vec![input.with_plans(plans)]
}

fn several_files(random: &mut Random) -> Vec<Input> {
    let (first, marked) = (unique(random, 4, 0..=5), Text::of(unique(random, 3, 1..=4), b"\r\n"));
    let texts = [
        Text::of(&first, b"\n").unterminated(b"last"),
        Text::default(),
        Text { bytes: [BOM, &marked.bytes].concat(), ..marked },
        Text::of(&first, b"\n"),
    ];
    let files = ('a'..).zip(&texts).map(|(name, text)| File::new(format!("{name}.txt"), &text.bytes[..])).collect();
    vec![Input::of_files(Format::Lines, files).with_written(texts.into_iter().flat_map(|text| text.records).collect())]
}

fn far_offsets(random: &mut Random) -> Vec<Input> {
    let sparse = |far: u64| {
        let island = [b"\n", &Text::of(unique(random, 10, 3..=6), b"\n").bytes[..]].concat();
        // The island at 2^30 shows whether a reader can seek that far at all.
        let offsets = [1 << 30, far].map(|middle| middle - island.len() as u64 / 2).into();
        let file = File { name: "input.txt".into(), content: Content::Sparse { island: island.into(), offsets } };
        Input::of_files(Format::Lines, vec![file])
    };
    [1 << 31, 1 << 32].map(sparse).into()
}

/// Only the first records of these ranges are waited for. The island outlasts what a pipe and a
/// reader's batch hold, so the reader is stopped before it comes to the hole.
fn long_ranges(_: &mut Random) -> Vec<Input> {
    const START: u64 = 66;
    let island =
        ["\n", &String::from_iter(('a'..='g').map(|letter| format!("{letter:x<63}\n"))).repeat(10_000)].concat();
    let content = Content::Sparse { island: island.as_bytes().into(), offsets: vec![START - 2, 5 << 30] };
    // In 32 bits the first length is negative, and the second is short.
    let plans = [1 << 31, 1 << 32].map(|length| Plan::Bounds(vec![START, START + length + 100]));
    vec![Input::of_files(Format::Lines, vec![File { name: "input.txt".into(), content }]).aimed_at(plans)]
}
