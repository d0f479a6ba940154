//! Which of the user's settings, side files and JVM flags a finding needs. The test gets those and no others,
//! since it will be committed or mailed, and the rest may be private.

use crate::external::jvm_flags;
use crate::judge::{Judge, observe};
use crate::{Anomaly, Error, Input, Overrides, Plan, Staged, Subject, interrupt};
use splitcheck_corpora::{File, options};
use splitcheck_oracles::{Digest, Injection, Options};

/// Opens the subject again with just these JVM flags, or gives `None` if it does not start so.
pub type Reopen<'a> = &'a dyn Fn(&[String]) -> Option<Vec<Subject>>;

/// A witness, to be read again with less.
pub(super) struct Trials<'a> {
    judge: &'a Judge<'a>,
    rules: Overrides,
    plan: &'a Plan,
    injection: Injection,
    with_all: Behaviour,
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

impl<'a> Trials<'a> {
    pub fn new(judge: &'a Judge<'a>, rules: Overrides, plan: &'a Plan, injection: Injection) -> Result<Self, Error> {
        Ok(Self { judge, rules, plan, injection, with_all: Behaviour::of(judge, plan, injection)? })
    }

    /// The options that say what the files hold, and those of the user's that matter.
    pub fn options(&self) -> Result<Options, Error> {
        let (all, shared) = (&self.judge.input().options, options::shareable(&self.judge.input().options));
        let users = all.clone().into_iter().filter(|(key, _)| !shared.contains_key(key)).collect();
        let with_shared = |some: &[(String, String)]| shared.clone().into_iter().chain(some.to_vec()).collect();
        Ok(with_shared(&fewest(users, |some| self.is_same(self.judge.subject(), self.with(with_shared(some))))?))
    }

    /// The side files that matter.
    pub fn side_files(&self) -> Result<Vec<File>, Error> {
        let (subject, input) = (self.judge.subject(), self.judge.input());
        fewest(input.side_files.clone(), |some| {
            self.is_same(subject, Input { side_files: some.to_vec(), ..input.clone() })
        })
    }

    /// The flags of the environment that matter to a read with these options.
    pub fn jvm_flags(&self, options: &Options, reopen: Reopen) -> Result<Vec<String>, Error> {
        fewest(jvm_flags::of_environment(), |flags| {
            let readers = reopen(flags).unwrap_or_default();
            let reader = readers.iter().find(|reader| reader.reader_name == self.judge.subject().reader_name);
            reader.is_some_and(|reader| self.is_same(reader, self.with(options.clone())))
        })
    }

    fn with(&self, options: Options) -> Input {
        Input { options, ..self.judge.input().clone() }
    }

    fn is_same(&self, reader: &Subject, input: Input) -> bool {
        // A class may keep a setting in a static field, and would then seem not to need it.
        reader.reader.restart();
        let staged = Staged::new(input);
        let judge = Judge::new(reader, &staged, self.rules);
        judge.and_then(|judge| Behaviour::of(&judge, self.plan, self.injection)).is_ok_and(|now| now == self.with_all)
    }
}

impl Behaviour {
    fn of(judge: &Judge, plan: &Plan, injection: Injection) -> Result<Self, Error> {
        let seen = observe(judge, plan, injection)?;
        // Each trial has its files in another folder.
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
    // An interrupted trial looks like one that failed.
    interrupt::check().map(|()| kept)
}
