//! Fitting text to a terminal: wrapping, tables and colour.

use crate::story::{CONTENT, Fact};
use crate::summary::Table;
use anstyle::AnsiColor;
use splitcheck_oracles::Verdict;
use splitcheck_oracles::text::printable;
use tabled::builder::Builder;
use tabled::settings::object::{Columns, Rows};
use tabled::settings::{Alignment, Color, Padding};
use textwrap::core::display_width;

/// What the terminal can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// In columns. Only commands, files to paste, and names too long for a table's column, run past it.
    pub width: usize,
    pub colour: bool,
    /// Whether a report says which sweeps ran, and has every note.
    pub verbose: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self { width: 100, colour: false, verbose: false }
    }
}

pub(super) const PLAIN: anstyle::Style = anstyle::Style::new();
pub(super) const BOLD: anstyle::Style = PLAIN.bold();

/// Below this, wrapping would do more harm than running over.
const NARROWEST_TEXT: usize = 16;
const GUTTER: usize = 2;

impl Style {
    pub(super) fn paint(self, paint: anstyle::Style, text: &str) -> String {
        let line = text.trim_end_matches('\n');
        if self.colour { format!("{paint}{line}{paint:#}{}", &text[line.len()..]) } else { text.to_string() }
    }
}

pub(super) fn tone(verdict: Verdict) -> anstyle::Style {
    match verdict {
        Verdict::Pass => AnsiColor::Green.on_default(),
        Verdict::Fail => AnsiColor::Red.on_default().bold(),
        Verdict::Known | Verdict::Inconclusive => AnsiColor::Yellow.on_default(),
        Verdict::Unchecked | Verdict::Refused | Verdict::Unsplittable => PLAIN,
    }
}

/// Breaks at spaces alone, so that a path or a setting stays in one piece.
fn lines(text: &str, width: usize) -> Vec<std::borrow::Cow<'_, str>> {
    let options = textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options.break_words(false))
}

/// `text` wrapped beside `label`.
pub(super) fn hanging(label: &str, text: &str, style: Style) -> String {
    let indent = display_width(label);
    let lines = lines(text, style.width.saturating_sub(indent).max(NARROWEST_TEXT));
    format!("{label}{}\n", lines.join(&format!("\n{:indent$}", "")))
}

pub(super) fn wrapped(text: &str, style: Style) -> String {
    hanging("", text, style)
}

pub(super) fn labelled(facts: &[Fact], style: Style) -> String {
    let line = |(label, text): &Fact| match *label {
        CONTENT => format!("  {label:8}{text}\n"),
        _ => hanging(&format!("  {label:8}"), text, style),
    };
    facts.iter().map(line).collect()
}

/// `left` and `right` at the two ends of one line, or one under the other.
pub(super) fn title(left: &str, right: &str, paint: anstyle::Style, style: Style) -> String {
    match style.width.min(Style::default().width).saturating_sub(display_width(left) + display_width(right)) {
        _ if right.is_empty() => style.paint(paint, &wrapped(left, style)),
        gap @ GUTTER.. => format!("{}{:gap$}{right}\n", style.paint(paint, left), ""),
        _ => style.paint(paint, &wrapped(left, style)) + &hanging("  in      ", right, style),
    }
}

/// A table without rules. Columns of numbers are set to the right, and the widest columns wrap.
pub fn table(header: &[&str], rows: Vec<Vec<String>>, style: Style) -> String {
    let rows = rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    grid(Table { header: header.iter().map(|name| printable(name)).collect(), rows }, style)
}

pub(super) fn grid(table: Table, style: Style) -> String {
    let widths = widths(&table, style.width);
    let fill = |(cell, width): (&String, &usize)| lines(cell, *width).join("\n");
    let records = [&table.header].into_iter().chain(&table.rows).map(|row| row.iter().zip(&widths).map(fill));
    let mut grid = Builder::from_iter(records).build();
    grid.with(tabled::settings::Style::empty()).with(Padding::new(0, GUTTER, 0, 0));
    for column in (0..widths.len()).filter(|column| table.is_numeric(*column)) {
        grid.modify(Columns::one(column), Alignment::right());
    }
    if style.colour {
        let colour = |paint: anstyle::Style| Color::new(format!("{paint}"), format!("{paint:#}"));
        grid.modify(Rows::first(), colour(BOLD));
        for (line, row) in table.rows.iter().enumerate() {
            for verdict in [Verdict::Pass, Verdict::Known, Verdict::Inconclusive, Verdict::Fail] {
                for column in (0..row.len()).filter(|column| row[*column] == verdict.to_string()) {
                    grid.modify((line + 1, column), colour(tone(verdict)));
                }
            }
        }
    }
    grid.to_string().lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// Narrows the widest column until the table fits, but none below its longest word.
fn widths(table: &Table, room: usize) -> Vec<usize> {
    let measure = |measure: fn(&str) -> usize| -> Vec<usize> {
        let cells = |column| [&table.header].into_iter().chain(&table.rows).filter_map(move |row| row.get(column));
        let widest = |column: usize| cells(column).map(|cell: &String| measure(cell)).max().unwrap_or(0);
        (0..table.header.len()).map(widest).collect()
    };
    let least = measure(|cell| cell.split(' ').map(display_width).max().unwrap_or(0).max(NARROWEST_TEXT));
    let mut widths = measure(display_width);
    while widths.iter().map(|width| width + GUTTER).sum::<usize>() > room.saturating_add(GUTTER) {
        let Some(widest) = (0..widths.len()).filter(|at| widths[*at] > least[*at]).max_by_key(|at| widths[*at]) else {
            break;
        };
        widths[widest] -= 1;
    }
    widths
}
