//! A pass needs evidence: every file of the user's that holds records, and most of a corpus's cases.

use crate::budgets::{AMPLE_CASE_SHARE, WRONG_CORPUS_SHARE};
use splitcheck_corpora::Case;
use splitcheck_oracles::{Failure, InputOutcome, Outcomes, Row, Verdict};
use std::collections::{BTreeMap, BTreeSet};

const HALTED: &str = "Even an accepted hang or crash ends the sweep of its case, so other faults could hide behind it. \
                      Mend it, or declare that the reader lacks the feature on which it happens.";

/// Whether a case was swept to its end, and either failed or had most of its inputs checked.
pub(super) fn has_evidence(row: &Row) -> bool {
    let outcomes = weighed(row);
    let is_most = 2 * outcomes.count(InputOutcome::is_evidence) > outcomes.count(InputOutcome::is_due);
    !row.halted && (is_most || !row.failures.is_empty())
}

/// A row's outcomes as they bear on a pass. Most inputs of a crossed case have a feature that a sound reader may
/// refuse, so there a refusal weighs as little as a declared lack, provided that some input was checked.
fn weighed(row: &Row) -> Outcomes {
    let mut outcomes = Outcomes::default();
    outcomes.merge(&row.outcomes);
    let is_crossed = || !row.is_file && row.case.parse().is_ok_and(|case: Case| case.generator.is_crossed());
    if outcomes.of(InputOutcome::Refused) > 0 && outcomes.count(InputOutcome::is_evidence) > 0 && is_crossed() {
        outcomes.change(InputOutcome::Refused, InputOutcome::NotTaken, u64::MAX);
    }
    outcomes
}

fn is_due(row: &Row) -> bool {
    row.outcomes.count(InputOutcome::is_due) > 0
}

/// What must have evidence in its own right: a subject's corpus, or one file.
fn scope(row: &Row) -> (String, bool, String) {
    (row.subject.clone(), row.is_file, if row.is_file { &row.case } else { &row.corpus }.clone())
}

/// The rows of each reader in each scope.
fn by_reader<'a>(rows: impl Iterator<Item = &'a mut Row>) -> impl Iterator<Item = Vec<&'a mut Row>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    rows.for_each(|row| groups.entry((scope(row), row.reader.clone())).or_default().push(row));
    groups.into_values()
}

/// A reader that cannot read nearly all of a corpus, even unsplit, was given the wrong one. Those
/// errors are then refusals and no findings, which leaves the corpus with too little evidence.
pub(crate) fn excuse_wrong_corpora<'a>(rows: impl Iterator<Item = &'a mut Row>) {
    for rows in by_reader(rows.filter(|row| !row.is_file && is_due(row))) {
        let share = |row: &&mut Row| {
            let failing = row.outcomes.of(InputOutcome::Unreadable) + row.outcomes.of(InputOutcome::Refused);
            failing as f64 / row.outcomes.count(InputOutcome::is_due) as f64
        };
        if rows.iter().map(share).sum::<f64>() >= WRONG_CORPUS_SHARE * rows.len() as f64 {
            for row in rows {
                row.outcomes.change(InputOutcome::Unreadable, InputOutcome::Refused, u64::MAX);
                row.counts.refused_inputs = row.outcomes.of(InputOutcome::Refused);
                row.failures.retain(|count| !count.class.is_unreadable());
            }
        }
    }
}

/// Marks the rows of each corpus and file that has too little evidence, and says what to do.
pub(super) fn mark_inconclusive(rows: &mut [Row]) {
    let due_scopes: BTreeSet<_> = rows.iter().filter(|row| is_due(row)).map(scope).collect();
    let proven: BTreeSet<_> = rows.iter().filter(|row| has_evidence(row)).map(|row| row.subject.clone()).collect();
    for mut rows in by_reader(rows.iter_mut()) {
        let mut all = Outcomes::default();
        rows.iter().for_each(|row| all.merge(&weighed(row)));
        let is_empty_file = rows[0].is_file && all.of(InputOutcome::Empty) > 0;
        let advice = match rows.iter().filter(|row| is_due(row)).count() {
            // A finding already says more than any of these would.
            _ if rows.iter().any(|row| row.verdict == Verdict::Fail) => None,
            0 if due_scopes.contains(&scope(rows[0])) || (is_empty_file && proven.contains(&rows[0].subject)) => None,
            0 => Some(advice(most_common(&all, |_| true), rows[0])),
            due => shortfall(&rows, due, &all),
        };
        if let Some(advice) = advice {
            rows.iter_mut().for_each(|row| (row.verdict, _) = (Verdict::Inconclusive, row.notes.push(advice.clone())));
        } else if all.of(InputOutcome::Unsplittable) > 0 && all.of(InputOutcome::Checked) == 0 {
            // An empty input must not make a corpus that was never cut read as a pass.
            rows.iter_mut()
                .filter(|row| row.verdict == Verdict::Pass)
                .for_each(|row| row.verdict = Verdict::Unsplittable);
        }
    }
}

/// Why the `due` cases among these rows fall short, if they do.
fn shortfall(rows: &[&mut Row], due: usize, all: &Outcomes) -> Option<String> {
    let checked = rows.iter().filter(|row| has_evidence(row)).count();
    let has_half_the_inputs = 2 * all.count(InputOutcome::is_evidence) >= all.count(InputOutcome::is_due);
    let is_enough = 2 * checked > due && (has_half_the_inputs || checked as f64 >= AMPLE_CASE_SHARE * due as f64);
    let [asked, granted] = [|row: &Row| row.counts.handovers_asked, |row: &Row| row.counts.handovers_granted]
        .map(|count| rows.iter().map(|row| count(row)).sum::<u64>());
    if all.of(InputOutcome::Undecided) > 0 {
        Some(advice(InputOutcome::Undecided, rows[0]))
    } else if !is_enough {
        let why = match most_common(all, |outcome| outcome.is_due() && !outcome.is_evidence()) {
            _ if rows.iter().any(|row| row.halted) => HALTED.into(),
            InputOutcome::NeverCut if all.of(InputOutcome::Checked) > 0 => format!(
                "Only {} of {} inputs were cut. If the rest are too small for the reader, name the cases that were \
                 with --corpus, or give it a larger --file.",
                all.of(InputOutcome::Checked),
                all.count(InputOutcome::is_due)
            ),
            outcome => advice(outcome, rows.iter().find(|row| row.outcomes.of(outcome) > 0).unwrap_or(&rows[0])),
        };
        Some(if rows[0].is_file { why } else { format!("Too little was checked to pass. {why}") })
    } else {
        (asked > 0 && granted == 0)
            .then(|| "No request for a dynamic split was granted, so nothing is proved about them.".into())
    }
}

fn most_common(all: &Outcomes, counts: impl Fn(InputOutcome) -> bool) -> InputOutcome {
    let most = all.iter().filter(|(outcome, _)| counts(*outcome)).max_by_key(|(_, inputs)| *inputs);
    most.map_or(InputOutcome::NotSampled, |(outcome, _)| outcome)
}

/// What to do about inputs with this outcome.
fn advice(outcome: InputOutcome, row: &Row) -> String {
    let advice = match outcome {
        InputOutcome::Refused if row.refusal.as_ref().is_some_and(|words| words.starts_with(Failure::DECLINED)) => {
            "The reader declines a size as small as the whole input. Declare its min-split-size."
        }
        InputOutcome::Refused if row.is_file => {
            "The reader refuses this file. Set what it needs with -D, or leave the file out."
        }
        InputOutcome::Refused => {
            "The reader fails on these inputs even unsplit. If they are not of its format, give it another --corpus or \
             a --file; if it needs a setting, give that with -D; if it lacks a feature, declare that."
        }
        InputOutcome::NoRecords => {
            "The reader returned no record from input that holds some, so there was nothing to lose. Give it a --file or \
             a --corpus whose records it keeps."
        }
        InputOutcome::NeverCut if row.is_job => {
            "No job gave a sign of having cut its input. Report how many pieces each job read (an adapter sends N; a \
             command writes `splitcheck-pieces N` to standard error), or, if the size is known to cut, pass --declare \
             vouches-for-size=true. If it reports them already, give it a smaller split size or a larger --file."
        }
        InputOutcome::NeverCut => {
            "No plan cut the input differently from its unsplit read. Try a smaller split size, or a larger --file. If \
             the reader is not meant to split, pass --declare cuts=never."
        }
        InputOutcome::Undecided => {
            "Ranges shorter than the splitter's minimum fail, and real splits could not be tried in their place. Give it \
             a --file of several times that minimum, with such a --split-size."
        }
        InputOutcome::StoppedEarly => "The run stopped before it reached these inputs. Give it a larger --budget.",
        InputOutcome::Empty => "The input holds no record, so nothing is proved.",
        InputOutcome::NotTaken => "The reader is declared not to take this input, so nothing is proved.",
        _ => "No input could be checked.",
    };
    advice.into()
}
