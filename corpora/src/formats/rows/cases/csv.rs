//! CSV of two columns, crossed with the options that readers have for it.

use super::large::Csv;
use super::style::{FALSE_LINE_FEEDS, Line, Style, compressed, other, word};
use crate::cases::{Corpus, Generator, production};
use crate::options::{CSV_COMMENT, CSV_HEADER, CSV_MULTILINE, CSV_SKIP};
use crate::{Format, Input, Random};

pub const CORPUS: Corpus = Corpus {
    name: "csv",
    about: "CSV with headers, preambles, comments and quotes",
    generators: &[
        Generator::seeded("plain", "rows alone, with LF, CRLF and no last terminator", |random| {
            PLAIN.endings().map(|style| style.write(&rows(random, 5, "{}"))).into()
        }),
        Generator::seeded("header", "a header, with rows and without, and after a byte order mark", header),
        Generator::seeded("header-lookalikes", "rows that equal or resemble the header", header_lookalikes),
        Generator::seeded("blank-lines", "blank lines first, last and in runs", |random| scattered(random, "")),
        Generator::seeded("comments", "comments before the header, between rows and last", comments),
        Generator::seeded("preamble", "lines to skip, some of which look like rows", preamble),
        Generator::seeded("quotes", "quoted commas and doubled quotes", |random| {
            both_ways(PLAIN, &[rows(random, 2, "\"{},x\""), rows(random, 2, "\"{}\"\"x\"")].concat())
        }),
        Generator::seeded("quoted-newlines", "fields of several lines, some of which look like rows", quoted_newlines),
        Generator::seeded("utf-16", "both byte orders, with a byte order mark and without", |random| {
            PLAIN.utf16().map(|style| headed(style, &rows(random, 3, "é{}"))).into()
        }),
        Generator::seeded("utf-16-false-lf", "characters whose bytes spell LF out of step", |random| {
            PLAIN.utf16()[2..].iter().map(|style| style.write(&rows(random, 3, FALSE_LINE_FEEDS))).collect()
        }),
        Generator::seeded("compressed", "a header in gzip and in bzip2", |random| {
            let input = headed(PLAIN, &rows(random, 6, "{}"));
            compressed(random, input)
        })
        .with_codecs(),
        Generator::crossed(|random| super::menus::CSV.inputs(random)),
        production::small_buffers::<Csv>(),
        production::round_batches::<Csv>(),
        production::round_ranges::<Csv>(),
        production::round_files::<Csv>(),
        production::round_records::<Csv>(),
        production::round_buffers::<Csv>(),
        production::large_buffers::<Csv>(),
        super::large::OPTIONS_AT_EDGES,
    ],
};

const PLAIN: Style = Style::plain(Format::Csv);
const HEADER: &str = "id,name";

/// Numbered rows whose second field is `shape`, with a word for its `{}`.
fn rows(random: &mut Random, count: usize, shape: &str) -> Vec<Line> {
    (0..count).map(|index| Line::Row(format!("{index},{}", shape.replace("{}", &word(random))))).collect()
}

fn headed(style: Style, lines: &[Line]) -> Input {
    style.write(&[&[other(HEADER)], lines].concat()).with_option(CSV_HEADER, true)
}

/// Without a header, and with one.
fn both_ways(style: Style, lines: &[Line]) -> Vec<Input> {
    vec![style.write(lines), headed(style, lines)]
}

fn header(random: &mut Random) -> Vec<Input> {
    let styles = PLAIN.endings().into_iter().chain([Style { bom: true, ..PLAIN }]);
    styles.map(|style| headed(style, &rows(random, 4, "{}"))).chain([headed(PLAIN, &[])]).collect()
}

fn header_lookalikes(random: &mut Random) -> Vec<Input> {
    let mut lines = rows(random, 3, "{}");
    for (at, row) in [(0, HEADER), (2, "id,names"), (4, HEADER)] {
        lines.insert(at, Line::Row(row.into()));
    }
    both_ways(PLAIN, &lines)
}

/// Rows with `ignored` among them: without a header, after one, and before one too.
fn scattered(random: &mut Random, ignored: &str) -> Vec<Input> {
    let mut lines = rows(random, 4, "#{}");
    [4, 2, 2, 0].into_iter().for_each(|at| lines.insert(at, other(ignored)));
    let late_header = [&[other(ignored), other(ignored), other(HEADER)], &lines[1..]].concat();
    [both_ways(PLAIN, &lines), vec![PLAIN.write(&late_header).with_option(CSV_HEADER, true)]].concat()
}

fn comments(random: &mut Random) -> Vec<Input> {
    scattered(random, "#9,\"z").into_iter().map(|input| input.with_option(CSV_COMMENT, "#")).collect()
}

fn preamble(random: &mut Random) -> Vec<Input> {
    let (preamble, body) = ([other("report"), other(""), other("9,z")], rows(random, 4, "{}"));
    let commented = [other("#c"), other(HEADER), body[0].clone(), other("#d"), body[1].clone()];
    let after = |lines: &[Line]| PLAIN.write(&[&preamble, lines].concat()).with_option(CSV_SKIP, preamble.len());
    vec![
        after(&body),
        after(&[&[other(HEADER)], &body[..]].concat()).with_option(CSV_HEADER, true),
        after(&commented).with_option(CSV_HEADER, true).with_option(CSV_COMMENT, "#"),
    ]
}

fn quoted_newlines(random: &mut Random) -> Vec<Input> {
    // The first row has one, so that a reader which cannot take them refuses cleanly.
    let shapes = ["\"{}\nx\"", "{}", "\"{}\n7,a\n8,b\n9,c\"", "\"\n\n\"\"{}\n\"", "{}"];
    let lines: Vec<_> = shapes.iter().flat_map(|shape| rows(random, 1, shape)).collect();
    both_ways(PLAIN, &lines).into_iter().map(|input| input.with_option(CSV_MULTILINE, true)).collect()
}
