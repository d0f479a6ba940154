//! Tells which records went wrong, and which reads returned them.

use super::describe::{around, range_of};
use super::observe::Share;
use super::{Judge, Observation};
use crate::subject::Kept;
use splitcheck_corpora::row;
use splitcheck_oracles::text::{counted, escape, grouped, printable, quoted};
use splitcheck_oracles::{Anomaly, Diff, Fingerprint, Mark, Plan, Range, Read, Stretch};

pub(super) struct Story<'a> {
    judge: &'a Judge<'a>,
    seen: &'a Observation,
    /// For each read, the index of its first record among all those kept; then their number.
    firsts: Vec<usize>,
    /// One for each record read, or none if all are right.
    marks: Vec<Mark>,
}

/// The diff blames only the surplus copy of a record, but nothing says which copy that is.
fn both_copies_marked(seen: &Observation) -> Vec<Mark> {
    let Some(diff) = &seen.diff else { return Vec::new() };
    let mut marks = diff.read.clone();
    let read = seen.reads.iter().flat_map(|(_, sink)| &sink.kept).flat_map(|kept| &kept.prints);
    let matched = marks.iter_mut().zip(read).filter(|(mark, _)| **mark == Mark::Right);
    let found = diff.expected.iter().zip(&seen.expected.prints).filter(|(mark, _)| **mark != Mark::Lost);
    for ((mark, read), (fate, expected)) in matched.zip(found) {
        if *fate == Mark::Repeated && read.value == expected.value {
            *mark = Mark::Repeated;
        }
    }
    marks
}

impl<'a> Story<'a> {
    pub fn new(judge: &'a Judge<'a>, seen: &'a Observation) -> Self {
        let mut firsts = vec![0];
        for kept in seen.reads.iter().flat_map(|(_, sink)| &sink.kept) {
            firsts.push(firsts[firsts.len() - 1] + kept.prints.len());
        }
        Self { judge, seen, firsts, marks: both_copies_marked(seen) }
    }

    fn label(&self, index: usize) -> String {
        let Some((split, _)) = self.seen.reads.get(index) else { return "no split".into() };
        match (range_of(self.judge, split), &split.extents[..]) {
            (Some(range), _) => range.to_string(),
            _ if self.judge.subject().runs_whole_jobs() => "the job".into(),
            (_, [extent]) => format!(
                "{} {}",
                self.judge.input().files.get(extent.file).map_or("?".into(), |file| escape(file.name.as_bytes())),
                extent.range
            ),
            _ => format!("split {}", index + 1),
        }
    }

    fn kept(&self, read: usize) -> &'a Kept {
        self.seen.reads[read].1.kept.as_deref().expect("an observation keeps its records")
    }

    /// The read that returned the record with this index among all those read.
    fn read_of(&self, record: usize) -> usize {
        (self.firsts.partition_point(|first| *first <= record) - 1).min(self.seen.reads.len().saturating_sub(1))
    }

    fn quote(&self, kept: &Kept, index: usize) -> String {
        let Some((position, key, value)) = kept.preview(index) else { return "no record".into() };
        let shown = |(start, length): (&[u8], usize)| {
            let rest = if start.len() < length { format!("... ({length} bytes)") } else { String::new() };
            quoted(start) + &rest
        };
        match position {
            _ if kept.is_row(index) => row::show(value.0, value.0.len() == value.1),
            Some(position) if self.seen.anomaly == Some(Anomaly::WrongKey) => format!("{position}: {}", shown(value)),
            _ if key.1 > 0 => format!("{}: {}", shown(key), shown(value)),
            _ => shown(value),
        }
    }

    /// A summary, one record's story, and the index of the read where it happens. Of several records
    /// that went wrong, it is about the one nearest the start of the read `near`.
    pub fn tell(&self, near: Option<usize>) -> (String, String, usize) {
        let failed = self.seen.reads.iter().position(|(_, sink)| sink.failure.is_some());
        let (summary, mut record, focus) = match (&self.seen.reading.failure, &self.seen.diff) {
            (Some(failure), _) => {
                let who = failed.map_or("the splitter".into(), |index| self.label(index));
                let verb = match failure.anomaly {
                    Anomaly::Hang => "hangs",
                    Anomaly::Crash => "crashes",
                    _ => "fails",
                };
                (
                    format!("{} {verb}", if failed.is_some() { "a read" } else { &who }),
                    format!(
                        "{who} {verb}: {}",
                        printable(&self.judge.runner.staged().without_folder(failure).in_words())
                    ),
                    failed.unwrap_or(0),
                )
            }
            (None, Some(diff)) => self.tell_records(diff, near),
            (None, None) => (self.tell_by_digests(), String::new(), 0),
        };
        let summary = match (self.seen.anomaly, self.seen.reading.flaw) {
            (Some(Anomaly::Unstable), _) => "the same reads give different answers".into(),
            (Some(Anomaly::Gap | Anomaly::Overlap), Some(flaw)) => flaw.to_string(),
            (Some(_), Some(flaw)) => {
                record += &format!("; {flaw}");
                summary
            }
            _ => summary,
        };
        if let Plan::Handover { after, at } = self.seen.plan {
            record += &format!("; the tail from {at} was asked for after {}", counted(after, "record"));
        }
        (summary, record, focus)
    }

    /// What can be said where no wrong record was kept: either there is none, or there are too many alike.
    fn tell_by_digests(&self) -> String {
        let (read, expected) = (self.seen.reading.digest.count, self.seen.expected_digest.count);
        match self.seen.anomaly {
            Some(Anomaly::Lost | Anomaly::Duplicated) => {
                format!("the file gives {} in place of {}", counted(read, "record"), grouped(expected))
            }
            Some(Anomaly::Reordered) => "the records come in another order".into(),
            Some(Anomaly::WrongKey) => "records are read under the wrong key".into(),
            Some(_) => "other records come back than should".into(),
            None => "every record is read exactly once".into(),
        }
    }

    fn tell_records(&self, diff: &Diff, near: Option<usize>) -> (String, String, usize) {
        let nearest = |marks: &[Mark], wanted: &[Mark], near: usize| {
            let marked = |mark: &Mark| {
                let all = (0..marks.len()).filter(|index| marks[*index] == *mark);
                all.min_by_key(|index| index.abs_diff(near))
            };
            wanted.iter().find_map(marked).unwrap_or(near)
        };
        let got = nearest(&diff.read, &[Mark::Foreign, Mark::Repeated, Mark::Moved], self.firsts[near.unwrap_or(0)]);
        let wanted = nearest(&diff.expected, &[Mark::Lost, Mark::Moved, Mark::Repeated], diff.expected_before(got));
        let expected = self.quote(&self.seen.expected, wanted);
        let at_least = if self.seen.share == Share::SomeWrong { "at least " } else { "" };
        let subject =
            format!("{at_least}{} {}", counted(diff.count, "record"), if diff.count == 1 { "is" } else { "are" });
        if diff.anomaly == Anomaly::Lost {
            let (neighbours, focus) = self.missing_from(diff.read_before(wanted), near);
            return (format!("{subject} never read"), format!("{expected} {neighbours}"), focus);
        }
        let read = self.read_of(got);
        let (actual, label) = (self.quote(self.kept(read), got - self.firsts[read]), self.label(read));
        let (verdict, story) = match diff.anomaly {
            Anomaly::Duplicated => {
                let identity = |print: &Fingerprint| print.identity(self.judge.expected.rules);
                let repeated = identity(&self.kept(read).prints[got - self.firsts[read]]);
                let copies = (0..self.seen.reads.len()).flat_map(|read| &self.kept(read).prints).enumerate();
                let copies = copies.filter(|(index, print)| *index != got && identity(print) == repeated);
                let nearest = copies
                    .map(|(index, _)| index)
                    .min_by_key(|index| (self.read_of(*index) == read, index.abs_diff(got)));
                let story = match nearest.map(|index| self.read_of(index)).filter(|other| *other != read) {
                    Some(other) => format!(
                        "{actual} comes from {} and again from {}",
                        self.label(other.min(read)),
                        self.label(other.max(read))
                    ),
                    None => format!("{actual} comes once too often from {label}"),
                };
                ("read twice", story)
            }
            Anomaly::Invented => {
                let truth = match (&self.seen.plan, self.judge.expected.is_written) {
                    (Plan::Unsplit, true) => "is not a record of the file",
                    (Plan::Unsplit, false) => "does not come from the plainer layout",
                    _ => "is extra to what the file gives when it is read whole",
                };
                ("extra", format!("{actual} comes from {label}, and {truth}"))
            }
            Anomaly::Reordered => ("out of order", format!("{label} returns {actual} where {expected} belongs")),
            Anomaly::WrongKey => {
                ("read under the wrong key", format!("{label} returns {actual} instead of {expected}"))
            }
            _ => {
                // A changed record must not draw the eye from others that are missing or repeated.
                let (all, due) = (self.seen.reading.digest.count, self.seen.expected_digest.count);
                let in_all = format!(", and {} in place of {}", counted(all, "record"), grouped(due));
                (
                    "altered",
                    format!("{label} returns {actual} instead of {expected}{}", if all == due { "" } else { &in_all }),
                )
            }
        };
        (format!("{subject} {verdict}"), story, read)
    }

    /// The reads that could have returned a record that belongs before the one read at `index`, in
    /// words, and the one to look at. Those beside the blamed cut speak for them, if they are among them.
    fn missing_from(&self, index: usize, blamed: Option<usize>) -> (String, usize) {
        let (first, last) = (index.checked_sub(1).map_or(0, |before| self.read_of(before)), self.read_of(index));
        match blamed.filter(|after| (first + 1..=last).contains(after)).or((last == first + 1).then_some(last)) {
            Some(after) => (format!("comes from neither {} nor {}", self.label(after - 1), self.label(after)), after),
            None if first == last => (format!("is missing from {}", self.label(first)), first),
            None => (format!("comes from no split from {} to {}", self.label(first), self.label(last)), first + 1),
        }
    }

    /// A cut at one end of this read.
    pub fn cut_beside(&self, read: usize) -> Option<u64> {
        let range = range_of(self.judge, &self.seen.reads.get(read.min(self.seen.reads.len().checked_sub(1)?))?.0)?;
        [range.start, range.end]
            .into_iter()
            .find(|cut| (1..self.judge.decoded().whole().end).contains(cut))
            .filter(|_| self.seen.reads.len() > 1)
    }

    pub fn read(&self, index: usize) -> Read {
        let (split, sink) = &self.seen.reads[index];
        let marks = self.marks.get(self.firsts[index]..self.firsts[index + 1]).unwrap_or_default();
        let records = self.stretches(self.kept(index), marks, &[], 12);
        Read {
            range: range_of(self.judge, split),
            label: self.label(index),
            count: sink.digest.count,
            records,
            failure: sink.failure.as_deref().map(|failure| self.judge.runner.staged().without_folder(failure)),
        }
    }

    /// Each record alone if there are few; else runs that met one fate, round the first fault.
    /// Where not all were kept, a run of right ones would have holes, so only wrong ones are told.
    pub fn stretches(&self, kept: &Kept, marks: &[Mark], bytes: &[Range], most: usize) -> Vec<Stretch> {
        let (count, mark) = (kept.prints.len(), |index: usize| marks.get(index).copied().unwrap_or_default());
        let mut starts: Vec<_> =
            (0..count).filter(|index| count <= most || *index == 0 || mark(*index) != mark(index - 1)).collect();
        let shown =
            around(starts.len(), starts.iter().position(|start| mark(*start) != Mark::Right).unwrap_or(0), most);
        starts.push(count);
        let stretch = |index: usize| {
            let (first, last) = (starts[index], starts[index + 1] - 1);
            let text = if first == last {
                self.quote(kept, first)
            } else {
                format!("{} to {}", self.quote(kept, first), self.quote(kept, last))
            };
            let bytes = bytes.get(first).zip(bytes.get(last)).map(|(first, last)| Range::new(first.start, last.end));
            Stretch { mark: mark(first), count: (last - first + 1) as u64, text, bytes }
        };
        shown.map(stretch).filter(|stretch| self.seen.share == Share::All || stretch.mark != Mark::Right).collect()
    }
}
