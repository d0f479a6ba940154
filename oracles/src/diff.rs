//! The reader's oracle: exactly which records went wrong, and how.

use crate::{Anomaly, Fingerprint, Rules};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// What became of one record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mark {
    #[default]
    Right,
    /// Expected, and never read.
    Lost,
    /// Expected and read too often, or the surplus read of such a record.
    Repeated,
    /// Read, and never written.
    Foreign,
    /// Out of order.
    Moved,
}

/// How the records read differ from those expected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diff {
    pub anomaly: Anomaly,
    /// How many records the anomaly concerns.
    pub count: u64,
    /// One mark for each expected record.
    pub expected: Vec<Mark>,
    /// One mark for each record read.
    pub read: Vec<Mark>,
}

impl Diff {
    /// How many expected records come before the place of the record read at `index`.
    pub fn expected_before(&self, index: usize) -> usize {
        let paired = self.read[..index].iter().filter(|mark| is_paired_read(mark)).count();
        after_nth(&self.expected, paired, |mark| *mark != Mark::Lost)
    }

    /// How many records read come before the place of the expected record at `index`.
    pub fn read_before(&self, index: usize) -> usize {
        let paired = self.expected[..index].iter().filter(|mark| **mark != Mark::Lost).count();
        after_nth(&self.read, paired, is_paired_read)
    }
}

fn is_paired_read(mark: &Mark) -> bool {
    matches!(mark, Mark::Right | Mark::Moved)
}

/// The index after the first `count` marks that `counts` picks.
fn after_nth(marks: &[Mark], count: usize, counts: impl Fn(&Mark) -> bool) -> usize {
    marks.iter().zip(1..).filter(|(mark, _)| counts(mark)).take(count).last().map_or(0, |(_, after)| after)
}

/// Compares bytes, counts and order, never sets: real files repeat records.
pub fn diff(expected: &[Fingerprint], read: &[Fingerprint], rules: Rules) -> Option<Diff> {
    let identities =
        |prints: &[Fingerprint], rules| prints.iter().map(|print| print.identity(rules)).collect::<Vec<_>>();
    let (wanted, got) = (identities(expected, rules), identities(read, rules));
    let keyed = unmatched(&wanted, &got);
    if keyed.is_none() {
        return if rules.order { reordering(&wanted, &got) } else { None };
    }
    // Wrong values come first, so that keys which shift after a lost record do not obscure it.
    let keyless = Rules { byte_keys: false, positions: false, ..rules };
    match (keyed?, unmatched(&identities(expected, keyless), &identities(read, keyless))) {
        (keyed, None) => Some(Diff { anomaly: Anomaly::WrongKey, ..keyed }),
        (keyed, Some(by_value)) => Some(if keyed.anomaly == Anomaly::Altered { by_value } else { keyed }),
    }
}

/// The multiset difference. Equal records at both ends are paired off first, so that among
/// repeats the one nearest the fault takes the blame.
fn unmatched(wanted: &[u64], got: &[u64]) -> Option<Diff> {
    let head = wanted.iter().zip(got).take_while(|(a, b)| a == b).count();
    let tail = wanted[head..].iter().rev().zip(got[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let mut unread: HashMap<u64, usize> = HashMap::new();
    for record in &wanted[head..wanted.len() - tail] {
        *unread.entry(*record).or_default() += 1;
    }
    let mut surplus: HashMap<u64, Vec<usize>> = HashMap::new();
    let mut read = vec![Mark::Right; got.len()];
    for index in head..got.len() - tail {
        match unread.get_mut(&got[index]) {
            Some(left) if *left > 0 => *left -= 1,
            _ => {
                read[index] = Mark::Foreign;
                surplus.entry(got[index]).or_default().push(index);
            }
        }
    }
    let mut expected = vec![Mark::Right; wanted.len()];
    for index in (0..wanted.len() - tail).rev().chain(wanted.len() - tail..wanted.len()) {
        if let Some(left) = unread.get_mut(&wanted[index]).filter(|left| **left > 0) {
            *left -= 1;
            expected[index] = Mark::Lost;
        } else if let Some(repeats) = surplus.remove(&wanted[index]) {
            expected[index] = Mark::Repeated;
            repeats.into_iter().for_each(|repeat| read[repeat] = Mark::Repeated);
        }
    }
    let count = |marks: &[Mark], mark| marks.iter().filter(|each| **each == mark).count() as u64;
    let (anomaly, count) =
        match (count(&expected, Mark::Lost), count(&read, Mark::Foreign), count(&read, Mark::Repeated)) {
            (0, 0, 0) => return None,
            (lost, 0, 0) => (Anomaly::Lost, lost),
            (0, 0, repeated) => (Anomaly::Duplicated, repeated),
            (0, foreign, _) => (Anomaly::Invented, foreign),
            (lost, _, _) => (Anomaly::Altered, lost),
        };
    Some(Diff { anomaly, count, expected, read })
}

fn reordering(wanted: &[u64], got: &[u64]) -> Option<Diff> {
    let marks: Vec<_> = wanted.iter().zip(got).map(|(a, b)| if a == b { Mark::Right } else { Mark::Moved }).collect();
    let count = marks.iter().filter(|mark| **mark == Mark::Moved).count() as u64;
    (count > 0).then(|| Diff { anomaly: Anomaly::Reordered, count, expected: marks.clone(), read: marks })
}
