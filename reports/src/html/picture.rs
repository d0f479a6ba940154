//! One witness as a picture that reads from the top: the records, the bytes that hold them, the
//! ranges that those are cut into, and what each range returns.

use super::scale::{Scale, funnel, placed};
use super::{cards, tracks};
use maud::{Markup, html};
use splitcheck_oracles::text::{counted, grouped, printable};
use splitcheck_oracles::{LandmarkKind, Mark, Range, Witness};
use std::collections::BTreeSet;

pub fn draw(witness: &Witness) -> Markup {
    let file = Scale(Range::new(0, witness.input_bytes));
    let view = view(witness, file);
    let excerpt = witness.excerpt.as_ref().map(|bytes| Range::new(bytes.start, bytes.start + bytes.bytes.len() as u64));
    let close_up = excerpt.filter(|bytes| !bytes.is_empty() && !tracks::shows_bytes(view)).map(Scale);
    html! {
        figure {
            figcaption {
                @if !witness.record.is_empty() { strong { (printable(&witness.record)) "." } " " }
                @if let Some(place) = &witness.cut_place { "The cut at " (printable(place)) "." }
            }
            div .scroll { div .picture {
                @if view.0.len() < file.0.len() {
                    (step("The whole file", &counted(file.0.len(), "byte"), overview(witness, file, view)))
                    (step("", "", funnel([(file.span(view.0), (0.0, 100.0), "lens")])))
                }
                (strip(witness, view, false))
                @if !witness.reads.is_empty() {
                    (step("", "", cards::funnels(witness, view)))
                    (step("Returned", "by each range alone", cards::cards(witness)))
                }
            } }
            @if let Some(close_up) = close_up {
                h4 { @if witness.cut.is_some() { "Close up: the bytes round the cut" } @else { "Close up" } }
                div .scroll { div .picture { (strip(witness, close_up, true)) } }
            }
            (legend(witness))
        }
    }
}

/// The whole file, unless the reads shown are a small part of one too big to draw byte by byte.
fn view(witness: &Witness, file: Scale) -> Scale {
    let ranges = || witness.reads.iter().filter_map(|read| read.range);
    let (Some(start), Some(end)) = (ranges().map(|range| range.start).min(), ranges().map(|range| range.end).max())
    else {
        return file;
    };
    let length = end.saturating_sub(start);
    if tracks::shows_bytes(file) || length > file.0.len() / 2 || end > file.0.end {
        return file;
    }
    let margin = (length / 25).max(8);
    Scale(Range::new(start.saturating_sub(margin), end.saturating_add(margin).min(file.0.end)))
}

fn strip(witness: &Witness, view: Scale, is_close_up: bool) -> Markup {
    let file = Scale(Range::new(0, witness.input_bytes));
    let bytes = counted(view.0.len(), "byte") + if view == file { "" } else { " in view" };
    // A witness can name a size that reaches its fault, and yet show a plan with fewer cuts.
    let ranges = || witness.reads.iter().filter_map(|read| read.range);
    let is_plan = |size: &u64| ranges().all(|range| range.len() == *size || range.end == witness.input_bytes);
    let plan = match witness.split_size.filter(is_plan) {
        Some(size) => format!("{} at split size {size}", grouped(witness.total_reads)),
        None => format!("{} in this plan", grouped(witness.total_reads)),
    };
    let has_ranges = ranges().next().is_some();
    html! {
        @if witness.expected.iter().any(|stretch| stretch.bytes.map_or(!is_close_up, |bytes| view.shows(bytes))) { (step("Records", "each is due exactly once", tracks::records(witness, view))) }
        @if has_ranges || witness.excerpt.is_some() { (step("File", &bytes, tracks::bytes(witness, view))) }
        @if has_ranges { (step("Ranges", &plan, tracks::ranges(witness, view))) }
    }
}

fn step(name: &str, remark: &str, track: Markup) -> Markup {
    html! { div .step { @if !name.is_empty() { b { (name) } (remark) } } div { (track) } }
}

/// The file as a thin bar: its landmarks, the records that went wrong, and the part in view.
fn overview(witness: &Witness, file: Scale, view: Scale) -> Markup {
    let wrong = witness.expected.iter().filter(|stretch| stretch.mark != Mark::Right);
    html! {
        div .axis { span style="left:0" { "0" } span style="right:0" { (file.0.end) } }
        div .track.overview {
            @for stretch in wrong {
                @if let Some(bytes) = stretch.bytes {
                    i class=(cards::class(stretch.mark)) style=(placed(file.span(bytes))) {}
                }
            }
            @for landmark in &witness.landmarks { i class=(tracks::class(landmark.kind)) style=(placed(file.span(landmark.bytes))) {} }
            i .lens style=(placed(file.span(view.0))) {}
        }
    }
}

fn legend(witness: &Witness) -> Markup {
    let kinds: BTreeSet<_> = witness.landmarks.iter().map(|landmark| landmark.kind).collect();
    html! {
        ul .legend {
            @for kind in kinds { li { i class=(tracks::class(kind)) {} b { (kind) } " " (meaning(kind)) } }
            li { b { "[a,b)" } " is bytes a to b−1" }
        }
    }
}

fn meaning(kind: LandmarkKind) -> &'static str {
    match kind {
        LandmarkKind::Delimiter => "ends a record",
        LandmarkKind::Prefix => "starts like a delimiter, but is data",
        LandmarkKind::Marker => "starts a compressed block, which exactly one range must claim",
        LandmarkKind::Sync => "starts a run of records, which exactly one range must claim",
        LandmarkKind::Header => "comes before the records",
        LandmarkKind::Trailer => "ends a stream",
        LandmarkKind::Member => "starts a gzip member",
        LandmarkKind::Record => "starts here, unannounced",
        LandmarkKind::RowGroup => "starts or ends here, and exactly one range must claim it",
        LandmarkKind::Midpoint => "is the middle of a row group, by which many readers claim it",
        LandmarkKind::Footer => "says where the row groups lie",
        LandmarkKind::Tag => "starts or ends an element that is a record",
    }
}
