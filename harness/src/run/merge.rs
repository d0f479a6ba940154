//! Puts shards back together as the result of one whole run.

use super::conclude::conclude;
use crate::error::Error;
use splitcheck_oracles::{Failures, Finding, Results, Status, findings_of, joined};
use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;

/// Merges reports, each given with the name to call it by. One whole report merges to itself.
pub fn merge(mut reports: Vec<(String, Results)>) -> Result<Results, Error> {
    if let [(_, Results { shard: None, .. })] = reports[..] {
        return Ok(reports.remove(0).1);
    }
    check_complete(&reports).map_err(Error::Setup)?;
    reports.sort_by_key(|(_, report)| report.shard.map(|shard| shard.index));
    let mut whole = Results::new(reports[0].1.request.clone());
    let mut candidates = Vec::new();
    for (_, shard) in reports {
        candidates.extend(shard.findings);
        whole.results.extend(shard.results);
        whole.differences.extend(shard.differences);
        whole.notes.extend(shard.notes);
        whole.interrupted |= shard.interrupted;
    }
    whole.results.sort_by_key(|row| row.order);
    super::sufficiency::excuse_wrong_corpora(whole.results.iter_mut());
    // Every shard replays the accepted snapshots; the one that saw the worst speaks for all.
    let mut accepted: BTreeMap<_, &Finding> = BTreeMap::new();
    for finding in candidates.iter().filter(|finding| finding.status != Status::New) {
        let worst = accepted.entry((&finding.subject, &finding.signature)).or_insert(finding);
        *worst = if finding.status > worst.status { finding } else { worst };
    }
    whole.findings = accepted.into_values().cloned().collect();
    for subject in whole.results.iter().map(|row| &row.subject).collect::<BTreeSet<_>>() {
        let rows = || whole.results.iter().filter(|row| row.subject == *subject);
        let failures = rows().flat_map(|row| row.failures.iter().map(|count| (&row.case[..], count)));
        let is_new = |(_, count): &Failures| super::conclude::owner(&whole.findings, subject, &count.class).is_none();
        let failures: Vec<_> = failures.filter(is_new).collect();
        // The shard that ran a class's first case has explained it, as a whole run would have.
        let Ok(new) = findings_of(&failures, |open| {
            let first = failures.iter().find(|(_, count)| count.class == *open[0]).map(|(case, _)| *case);
            let made = candidates.iter().filter(|made| made.subject == *subject && made.status == Status::New);
            let fit = made.filter(|made| made.accounts_for(open[0]));
            let best = fit.min_by_key(|made| (!made.signature.accounts_for(open[0]), Some(&made.case[..]) != first));
            // Its forms are found anew, but for the one that stands in for this class.
            let mut best = best.cloned();
            best.iter_mut().for_each(|best| best.forms.retain(|form| form.signature.accounts_for(open[0])));
            Ok::<_, Infallible>(best)
        });
        whole.findings.extend(joined(new));
    }
    conclude(&mut whole);
    Ok(whole)
}

fn check_complete(reports: &[(String, Results)]) -> Result<(), String> {
    let (first_name, first) = reports.first().ok_or("there is no report to merge")?;
    let mut names = BTreeMap::new();
    for (name, report) in reports {
        let shard = report
            .shard
            .ok_or_else(|| format!("{name} is a whole run, not a shard; only the shards of one run merge"))?;
        if report.request != first.request || Some(shard.count) != first.shard.map(|shard| shard.count) {
            return Err(format!("{name} and {first_name} are shards of different runs"));
        } else if let Some(other) = names.insert(shard.index, name) {
            return Err(format!("{other} and {name} are both shard {}/{}", shard.index, shard.count));
        }
    }
    let count = first.shard.map_or(0, |shard| shard.count);
    (1..=count)
        .find(|index| !names.contains_key(index))
        .map_or(Ok(()), |index| Err(format!("shard {index}/{count} is missing")))
}
