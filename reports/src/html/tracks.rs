//! The tracks of a picture that are drawn to the file's scale: records, bytes and ranges.

use super::cards;
use super::scale::{Scale, Span, fits, pinned, placed, width_of};
use crate::story;
use maud::{Markup, html};
use splitcheck_oracles::text::printable;
use splitcheck_oracles::{Landmark, LandmarkKind, Mark, Range, Stretch, Witness, nearest};

/// Whether each byte has room for two hex digits.
pub fn shows_bytes(view: Scale) -> bool {
    view.0.len() <= 72
}

pub fn class(kind: LandmarkKind) -> &'static str {
    match kind {
        LandmarkKind::Header | LandmarkKind::Trailer | LandmarkKind::Footer | LandmarkKind::Prefix => "frame",
        _ => "landmark",
    }
}

/// The expected records over the bytes that hold them, or in a row if that is not known.
pub fn records(witness: &Witness, view: Scale) -> Markup {
    if witness.expected.iter().any(|stretch| stretch.bytes.is_none()) {
        return html! { div .unplaced { @for stretch in &witness.expected { (cards::chip(stretch)) } } };
    }
    let boxes = boxes(&witness.expected, view);
    let wrong = boxes.iter().filter(|(stretch, _)| stretch.mark != Mark::Right);
    let cut = witness.cut.map_or(0.0, |cut| view.at(cut));
    let distance = |(from, to): Span| (from - cut).max(cut - to);
    let flagged = wrong.min_by(|(_, a), (_, b)| distance(*a).total_cmp(&distance(*b)));
    html! {
        @if let Some((stretch, (from, to))) = flagged {
            @let text = format!("{} {}", cards::sign(stretch.mark), story::stretches(&[(*stretch).clone()]));
            div .flags { span class=(cards::class(stretch.mark)) style=(pinned((from + to) / 2.0, &text)) { (text) } }
        }
        @for lane in lanes(&boxes) {
            div .track.records {
                @for (stretch, span) in lane {
                    @let text = printable(&stretch.text);
                    span class={ (cards::class(stretch.mark)) " " (view.open_ends(stretch.bytes.unwrap_or_default())) }
                        style=(placed(span)) title=(story::stretches(std::slice::from_ref(stretch))) {
                        @if fits(span, &text) || fits(span, "12345678") { (text) } @else if fits(span, "×2") { (cards::sign(stretch.mark)) }
                    }
                }
            }
        }
    }
}

/// Stretches that lie in the same compressed blocks share their width.
fn boxes(expected: &[Stretch], view: Scale) -> Vec<(&Stretch, Span)> {
    let mut boxes = Vec::new();
    for together in expected.chunk_by(|left, right| left.bytes == right.bytes) {
        let Some(bytes) = together[0].bytes.filter(|bytes| view.shows(*bytes)) else { continue };
        let (from, to) = view.span(bytes);
        let edge = |index: usize| from + (to - from) * index as f64 / together.len() as f64;
        boxes.extend(together.iter().enumerate().map(|(index, stretch)| (stretch, (edge(index), edge(index + 1)))));
    }
    boxes
}

/// Each item in the first lane where it overlaps no other.
fn lanes<T: Copy>(items: &[(T, Span)]) -> Vec<Vec<(T, Span)>> {
    /// Rounding can make neighbours seem to overlap by this much.
    const SLACK: f64 = 1e-6;
    let mut lanes: Vec<Vec<(T, Span)>> = Vec::new();
    for &(item, span) in items {
        match lanes.iter_mut().find(|lane| lane.iter().all(|(_, (_, end))| *end <= span.0 + SLACK)) {
            Some(lane) => lane.push((item, span)),
            None => lanes.push(vec![(item, span)]),
        }
    }
    lanes
}

/// The file's landmarks by name, over its bytes where they are known and fit.
pub fn bytes(witness: &Witness, view: Scale) -> Markup {
    let landmarks = || witness.landmarks.iter().filter(|landmark| view.shows(landmark.bytes));
    let excerpt = witness.excerpt.iter().filter(|_| shows_bytes(view));
    let glyphs = excerpt.flat_map(|excerpt| (excerpt.start..).zip(story::glyphs(&excerpt.bytes)));
    let glyphs = glyphs.filter(|(offset, _)| view.0.contains(*offset));
    html! {
        div .track.file .plain[!shows_bytes(view)] style=(format!("--bytes:{}", view.0.len().max(1))) {
            @for landmark in landmarks() {
                i class=(class(landmark.kind)) style=(placed(view.span(landmark.bytes))) title=(describe(landmark)) {}
            }
            @for (index, (at, name)) in names(witness, view).iter().enumerate() {
                @let tag = blamed(witness, view).filter(|_| index == 0).map(|landmark| class(landmark.kind));
                span class={ "name" @if let Some(tag) = tag { " blamed " (tag) } } style=(pinned(*at, name)) { (name) }
            }
            @for (offset, glyph) in glyphs { span .byte style=(placed(view.span(Range::new(offset, offset + 1)))) { (glyph) } }
            (cut_line(witness, view))
        }
    }
}

fn blamed(witness: &Witness, view: Scale) -> Option<&Landmark> {
    nearest(&witness.landmarks, witness.cut?).filter(|landmark| view.shows(landmark.bytes))
}

fn describe(landmark: &Landmark) -> String {
    let bit = if landmark.bit > 0 { format!(", from bit {}", landmark.bit) } else { String::new() };
    format!("{} {}{bit}", landmark.kind, landmark.bytes)
}

/// The landmark at the cut is always named; other landmarks and blocks, if they have room.
fn names(witness: &Witness, view: Scale) -> Vec<(f64, String)> {
    let blamed = blamed(witness, view).map(|landmark| (view.span(landmark.bytes), landmark.kind.to_string()));
    let landmarks = witness.landmarks.iter().map(|landmark| (landmark.bytes, landmark.kind.to_string()));
    let blocks = witness.landmarks.windows(2).filter(|pair| pair[0].kind == LandmarkKind::Marker);
    let blocks =
        blocks.map(|pair| (Range::new(pair[0].bytes.end, pair[1].bytes.start), "compressed block".to_string()));
    let roomy = landmarks.chain(blocks).map(|(bytes, name)| (view.span(bytes), name));
    let named = blamed.into_iter().chain(roomy.filter(|(span, name)| fits(*span, name)));
    spaced(named.map(|((from, to), name)| ((from + to) / 2.0, name)))
}

/// Leaves out each label that would touch an earlier one.
fn spaced(labels: impl Iterator<Item = (f64, String)>) -> Vec<(f64, String)> {
    let centre = |at: f64, text: &str| at.max(width_of(text) / 2.0).min(100.0 - width_of(text) / 2.0);
    let mut kept: Vec<(f64, String)> = Vec::new();
    for (at, text) in labels {
        let is_clear = |(other_at, other): &(f64, String)| {
            (centre(at, &text) - centre(*other_at, other)).abs() > (width_of(&text) + width_of(other)) / 2.0
        };
        if kept.iter().all(is_clear) {
            kept.push((at, text));
        }
    }
    kept
}

/// The offsets of the cuts, over the ranges between them.
pub fn ranges(witness: &Witness, view: Scale) -> Markup {
    let reads = witness.reads.iter().filter_map(|read| Some((read, read.range.filter(|range| view.shows(*range))?)));
    let ends = reads.clone().flat_map(|(_, range)| [range.start, range.end]).chain([view.0.start, view.0.end]);
    let cut = witness.cut.filter(|cut| view.holds(*cut)).map(|cut| (view.at(cut), format!(" cut at {cut} ")));
    let has_cut = cut.is_some();
    let offsets = ends.filter(|end| view.holds(*end)).map(|end| (view.at(end), format!(" {end} ")));
    let boxes: Vec<_> = reads.map(|(read, range)| ((read, range), view.span(range))).collect();
    html! {
        div .ranges {
            (cut_line(witness, view))
            div .axis {
                @for (index, (at, text)) in spaced(cut.into_iter().chain(offsets)).iter().enumerate() {
                    span .blamed[has_cut && index == 0] style=(pinned(*at, text)) { (text.trim()) }
                }
            }
            @for lane in lanes(&boxes) {
                div .track {
                    @for ((read, range), span) in lane {
                        span class={ "range " (cards::tone(read)) " " (view.open_ends(range)) } style=(placed(span)) title=(range) {
                            @if fits(span, &range.to_string()) { (range) }
                        }
                    }
                }
            }
        }
    }
}

fn cut_line(witness: &Witness, view: Scale) -> Markup {
    html! { @if let Some(cut) = witness.cut.filter(|cut| view.holds(*cut)) { i .cut style=(format!("left:{:.2}%", view.at(cut))) {} } }
}
