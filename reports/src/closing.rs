//! What every report ends with: each note once, and a sentence on how the run ended.

use crate::story::joined;
use splitcheck_oracles::text::{counted, printable};
use splitcheck_oracles::{Counts, Outcome, Results, Row, Status, Verdict};
use std::collections::{BTreeMap, BTreeSet};

pub struct Note {
    pub words: String,
    /// Whether it only tells how generated cases went, and asks for nothing to be done.
    pub is_routine: bool,
}

/// The run's notes, then each of the rows' once, after where it applies. Those that explain why
/// a check could not be made come before the others.
pub fn notes(results: &Results) -> Vec<Note> {
    let mut noted: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    for row in &results.results {
        row.notes.iter().for_each(|note| noted.entry(note).or_default().push(row));
    }
    let mut noted: Vec<_> = noted.into_iter().collect();
    let is_routine = |rows: &[&Row]| rows.iter().all(|row| row.verdict != Verdict::Inconclusive && !row.is_file);
    let is_conclusive = |rows: &[&Row]| rows.iter().all(|row| row.verdict != Verdict::Inconclusive);
    noted.sort_by_key(|(_, rows)| (is_conclusive(rows), is_routine(rows), rows[0].order));
    let several_subjects = results.results.iter().any(|row| row.subject != results.results[0].subject);
    let placed = noted.iter().map(|(note, rows)| {
        let names = |name: fn(&Row) -> &str| rows.iter().map(|row| name(row)).collect::<BTreeSet<_>>();
        let cases = names(|row| &row.case);
        let inputs = few(if cases.len() == 1 { cases } else { names(|row| &row.corpus) });
        let subjects = if several_subjects { few(names(|row| &row.subject)) } else { String::new() };
        (format!("{}: {note}", joined([&subjects, &inputs], " on ")), is_routine(rows))
    });
    let all = results.notes.iter().map(|note| (note.clone(), false)).chain(placed);
    all.map(|(words, is_routine)| Note { words: printable(&words), is_routine }).collect()
}

fn few(names: BTreeSet<&str>) -> String {
    let first = names.iter().take(3).copied().collect::<Vec<_>>().join(", ");
    if names.len() > 3 { format!("{first} and {} more", names.len() - 3) } else { first }
}

/// How the run ended, as one word and the sentences that follow it.
pub fn conclusion(results: &Results) -> (Verdict, String) {
    let findings = |status| results.findings.iter().filter(|finding| finding.status == status).count();
    let inconclusive = results.results.iter().filter(|row| row.verdict == Verdict::Inconclusive).count();
    let tallies = [
        (findings(Status::New), "new finding"),
        (findings(Status::Changed), "changed finding"),
        (findings(Status::Fixed), "fixed finding"),
        (findings(Status::Known), "known finding"),
        (results.differences.len(), "difference"),
        (inconclusive, "inconclusive case"),
    ];
    let found: Vec<_> = tallies.iter().filter(|(n, _)| *n > 0).map(|(n, noun)| counted(*n as u64, noun)).collect();
    let found = match &results.compared {
        _ if !found.is_empty() => found.join(", "),
        _ if results.results.iter().any(|row| row.verdict == Verdict::Fail) => "unexplained failures".to_string(),
        Some(_) => "no differences".to_string(),
        None => "no findings".to_string(),
    };
    let subjects: BTreeSet<_> = results.results.iter().map(|row| &row.subject).collect();
    let who = match (&results.compared, subjects.first()) {
        (Some([left, right]), _) => format!("between {left} and {right}"),
        (None, Some(subject)) if subjects.len() == 1 => format!("for {subject}"),
        (None, _) => format!("for {}", counted(subjects.len() as u64, "subject")),
    };
    let mut total = Counts::default();
    results.results.iter().for_each(|row| total += row.counts);
    let work = match subjects.len() {
        0 if tallies.iter().all(|(n, _)| *n == 0) => "nothing was checked.".to_string(),
        0 => format!("{found}."),
        _ => format!("{found} {who}, in {} of {}.", counted(total.reads, "read"), counted(total.inputs, "input")),
    };
    let shard = results.shard.map(|shard| format!("This is shard {} of {}.", shard.index, shard.count));
    let interrupted = if results.interrupted { "The run was interrupted, so the rest is unchecked." } else { "" };
    let verdict = match results.outcome() {
        Outcome::Holds => Verdict::Pass,
        Outcome::Fails => Verdict::Fail,
        Outcome::Unchecked => Verdict::Inconclusive,
    };
    let is_uncut = verdict == Verdict::Pass && total.cut_inputs == 0 && total.unsplittable_inputs > 0;
    let uncut = if is_uncut { "The input is unsplittable, so nothing was cut." } else { "" };
    (verdict, printable(&joined([&work, uncut, &shard.unwrap_or_default(), interrupted], " ")))
}
