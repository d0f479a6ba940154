//! One fault gives one finding, distinct faults stay apart, and the gate pins every form.

use splitcheck::driver::{Event, Gate, Request, Run, Target, accept};
use splitcheck::oracles::{Outcome, Results, Status};
use splitcheck::*;
use std::io::Read;
use std::sync::Mutex;

/// Ways for [`Faulty`] to be wrong.
#[derive(Clone, Copy, PartialEq)]
enum Fault {
    /// A range also reads a line that starts at its end.
    InclusiveEnd,
    /// A range that starts inside a CRLF returns an empty line first.
    TearsCrlf,
    /// A range that starts just after a tab fails.
    ThrowsAfterTab,
    /// A range that starts inside a line returns the rest of it, if that is longer than the range.
    KeepsLongFragment,
    /// A range of one byte inside a CRLF also returns the line after it.
    ConfusesCrlf,
}

struct Faulty(Vec<Fault>);

impl Faulty {
    fn lines(&self, bytes: &[u8], Range { start, end }: Range, sink: &mut Sink) -> Result<(), ReadError> {
        let (has, (before, after)) = (|fault| self.0.contains(&fault), bytes.split_at(start as usize));
        let is_in_crlf = before.ends_with(b"\r") && after.starts_with(b"\n");
        if has(Fault::ThrowsAfterTab) && before.ends_with(b"\t") {
            return Err("a tab".into());
        } else if has(Fault::TearsCrlf) && is_in_crlf {
            sink.push(b"");
        } else if has(Fault::ConfusesCrlf) && is_in_crlf && end == start + 1 && end < bytes.len() as u64 {
            sink.push(bytes[end as usize..].split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default());
        }
        let fragment = after.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default();
        let is_in_line = start > 0 && !before.ends_with(b"\n");
        if has(Fault::KeepsLongFragment) && is_in_line && fragment.len() as u64 > end - start {
            sink.push(fragment);
        }
        let (owned, mut offset) = (start..end + u64::from(has(Fault::InclusiveEnd)), 0);
        for line in bytes.split_inclusive(|byte| *byte == b'\n') {
            if owned.contains(&offset) {
                sink.push(line);
            }
            offset += line.len() as u64;
        }
        Ok(())
    }
}

impl Reader for Faulty {
    fn read(&self, file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        self.lines(&bytes, range, sink)
    }
}

/// Runs whole jobs, whose cuts cannot be seen. A job loses its last line if a cut falls just after one of these.
struct Jobs(&'static [&'static [u8]]);

impl BatchReader for Jobs {
    fn read_batch(&self, job: Job, splits: &[Split], sinks: &mut [Sink]) -> Result<(), Error> {
        let bytes = job.input().files[0].content.slice(0, u64::MAX).unwrap();
        for (split, sink) in splits.iter().zip(sinks) {
            let size = WholeJobs::size(split) as usize;
            let meets = |cut: usize| self.0.iter().any(|mark| bytes[..cut].ends_with(mark));
            let mut lines = Vec::from_iter(bytes.split_inclusive(|byte| *byte == b'\n'));
            lines.truncate(lines.len() - usize::from((size..bytes.len()).step_by(size).any(meets)));
            lines.into_iter().for_each(|line| sink.push(line));
            sink.set_pieces(bytes.len().div_ceil(size) as u64);
        }
        Ok(())
    }
}

fn target(subject: Subject, cases: &[&str]) -> Target {
    let request = Request { corpora: cases.iter().map(|case| case.to_string()).collect(), ..Request::default() };
    Target::new(vec![subject], &Default::default(), request).unwrap()
}

fn with(faults: &[Fault]) -> [Target; 1] {
    [target(
        Subject::new("reader", Faulty(faults.into())),
        &["text/lf", "text/crlf", "text/mixed", "text/many-records"],
    )]
}

fn headings(results: &Results) -> Vec<&str> {
    results.findings.iter().map(|finding| &finding.heading[..]).collect()
}

#[test]
fn distinct_faults_of_one_reader_stay_apart_with_silent_ones_first() {
    let faults = [Fault::ThrowsAfterTab, Fault::TearsCrlf, Fault::InclusiveEnd];
    let results = Run::default().check(&with(&faults)).unwrap();
    insta::assert_debug_snapshot!(headings(&results));
    assert!(results.findings.iter().all(|finding| finding.forms.is_empty()));
}

#[test]
fn what_a_jobs_input_holds_tells_its_faults_apart() {
    let declaration = Declaration { min_split_size: Some(16), ..Declaration::default() };
    let jobs =
        Subject::new("jobs", Jobs(&[b"\"\"\"\n", b"\n\n"])).with_splitter(WholeJobs).with_declaration(declaration);
    let results = Run::default().check(&[target(jobs, &["csv/quotes", "csv/blank-lines", "csv/crossed"])]).unwrap();
    insta::assert_debug_snapshot!(headings(&results));
}

#[test]
fn a_finding_is_told_once_and_before_the_last_case_is_swept() {
    let told = Mutex::new(String::new());
    let watcher = |event: Event| match event {
        Event::Swept { .. } => told.lock().unwrap().push('s'),
        Event::Found(_) => told.lock().unwrap().push('F'),
        Event::Shrinking(_) => {}
    };
    let one_worker = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let run = Run { watcher: Some(&watcher), ..Run::default() };
    one_worker.install(|| run.check(&with(&[Fault::InclusiveEnd]))).unwrap();
    assert_eq!(*told.lock().unwrap(), "sFsss");
}

#[test]
fn the_gate_pins_each_form_of_an_accepted_finding() {
    let folder = tempfile::tempdir().unwrap();
    let gate = Gate { folder: folder.path().into(), keep_data: false, pin: false };
    let check = |faults: &[Fault]| gate.check(&Run::default(), &with(faults)).unwrap();
    let statuses = |results: &Results| Vec::from_iter(results.findings.iter().map(|finding| finding.status));
    let both = [Fault::KeepsLongFragment, Fault::ConfusesCrlf];

    let first = check(&both);
    let [finding] = &first.findings[..] else { panic!("{:?}", headings(&first)) };
    assert!(finding.forms.iter().any(|form| form.signature.anomaly != finding.anomaly));
    assert_eq!(accept(folder.path()).unwrap().len(), 1);
    let again = check(&both);
    assert_eq!((again.outcome(), &again.findings[0].forms), (Outcome::Holds, &finding.forms));

    // A form that is mended changes the finding, and one that outlives the witness is a finding of its own.
    assert_eq!(statuses(&check(&[Fault::KeepsLongFragment])), [Status::Changed]);
    let mut left = statuses(&check(&[Fault::ConfusesCrlf]));
    left.sort();
    assert_eq!(left, [Status::Fixed, Status::New]);
}
