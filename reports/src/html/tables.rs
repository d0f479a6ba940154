//! The matrix that leads to the findings, and the account of what was covered.

use super::{About, Entry, omitted};
use crate::story;
use crate::summary::{Summary, Table};
use maud::{Markup, html};
use splitcheck_oracles::text::{counted, grouped, printable};
use splitcheck_oracles::{Results, Row, Verdict};
use std::cmp::Reverse;
use std::collections::BTreeSet;

pub const MOST_LINES: usize = 300;
const MOST_LINKS: usize = 12;

/// A sign as well as a colour.
pub fn badge(verdict: Verdict) -> Markup {
    let sign = match verdict {
        Verdict::Pass => "✓",
        Verdict::Fail => "✗",
        Verdict::Known => "!",
        Verdict::Inconclusive => "?",
        Verdict::Unchecked | Verdict::Refused | Verdict::Unsplittable => "–",
    };
    html! { span class={ "badge " (verdict) } { (sign) " " (verdict) } }
}

pub(super) fn matrix(results: &Results, entries: &[Entry]) -> Markup {
    let summary = Summary::of(results);
    let places: Vec<_> = entries.iter().map(|entry| places(results, entry)).collect();
    let cell = |subject, corpus| {
        let linked = entries.iter().zip(&places).filter(|(_, places)| places.contains(&(subject, corpus)));
        let linked: Vec<_> = linked.map(|(entry, _)| entry).collect();
        html! {
            @if let Some(cell) = summary.cell(subject, corpus) {
                (badge(cell.verdict)) " "
                span .quiet title=(cell.covered()) { (counted(cell.counts.reads, "read")) }
            }
            @for entry in linked.iter().take(MOST_LINKS) { a href={ "#" (entry.id) } { (entry.name) } }
            @if linked.len() > MOST_LINKS { "and " (linked.len() - MOST_LINKS) " more" }
        }
    };
    let turned = summary.is_turned();
    let (down, across) = summary.axes();
    html! {
        @if !down.is_empty() {
            div .scroll { table .matrix {
                tr { td {} @for top in across { th scope="col" { (printable(top)) } } }
                @for side in down {
                    tr {
                        th scope="row" { (printable(side)) }
                        @for top in across { td { (if turned { cell(side, top) } else { cell(top, side) }) } }
                    }
                }
            } }
        }
    }
}

/// The subjects and corpora that an entry concerns.
fn places<'a>(results: &'a Results, entry: &Entry) -> BTreeSet<(&'a str, &'a str)> {
    let place = |row: &'a Row| (row.subject.as_str(), row.corpus.as_str());
    match entry.about {
        About::Finding(finding) => finding.rows.iter().filter_map(|row| results.results.get(*row)).map(place).collect(),
        About::Difference(each) => results.results.iter().filter(|row| row.case == each.case).map(place).collect(),
    }
}

pub fn coverage(results: &Results) -> Markup {
    let summary = Summary::of(results);
    let mut rows: Vec<_> = results.results.iter().collect();
    rows.sort_by_key(|row| Reverse(row.verdict.max(Verdict::Pass)));
    let line = |row: &&Row| {
        let (subject, reads) = (story::culprit(&row.subject, &row.reader), grouped(row.counts.reads));
        vec![subject, printable(&row.case), row.verdict.to_string(), reads, row.covered.to_string()]
    };
    let cases = Table {
        header: ["subject", "case", "verdict", "reads", "covered"].map(String::from).into(),
        rows: rows.iter().take(MOST_LINES).map(line).collect(),
    };
    html! {
        @if !rows.is_empty() {
            h2 { "What was covered" }
            @for subject in &summary.subjects {
                details open[summary.subjects.len() == 1] {
                    summary { (printable(subject)) }
                    (table(&summary.work(subject)))
                }
            }
            details {
                summary { "Case by case" }
                (table(&cases))
                (omitted(rows.len().saturating_sub(MOST_LINES)))
            }
        }
    }
}

fn table(table: &Table) -> Markup {
    let numeric: Vec<_> = (0..table.header.len()).map(|column| table.is_numeric(column).then_some("number")).collect();
    html! {
        div .scroll { table {
            tr { @for (name, class) in table.header.iter().zip(&numeric) { th class=[class] { (name) } } }
            @for row in &table.rows { tr { @for (cell, class) in row.iter().zip(&numeric) { td class=[class] { (cell) } } } }
        } }
    }
}
