//! From rows and findings to verdicts. A whole run and merged shards both end here.

use super::sufficiency::{self, has_evidence};
use splitcheck_oracles::{FailureClass, Finding, InputOutcome, Results, Row, Status, Verdict};
use std::collections::{BTreeMap, BTreeSet};

/// The finding that accounts for failures of `class` in `subject`.
pub(super) fn owner(findings: &[Finding], subject: &str, class: &FailureClass) -> Option<usize> {
    let of_subject = findings.iter().enumerate().filter(|(_, finding)| finding.subject == subject);
    class
        .claimant(of_subject.flat_map(|(index, finding)| finding.signatures().map(move |signature| (index, signature))))
}

/// Gives each row its verdict.
pub fn conclude(results: &mut Results) {
    let Results { results: rows, findings, shard, interrupted, notes, .. } = results;
    // A subject's readers divide its inputs between them. One that takes none of a case has no row for it.
    let is_untaken = |row: &Row| row.outcomes.count(|outcome| outcome != InputOutcome::NotTaken) == 0;
    let case_of = |row: &Row| (row.subject.clone(), row.case.clone());
    let taken: BTreeSet<_> = rows.iter().filter(|row| !is_untaken(row)).map(case_of).collect();
    rows.retain(|row| !is_untaken(row) || !taken.contains(&case_of(row)));
    findings.iter_mut().for_each(|finding| (finding.rows, finding.failing_plans) = (Vec::new(), 0));
    findings.sort_by(|a, b| (&a.subject, &a.signature).cmp(&(&b.subject, &b.signature)));
    for (index, row) in rows.iter_mut().enumerate() {
        row.verdict = verdict_without_failures(row);
        let refusal = row.refusal.as_ref().filter(|_| row.outcomes.of(InputOutcome::Refused) > 0);
        let note = refusal.map(|words| format!("Some input is refused: {}", words.lines().next().unwrap_or_default()));
        row.notes.extend(note.filter(|note| !row.notes.contains(note)));
        for count in &row.failures {
            let finding = owner(findings, &row.subject, &count.class).map(|owner| &mut findings[owner]);
            let known = finding.as_ref().is_some_and(|finding| finding.status == Status::Known);
            row.verdict = row.verdict.max(if known { Verdict::Known } else { Verdict::Fail });
            if let Some(finding) = finding {
                finding.failing_plans += count.plans;
                finding.rows.extend((finding.rows.last() != Some(&index)).then_some(index));
            }
        }
    }
    findings.sort_by_key(|finding| (finding.anomaly, finding.rows.first().copied().unwrap_or(usize::MAX)));
    tell_headings_apart(findings);
    if shard.is_none() && !*interrupted {
        sufficiency::mark_inconclusive(rows);
    }
    let mut seen = BTreeSet::new();
    notes.retain(|note| seen.insert(note.clone()));
}

/// Two faults of one subject may come to the same words. The later is then numbered.
fn tell_headings_apart(findings: &mut [Finding]) {
    let mut uses = BTreeMap::new();
    for Finding { subject, heading, .. } in findings.iter_mut().filter(|finding| !finding.heading.is_empty()) {
        let count = *uses.entry((subject.clone(), heading.clone())).and_modify(|count| *count += 1).or_insert(1);
        if count > 1 {
            *heading += &format!(" (way {count})");
        }
    }
}

fn verdict_without_failures(row: &Row) -> Verdict {
    let (has, due) = (|outcome| row.outcomes.of(outcome) > 0, row.outcomes.count(InputOutcome::is_due));
    if has_evidence(row) {
        if has(InputOutcome::Checked) || !has(InputOutcome::Unsplittable) {
            Verdict::Pass
        } else {
            Verdict::Unsplittable
        }
    } else if due == 0 && has(InputOutcome::Empty) {
        // To return nothing for an empty input is right, though it is no evidence.
        Verdict::Pass
    } else if 2 * row.outcomes.of(InputOutcome::Refused) >= due.max(1) {
        Verdict::Refused
    } else {
        Verdict::Unchecked
    }
}
