//! All that a stand-alone test needs to show a witness's failure. It gets only those of the user's
//! settings and side files that matter, since it will be committed or mailed, and the rest may be private.

use super::{Replayed, Snapshot};
use crate::error::Error;
use crate::interrupt;
use crate::judge::{Judge, Overrides, observe};
use crate::subject::{Staged, Subject};
use splitcheck_corpora::{File, Input, options};
use splitcheck_oracles::{Anomaly, Digest, Injection, Options, Plan, Rules};

/// A witness, with what a test holds it to.
pub struct Reproduction {
    /// The input, with only the options and side files that the failure needs.
    pub input: Input,
    /// How to cut it: by a split size, which any job can have, if that does what the witness's ranges do.
    pub plan: Plan,
    /// What is injected.
    pub injection: Injection,
    /// The read that `plan` is compared with.
    pub unsplit: Plan,
    /// How many records were written, if `plan` is held to those.
    pub written: Option<u64>,
    /// The input's size after decompression.
    pub decoded_bytes: u64,
    /// What is compared.
    pub rules: Rules,
    /// The options of the reader's variant.
    pub variant: Options,
    overrides: Overrides,
    behaviour: Behaviour,
}

/// What must not change. The anomaly alone is too little: a reader that lacks a setting may well
/// fail in the same way, and would go on failing once it is fixed.
#[derive(PartialEq)]
struct Behaviour {
    anomaly: Option<Anomaly>,
    expected: Digest,
    output: u64,
    failure: Option<String>,
}

impl Reproduction {
    /// That of a snapshot which `reader` has just replayed.
    pub fn of(replayed: &Replayed, snapshot: &Snapshot, reader: &Subject) -> Result<Self, Error> {
        let (staged, overrides, injection) =
            (Staged::new(replayed.input.clone()), snapshot.cut.rules, replayed.injection);
        let judge = Judge::new(reader, &staged, overrides)?;
        let anomaly = replayed.fails().then_some(replayed.finding.anomaly);
        let plan = match (&replayed.plan, replayed.finding.split_size.map(Plan::Size)) {
            (Plan::Bounds(_), Some(size)) if observe(&judge, &size, injection)?.anomaly == anomaly => size,
            (plan, _) => plan.clone(),
        };
        let window = judge.decoded().window_of(&plan);
        if plan == Plan::Unsplit
            && injection.is_none()
            && judge.expected.other_layout()?.is_some()
            && judge.expected.unsplit()?.failure.is_none()
        {
            let advice =
                "a test cannot hold a reader to another layout; check it with --truth written, and emit that finding";
            return Err(Error::Setup(advice.into()));
        }
        let is_written = window.is_none() && judge.expected.is_written && judge.expected.holds_to_truth(&plan)?;
        let mut all = Self {
            input: replayed.input.clone(),
            unsplit: window.map_or(Plan::Unsplit, |window| Plan::Bounds(vec![window.start, window.end])),
            written: is_written.then_some(judge.decoded().digest.count),
            decoded_bytes: judge.decoded().facts.decoded_bytes,
            rules: judge.expected.rules,
            variant: reader.variant.clone(),
            behaviour: Behaviour::of(&judge, &plan, injection)?,
            plan,
            injection,
            overrides,
        };
        // The shareable options say what the files hold, so they always stay.
        let shared = options::shareable(&all.input.options);
        let users = all.input.options.clone().into_iter().filter(|(key, _)| !shared.contains_key(key)).collect();
        let with_options = |some: &[(String, String)]| Input {
            options: shared.clone().into_iter().chain(some.to_vec()).collect(),
            ..all.input.clone()
        };
        let input = with_options(&fewest(users, |some| all.is_same(reader, with_options(some)))?);
        let with_files = |some: &[File]| Input { side_files: some.to_vec(), ..input.clone() };
        all.input = with_files(&fewest(input.side_files.clone(), |some| all.is_same(reader, with_files(some)))?);
        Ok(all)
    }

    /// Those of `items` that the failure needs, where `reopen` gives the reader with only some of them.
    pub fn needed<T: Clone>(&self, items: Vec<T>, reopen: impl Fn(&[T]) -> Option<Subject>) -> Result<Vec<T>, Error> {
        fewest(items, |some| reopen(some).is_some_and(|reader| self.is_same(&reader, self.input.clone())))
    }

    fn is_same(&self, reader: &Subject, input: Input) -> bool {
        // A class may keep a setting in a static field, and would then seem not to need it.
        let staged = Staged::fresh(input);
        let judge = Judge::new(reader, &staged, self.overrides);
        judge.and_then(|judge| Behaviour::of(&judge, &self.plan, self.injection)).is_ok_and(|now| now == self.behaviour)
    }
}

impl Behaviour {
    fn of(judge: &Judge, plan: &Plan, injection: Injection) -> Result<Self, Error> {
        let seen = observe(judge, plan, injection)?;
        // Each try has its files in another folder.
        let folder = judge.runner.staged().folder()?.to_string_lossy().into_owned();
        let failure = seen.reading.failure.as_ref().map(|failure| failure.message.replace(&folder, ""));
        Ok(Self { anomaly: seen.anomaly, expected: seen.expected_digest, output: seen.output, failure })
    }
}

/// Leaves out each item that the rest `suffice` without. Most often none is needed, so that is tried first.
fn fewest<T: Clone>(mut kept: Vec<T>, suffice: impl Fn(&[T]) -> bool) -> Result<Vec<T>, Error> {
    if !kept.is_empty() && suffice(&[]) {
        kept.clear();
    }
    for index in (0..kept.len()).rev() {
        let others = [&kept[..index], &kept[index + 1..]].concat();
        if !others.is_empty() && suffice(&others) {
            kept = others;
        }
    }
    // An interrupted try looks like one that failed.
    interrupt::check().map(|()| kept)
}
