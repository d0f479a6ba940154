//! JSON Lines: one object on each line.

use super::large::Jsonl;
use super::style::{FALSE_LINE_FEEDS, Line, Style, compressed, other, word};
use crate::cases::{Corpus, Generator, production};
use crate::{Format, Random};

pub const CORPUS: Corpus = Corpus {
    name: "jsonl",
    about: "a JSON object on each line",
    generators: &[
        Generator::seeded("plain", "LF, CRLF and no last terminator", |random| {
            PLAIN.endings().map(|style| style.write(&objects(random, 4, ""))).into()
        }),
        Generator::seeded("one-line", "a single object, with a terminator and without", |random| {
            PLAIN.endings().map(|style| style.write(&objects(random, 1, "0123456789"))).into()
        }),
        Generator::seeded("blank-lines", "blank lines first, last and in runs", |random| {
            let mut lines = objects(random, 3, "");
            [3, 1, 1, 0].into_iter().for_each(|at| lines.insert(at, other("")));
            PLAIN.endings()[..2].iter().map(|style| style.write(&lines)).collect()
        }),
        Generator::seeded("lookalikes", "strings that hold escaped newlines and what look like objects", |random| {
            vec![PLAIN.write(&objects(random, 3, r#"}\n{\"v\":1}\\"#))]
        }),
        Generator::seeded("bom", "a byte order mark first", |random| {
            vec![Style { bom: true, ..PLAIN }.write(&objects(random, 3, "é"))]
        }),
        Generator::seeded("utf-16", "both byte orders, with a byte order mark and without", |random| {
            PLAIN.utf16().map(|style| style.write(&objects(random, 3, "é"))).into()
        }),
        Generator::seeded("utf-16-false-lf", "characters whose bytes spell LF out of step", |random| {
            PLAIN.utf16()[2..].iter().map(|style| style.write(&objects(random, 2, FALSE_LINE_FEEDS))).collect()
        }),
        Generator::seeded("compressed", "gzip and bzip2", |random| {
            let input = PLAIN.write(&objects(random, 5, ""));
            compressed(random, input)
        })
        .with_codecs(),
        Generator::crossed(|random| super::menus::JSONL.inputs(random)),
        production::small_buffers::<Jsonl>(),
        production::round_batches::<Jsonl>(),
        production::round_ranges::<Jsonl>(),
        production::round_files::<Jsonl>(),
        production::round_records::<Jsonl>(),
        production::round_buffers::<Jsonl>(),
        production::large_buffers::<Jsonl>(),
    ],
};

const PLAIN: Style = Style::plain(Format::Jsonl);

/// Objects of one string, which ends in `tail`.
fn objects(random: &mut Random, count: usize, tail: &str) -> Vec<Line> {
    (0..count).map(|index| Line::Row(format!(r#"{{"v":"{index}{}{tail}"}}"#, word(random)))).collect()
}
