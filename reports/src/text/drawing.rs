//! The small drawing under a finding: the bytes round the cut, the landmark there, and the ranges.

use super::Style;
use crate::story;
use splitcheck_oracles::text::{counted, printable};
use splitcheck_oracles::{Excerpt, Range, Read, Witness, nearest};
use std::ops::Range as Span;

/// The columns that a line's label takes.
const MARGIN: usize = 10;
/// A byte takes two characters, and a third for the cut that may come before it.
const NARROWEST_CELL: usize = 3;
const WIDEST_CELL: usize = 7;
const MOST_BYTES: usize = 26;

/// The bytes in view, each in a cell of so many columns.
struct Window {
    bytes: Range,
    cell: usize,
}

impl Window {
    fn round(cut: u64, excerpt: &Excerpt, style: Style) -> Option<Self> {
        let room = style.width.saturating_sub(MARGIN + 1).min(MOST_BYTES * NARROWEST_CELL);
        let count = excerpt.bytes.len().min(room / NARROWEST_CELL);
        let cell = room.checked_div(count)?.min(WIDEST_CELL);
        let last_start = excerpt.start.checked_add(excerpt.bytes.len() as u64)? - count as u64;
        let start = cut.saturating_sub(count as u64 / 2).clamp(excerpt.start, last_start);
        Some(Self { bytes: Range::new(start, start + count as u64), cell })
    }

    /// The column of a cut at `offset`, or of the nearer edge.
    fn column(&self, offset: u64) -> usize {
        (offset.clamp(self.bytes.start, self.bytes.end) - self.bytes.start) as usize * self.cell
    }

    fn shows(&self, cut: u64) -> bool {
        (self.bytes.start..=self.bytes.end).contains(&cut)
    }

    /// The columns between the cuts at a range's ends.
    fn inside(&self, range: Range) -> Span<usize> {
        self.column(range.start) + 1..self.column(range.end)
    }

    fn blank(&self) -> Line {
        Line(vec![' '; self.column(self.bytes.end) + 1])
    }
}

#[derive(Clone)]
struct Line(Vec<char>);

impl Line {
    fn fill(&mut self, span: Span<usize>, with: char) {
        span.for_each(|column| self.0[column] = with);
    }

    /// Writes `text` in the middle of `span`, if it fits.
    fn centre(&mut self, span: Span<usize>, text: &str) -> bool {
        let Some(spare) = span.len().checked_sub(text.chars().count()) else { return false };
        text.chars().zip(span.start + spare / 2..).for_each(|(character, column)| self.0[column] = character);
        true
    }

    /// Writes `text` from `column`, if it touches nothing that is already there.
    fn place(&mut self, column: usize, text: &str) -> bool {
        let end = column + text.len();
        let near = self.0.iter().take(end + 1).skip(column.saturating_sub(1));
        end <= self.0.len() && near.copied().all(|character| character == ' ') && self.centre(column..end, text)
    }
}

/// Nothing if the witness has no bytes to show, or the terminal no room.
pub(super) fn draw(witness: &Witness, style: Style) -> String {
    let Some(excerpt) = &witness.excerpt else { return String::new() };
    let focus = witness.cut.unwrap_or(excerpt.start + excerpt.bytes.len() as u64 / 2);
    let Some(window) = Window::round(focus, excerpt, style) else { return String::new() };
    let reads = || witness.reads.iter().filter_map(|read| Some((read.range?, read)));
    let ends = reads().flat_map(|(range, _)| [range.start, range.end]);
    let cuts: Vec<_> = witness.cut.into_iter().chain(ends).filter(|cut| window.shows(*cut)).collect();

    let (mut offsets, mut barred) = (window.blank(), window.blank());
    for cut in cuts.iter().chain([&window.bytes.start]) {
        let number = cut.to_string();
        offsets.place(window.column(*cut).min(offsets.0.len().saturating_sub(number.len())), &number);
    }
    cuts.iter().for_each(|cut| barred.0[window.column(*cut)] = '|');

    let (mut bytes, mut ranges, mut returns) = (barred.clone(), barred.clone(), barred.clone());
    for (offset, glyph) in (excerpt.start..).zip(story::glyphs(&excerpt.bytes)) {
        bytes.centre(window.inside(Range::new(offset, offset + 1)), &glyph);
    }
    for (range, read) in reads() {
        ranges.fill(window.inside(range), '-');
        ranges.centre(window.inside(range), &range.to_string());
        for caption in captions(read) {
            if returns.centre(window.inside(range), &caption) {
                break;
            }
        }
    }
    let landmark = landmark(witness, &window, style);
    let lines = [("offset", offsets), ("bytes", bytes), ("", landmark), ("ranges", ranges), ("return", returns)];
    let drawn = lines.iter().filter(|(_, line)| line.0.iter().any(|character| !" |".contains(*character)));
    drawn.map(|(label, line)| format!("  {label:8}{}\n", String::from_iter(&line.0).trim_end())).collect()
}

/// Carets under the landmark nearest the cut, with its name beside them.
fn landmark(witness: &Witness, window: &Window, style: Style) -> Line {
    let mut line = window.blank();
    let Some(landmark) = witness.cut.and_then(|cut| nearest(&witness.landmarks, cut)) else { return line };
    let mut span = window.inside(landmark.bytes);
    if landmark.bytes.is_empty() && window.shows(landmark.bytes.start) {
        span = span.end..span.end + 1;
    }
    if !span.is_empty() {
        line.fill(span.clone(), '^');
        let name = witness.landmark_name.split_once(' ').map_or(landmark.kind.to_string(), |(_, name)| printable(name));
        if !line.place(span.end + 1, &name) && !line.place(span.start.saturating_sub(name.len() + 1), &name) {
            line.0.truncate(span.end);
            line.0.extend(format!(" {name}").chars().take(style.width.saturating_sub(MARGIN + span.end)));
        }
    }
    line
}

/// Ways to say what a read gave, from the fullest to the shortest.
fn captions(read: &Read) -> [String; 3] {
    let texts: Vec<_> = read.records.iter().map(|stretch| printable(&stretch.text)).collect();
    let complete = read.records.iter().map(|stretch| stretch.count).sum::<u64>() == read.count;
    match &read.failure {
        Some(failure) => [story::returned(read), failure.anomaly.to_string(), "!".into()],
        None if read.count == 0 => ["nothing".into(), "none".into(), "-".into()],
        None if complete => [texts.join(" "), counted(read.count, "record"), format!("x{}", read.count)],
        None => [story::returned(read), counted(read.count, "record"), format!("x{}", read.count)],
    }
}
