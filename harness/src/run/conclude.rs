//! From rows and findings to verdicts. A whole run and merged shards both end here.

use splitcheck_oracles::{Class, Counts, Finding, Results, Row, Status, Verdict};
use std::collections::{BTreeMap, BTreeSet};

/// The finding that accounts for failures of `class` in `subject`.
pub(super) fn owner(findings: &[Finding], subject: &str, class: &Class) -> Option<usize> {
    let of_subject = findings.iter().enumerate().filter(|(_, finding)| finding.subject == subject);
    class.claimant(of_subject.map(|(index, finding)| (index, &finding.signature)))
}

/// Gives each row its verdict.
pub fn conclude(results: &mut Results) {
    let Results { results: rows, findings, shard, interrupted, notes, .. } = results;
    // A row that covered nothing is dropped, unless nothing else of its corpus was covered either.
    let covered: BTreeSet<_> =
        rows.iter().filter(|row| row.counts.inputs > 0).map(|row| (row.subject.clone(), row.corpus.clone())).collect();
    for row in rows.extract_if(.., |row| {
        shard.is_none() && row.counts.inputs == 0 && covered.contains(&(row.subject.clone(), row.corpus.clone()))
    }) {
        notes.extend(row.notes);
    }
    findings.iter_mut().for_each(|finding| (finding.rows, finding.failing_plans) = (Vec::new(), 0));
    findings.sort_by(|a, b| (&a.subject, &a.signature).cmp(&(&b.subject, &b.signature)));
    for (index, row) in rows.iter_mut().enumerate() {
        row.verdict = verdict_without_failures(&row.counts);
        for tally in &row.failures {
            let finding = owner(findings, &row.subject, &tally.class).map(|owner| &mut findings[owner]);
            let known = finding.as_ref().is_some_and(|finding| finding.status == Status::Known);
            row.verdict = row.verdict.max(if known { Verdict::Known } else { Verdict::Fail });
            if let Some(finding) = finding {
                finding.failing_plans += tally.plans;
                finding.rows.extend((finding.rows.last() != Some(&index)).then_some(index));
            }
        }
    }
    findings.sort_by_key(|finding| finding.rows.first().copied().unwrap_or(usize::MAX));
    if shard.is_none() && !*interrupted {
        mark_empty_passes(rows);
    }
    let mut seen = BTreeSet::new();
    notes.retain(|note| seen.insert(note.clone()));
}

fn verdict_without_failures(counts: &Counts) -> Verdict {
    if counts.inputs > 0 && counts.refused_inputs == counts.inputs {
        Verdict::Refused
    } else if counts.cut_inputs == 0 && counts.unsplittable_inputs > 0 && counts.records > 0 {
        Verdict::Unsplittable
    } else {
        Verdict::Pass
    }
}

/// A corpus in which a reader proved nothing does not pass.
fn mark_empty_passes(rows: &mut [Row]) {
    // One size can be too large for one of a subject's readers, such as one that counts lines.
    let corpus_of = |row: &Row| (row.subject.clone(), row.corpus.clone());
    let cut: BTreeSet<_> = rows.iter().filter(|row| row.counts.cut_inputs > 0).map(corpus_of).collect();
    let mut corpora: BTreeMap<_, Vec<&mut Row>> = BTreeMap::new();
    rows.iter_mut().for_each(|row| {
        corpora.entry((row.subject.clone(), row.reader.clone(), row.corpus.clone())).or_default().push(row)
    });
    for rows in corpora.into_values().filter(|rows| rows.iter().all(|row| row.failures.is_empty())) {
        let mut all = Counts::default();
        rows.iter().for_each(|row| all += row.counts);
        let reason = if all.inputs == 0 {
            "No input could be checked."
        } else if all.records == 0 && all.empty_inputs < all.inputs {
            "No record was read, so nothing is proved."
        } else if !cut.contains(&corpus_of(rows[0])) && all.unsplittable_inputs + all.refused_inputs < all.inputs {
            "No plan cut the input differently from its unsplit read, so nothing is proved. Try a smaller split size, or a larger file."
        } else if all.handovers_asked > 0 && all.handovers_granted == 0 {
            "No request for a dynamic split was granted, so nothing is proved about them."
        } else {
            if rows.iter().any(|row| row.verdict == Verdict::Unsplittable) && all.cut_inputs == 0 {
                // An input with nothing to cut must not make the corpus read as a pass.
                rows.into_iter().for_each(|row| row.verdict = row.verdict.min(Verdict::Unsplittable));
            }
            continue;
        };
        for row in rows {
            row.verdict = Verdict::Inconclusive;
            row.notes.push(reason.into());
        }
    }
}
