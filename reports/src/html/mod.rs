//! One page that needs no script, no network and no other file.

mod cards;
mod map;
mod picture;
mod scale;
mod tables;
mod tracks;

use crate::closing;
use crate::story::{self, Fact};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use splitcheck_oracles::text::{grouped, printable};
use splitcheck_oracles::{Difference, Finding, Results, Status};

/// The bytes that findings may take in full, and then as headings alone. With the tables, the
/// page stays under 2 MB.
const ROOM_IN_FULL: usize = 1_100_000;
const ROOM: usize = 1_300_000;
const MOST_NOTES: usize = 100;

/// A finding or a difference, as the page lists it and links to it.
struct Entry<'a> {
    id: String,
    /// Tells it from the others in a link, where headlines would often be alike.
    name: String,
    headline: String,
    culprit: String,
    is_known: bool,
    about: About<'a>,
}

enum About<'a> {
    Finding(&'a Finding),
    Difference(&'a Difference),
}

pub fn report(results: &Results) -> String {
    let (verdict, sentence) = closing::conclusion(results);
    let notes = closing::notes(results);
    let mut entries = entries(results);
    let (mut sections, mut shown) = (String::new(), 0);
    while shown < entries.len() && sections.len() < ROOM {
        sections += &section(&entries[shown], sections.len() < ROOM_IN_FULL).0;
        shown += 1;
    }
    let left_out = entries.split_off(shown).len();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "splitcheck: " (verdict) }
                style { (PreEscaped(include_str!("page.css"))) (PreEscaped(include_str!("picture.css"))) }
            }
            body {
                header {
                    h1 { "splitcheck " (tables::badge(verdict)) }
                    p .lead { (sentence) }
                    p .quiet {
                        "A distributed job cuts a file into byte ranges and reads each on its own. "
                        "Wherever the cuts fall, the ranges together must return each record exactly once."
                    }
                }
                (tables::matrix(results, &entries))
                @if !notes.is_empty() {
                    h2 { "Notes" }
                    ul { @for note in notes.iter().take(MOST_NOTES) { li { (note.words) } } }
                    (omitted(notes.len().saturating_sub(MOST_NOTES)))
                }
                (PreEscaped(sections))
                (omitted(left_out))
                (tables::coverage(results))
            }
        }
    };
    page.into_string() + "\n"
}

/// Known findings come last.
fn entries(results: &Results) -> Vec<Entry<'_>> {
    let findings = results.findings.iter().zip(1..).map(|(finding, number)| Entry {
        id: format!("finding-{number}"),
        name: finding.signature.to_string().replace('-', " "),
        headline: story::headline(finding),
        culprit: story::culprit(&finding.subject, &finding.reader),
        is_known: finding.status == Status::Known,
        about: About::Finding(finding),
    });
    let differences = results.differences.iter().zip(1..).map(|(difference, number)| Entry {
        id: format!("difference-{number}"),
        name: story::difference_headline(difference),
        headline: story::difference_headline(difference),
        culprit: printable(&difference.case),
        is_known: false,
        about: About::Difference(difference),
    });
    let mut entries: Vec<_> = findings.chain(differences).collect();
    entries.sort_by_key(|entry| entry.is_known);
    entries
}

fn section(entry: &Entry, in_full: bool) -> Markup {
    html! {
        section .entry .accepted[entry.is_known] id=(entry.id) {
            h2 { (entry.headline) " " span .quiet { (entry.culprit) } }
            @match entry.about {
                _ if !in_full => p .quiet { "Left out for length. The JSON report has it." },
                About::Finding(each) => (finding(each)),
                About::Difference(each) => (difference(each)),
            }
        }
    }
}

fn finding(finding: &Finding) -> Markup {
    // The pictures' captions tell the rest.
    let story::Facts { setting, fault, remarks, .. } = story::finding_facts(finding);
    let errors = fault.into_iter().filter(|(label, _)| *label == "error");
    let told: Vec<_> = setting.into_iter().chain(errors).chain(remarks).collect();
    html! {
        (picture::draw(&finding.witness))
        (facts(&told, &finding.commands))
        (map::draw(finding))
        @if let Some(original) = &finding.original {
            details {
                summary { "Before shrinking: " (story::in_one_line(original)) }
                (picture::draw(original))
            }
        }
    }
}

fn difference(difference: &Difference) -> Markup {
    html! {
        (facts(&story::difference_facts(difference), &[]))
        @if !difference.details.is_empty() {
            pre { @for line in difference.details.iter().take(tables::MOST_LINES) { (printable(line)) "\n" } }
            (omitted(difference.details.len().saturating_sub(tables::MOST_LINES)))
        }
        @for (subject, witness) in &difference.sides {
            h3 { (printable(subject)) " " span .quiet { (printable(&witness.summary)) } }
            (picture::draw(witness))
        }
    }
}

fn facts(facts: &[Fact], commands: &[(String, String)]) -> Markup {
    html! {
        dl {
            @for (label, text) in facts { dt { (label) } dd { (text) } }
            @for (label, command) in commands { dt { (printable(label)) } dd { code .command { (printable(command)) } } }
        }
    }
}

fn omitted(count: usize) -> Markup {
    html! { @if count > 0 { p .quiet { "The JSON report has " (grouped(count as u64)) " more." } } }
}
