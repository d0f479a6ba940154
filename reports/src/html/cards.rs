//! What each range returned. A range can be too narrow to write in, so each has a card of its own
//! below it, and a band joins the two.

use super::scale::{Scale, funnel};
use crate::story;
use maud::{Markup, html};
use splitcheck_oracles::text::{counted, printable};
use splitcheck_oracles::{Mark, Range, Read, Stretch, Witness};

/// With more reads than this, neighbours share a card, unless they are at the cut or the first to go wrong.
const MOST_CARDS: usize = 6;

pub fn class(mark: Mark) -> &'static str {
    match mark {
        Mark::Right => "right",
        Mark::Lost => "lost",
        Mark::Repeated => "repeated",
        Mark::Foreign | Mark::Moved => "foreign",
    }
}

/// Tells the marks apart without colour.
pub fn sign(mark: Mark) -> &'static str {
    match mark {
        Mark::Right => "",
        Mark::Lost => "✗",
        Mark::Repeated => "+",
        Mark::Foreign => "≠",
        Mark::Moved => "⇄",
    }
}

/// The class of whatever is wrong with a read, if anything is.
pub fn tone(read: &Read) -> &'static str {
    match read.records.iter().find(|stretch| stretch.mark != Mark::Right) {
        _ if read.failure.is_some() => "tone-lost",
        Some(Stretch { mark: Mark::Repeated, .. }) => "tone-repeated",
        Some(_) => "tone-foreign",
        None => "",
    }
}

pub fn chip(stretch: &Stretch) -> Markup {
    html! {
        span class={ "chip " (class(stretch.mark)) } {
            code { (printable(&stretch.text)) }
            @if stretch.count > 1 { small { (counted(stretch.count, "record")) } }
            @if let Some(fate) = story::fate(stretch.mark) { small { b { (sign(stretch.mark)) " " (fate) } } }
        }
    }
}

/// The reads on each card, and its share of the width.
fn groups(witness: &Witness) -> Vec<(&[Read], f64)> {
    let at_cut = |read: &Read| read.range.zip(witness.cut).is_some_and(|(r, cut)| r.start == cut || r.end == cut);
    let first_wrong: Vec<_> = witness.reads.iter().filter(|read| !tone(read).is_empty()).take(2).collect();
    let crowded = witness.reads.len() > MOST_CARDS;
    let matters = |read: &Read| !crowded || at_cut(read) || first_wrong.contains(&read);
    let weight = |reads: &[Read]| match reads {
        [read] if read.failure.is_some() => 5.0,
        [read] if matters(read) => 3.0,
        _ => 2.0,
    };
    let groups = witness.reads.chunk_by(|left, right| !matters(left) && !matters(right));
    let total: f64 = groups.clone().map(weight).sum();
    groups.map(|reads| (reads, 100.0 * weight(reads) / total)).collect()
}

fn extent(reads: &[Read]) -> Option<Range> {
    Some(Range::new(reads.first()?.range?.start, reads.last()?.range?.end))
}

fn tone_of_card(reads: &[Read]) -> &'static str {
    if let [read] = reads { tone(read) } else { "" }
}

pub fn funnels(witness: &Witness, view: Scale) -> Markup {
    /// Half of the gap between cards, in percent, as `picture.css` has it.
    const INSET: f64 = 0.4;
    let mut edge = 0.0;
    funnel(groups(witness).into_iter().filter_map(|(reads, width)| {
        edge += width;
        Some((view.span(extent(reads)?), (edge - width + INSET, edge - INSET), tone_of_card(reads)))
    }))
}

pub fn cards(witness: &Witness) -> Markup {
    let unseen = witness.total_reads.saturating_sub(witness.reads.len() as u64);
    html! {
        div .cards {
            @for (reads, width) in groups(witness) {
                div style=(format!("width:{width:.2}%")) { div class={ "card " (tone_of_card(reads)) } { (card(reads)) } }
            }
        }
        @if unseen > 0 { p .unseen { "Not shown: " (counted(unseen, "more range")) "." } }
    }
}

fn card(reads: &[Read]) -> Markup {
    let [read] = reads else {
        let count: u64 = reads.iter().map(|read| read.count).sum();
        let wrong = reads.iter().filter(|read| !tone(read).is_empty()).count();
        return html! {
            h5 { (counted(reads.len() as u64, "range")) }
            p { @if count == 0 { "nothing" } @else { (counted(count, "record")) } }
            @if wrong > 0 { p { b { (counted(wrong as u64, "range")) " also wrong" } } }
        };
    };
    let unshown = read.count.saturating_sub(read.records.iter().map(|stretch| stretch.count).sum());
    html! {
        h5 { (printable(&read.label)) }
        @for stretch in &read.records { (chip(stretch)) }
        @if unshown > 0 { p { (counted(unshown, if read.records.is_empty() { "record" } else { "more record" })) } }
        @if let Some(failure) = &read.failure {
            span .chip.failure { small { b { "✗ " (failure.anomaly) } } code { (printable(&failure.in_words())) } }
        } @else if read.count == 0 {
            p { "nothing" }
        }
    }
}
