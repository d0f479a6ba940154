//! Records that end at a custom delimiter, and lines with a maximum length.

use crate::cases::production::{self, LineStyle};
use crate::cases::records::{Text, across_buffer_edges, every_string, unique};
use crate::cases::{Corpus, Generator};
use crate::options::{DELIMITER, MAX_LINE_LENGTH};
use crate::{Format, Input, Random};
use memchr::memmem;

pub const CORPUS: Corpus = Corpus {
    name: "delimited",
    about: "records that end at a custom delimiter",
    generators: &[
        Generator::seeded("one-byte", "one byte, with CR and LF as data", |random| with_prefixes(random, &["|"])),
        Generator::seeded("multi-byte", "several bytes, with their prefixes in the data", |random| {
            with_prefixes(random, &["+-", "</r>", "\r\n", "é"])
        }),
        Generator::seeded("repeated-prefix", "delimiters such as aab, whose first byte recurs", |random| {
            with_prefixes(random, &["aab", "||\n", "abac"])
        }),
        Generator::seeded("self-overlapping", "delimiters such as LF LF, which a reader may refuse", self_overlapping),
        Generator::fixed("short-strings", "every short string over a delimiter's bytes and x", short_strings),
        Generator::seeded("max-length", "lines at and over a maximum length, which are skipped", max_length),
        Generator::seeded("buffer-edges", "a delimiter slid across 1, 4, 8 and 64 KiB", |random| {
            across_buffer_edges(random, b"<|>").into_iter().map(|input| input.with_option(DELIMITER, "<|>")).collect()
        }),
        Generator::crossed(|random| super::menus::DELIMITED.inputs(random)),
        production::small_buffers::<Tagged>(),
        production::round_batches::<Tagged>(),
        production::round_ranges::<Tagged>(),
        production::round_files::<Tagged>(),
        production::round_records::<Tagged>(),
        production::round_buffers::<Tagged>(),
        production::large_buffers::<Tagged>(),
        Generator::large(
            "false-delimiters",
            "a false start across a round offset, and then a buffer with none",
            |_| production::round_sizes().take_while(|size| *size <= 1 << 20).map(false_start_across).collect(),
        ),
    ],
};

struct Tagged;

impl LineStyle for Tagged {
    const FRAME: (&str, &str) = ("", "<END>");
    const TERMINATOR: &str = Self::FRAME.1;
    const DELICATE: &str = "é<E<END>";
    const TEARS: &[usize] = &[1, 4, 6];

    fn input(bytes: Vec<u8>) -> Input {
        Input::new(Format::Lines, "input.txt", bytes).with_option(DELIMITER, Self::FRAME.1)
    }
}

fn false_start_across(edge: usize) -> Input {
    let first = "first<END>";
    let text = [first, &"x".repeat(edge - first.len() - 2), "<EN", &"y".repeat(edge + 15), "<END>last<END>"].concat();
    let plan = production::cut_at(&text, &[3]);
    Tagged::input(text.into_bytes()).aimed_at([plan])
}

/// Records with each proper prefix of the delimiter in their middle, at their end and at their start.
pub(super) fn prefixed_text(random: &mut Random, delimiter: &[u8]) -> Text {
    let mut text = Text::default();
    for prefix in (0..delimiter.len()).map(|length| &delimiter[..length]) {
        let mut digits = || random.string(b"0123456789", 1..=3);
        let plain = [digits(), b"\n".to_vec(), digits(), b"\r".to_vec(), digits()].concat();
        let shapes =
            [[&digits(), prefix, &digits()].concat(), [&digits(), prefix].concat(), [prefix, &digits()].concat()];
        for record in if prefix.is_empty() { vec![plain, Vec::new(), digits()] } else { shapes.into() } {
            // A record must not complete a delimiter early, or it would not be the one written.
            if memmem::find(&[&record, delimiter].concat(), delimiter) == Some(record.len()) {
                text.push(&record, delimiter);
            }
        }
    }
    text
}

fn with_prefixes(random: &mut Random, delimiters: &[&str]) -> Vec<Input> {
    let mut both_endings = |delimiter: &str| {
        let mut text = || prefixed_text(random, delimiter.as_bytes());
        let torn = [b"9", &delimiter.as_bytes()[..delimiter.len() - 1]].concat();
        [text(), text().unterminated(&torn)].map(|text| text.plain().with_option(DELIMITER, delimiter))
    };
    delimiters.iter().flat_map(|delimiter| both_endings(delimiter)).collect()
}

fn self_overlapping(random: &mut Random) -> Vec<Input> {
    let mut overlapped = |(delimiter, overhang): (&str, &str)| {
        // A record that starts with the overhang forms a second, false delimiter with the one before.
        let mut records = unique(random, 4, 0..=0);
        records[1].splice(..0, overhang.bytes());
        records.insert(3, Vec::new());
        Text::of(records, delimiter.as_bytes()).unterminated(b"9").plain().with_option(DELIMITER, delimiter)
    };
    [("\n\n", "\n"), ("aba", "ba"), ("---", "-")].map(&mut overlapped).into()
}

fn short_strings(_: &mut Random) -> Vec<Input> {
    let enumerate = |(delimiter, alphabet, longest): (&'static str, &'static [u8], u32)| {
        every_string(alphabet, longest)
            .map(move |bytes| Input::new(Format::Lines, "input.txt", bytes).with_option(DELIMITER, delimiter))
    };
    [("ab", &b"abx"[..], 5), ("aab", b"abx", 5), ("aa", b"ax", 6)].into_iter().flat_map(enumerate).collect()
}

fn max_length(random: &mut Random) -> Vec<Input> {
    let mut limited = |terminator: &[u8]| {
        let limit = random.within(5..=7);
        let longest_kept = limit - terminator.len() - 1;
        let lengths = [1, 2 * limit, 1, longest_kept, longest_kept + 1, 2, 3 * limit, 1];
        let mut text = Text::of(lengths.map(|length| random.letters(length..=length)), terminator);
        text.records.retain(|record| record.value.len() <= longest_kept);
        text.plain().with_option(MAX_LINE_LENGTH, limit)
    };
    vec![limited(b"\n"), limited(b"\r\n")]
}
