//! `splitcheck list`.

use crate::config::Config;
use crate::output::{print, style};
use anyhow::Result;
use clap::Args;
use splitcheck::corpora::CORPORA;
use splitcheck::driver::KNOWN_BUGS;
use splitcheck::oracles::Outcome;
use splitcheck::reports::text::table;
use splitcheck_engines::Engine;

const SUBJECTS: [(&str, &str); 4] = [
    ("reference", "a right reader of every format, with Hadoop's ownership rules"),
    ("known-bug:ID", "a reader with one of the bugs below"),
    ("exec:COMMAND", "a command that prints a record a line, given {file} {start} {end}"),
    ("adapter:COMMAND", "a long-lived process that speaks the adapter protocol"),
];

/// List the corpora, cases, subjects and known bugs
#[derive(Args, Debug)]
#[command(after_help = "Example:\n  splitcheck list | grep bzip2/")]
pub struct List {}

impl List {
    pub fn run(self) -> Result<Outcome> {
        let corpora = CORPORA.iter().map(|corpus| vec![corpus.name.into(), corpus.about.into()]);
        let cases = CORPORA.iter().flat_map(|corpus| {
            corpus.generators.iter().map(|case| vec![format!("{}/{}", corpus.name, case.name), case.about.into()])
        });
        let named = Config::load(None)?
            .subjects
            .into_iter()
            .map(|(name, flags)| vec![name, format!("{} in splitcheck.toml", flags.subject.unwrap_or("flags".into()))]);
        let engines =
            Engine::all()?.iter().map(|engine| vec![format!("{}[:VERSION]", engine.name), engine.about().into()]);
        let subjects =
            SUBJECTS.iter().map(|(name, about)| vec![name.to_string(), about.to_string()]).chain(engines).chain(named);
        let bugs = KNOWN_BUGS
            .iter()
            .map(|bug| vec![format!("known-bug:{}", bug.id), bug.anomaly.to_string(), bug.mechanism.into()]);
        let tables = [
            table(&["corpus", "holds"], corpora.collect(), style()),
            table(&["case", "holds"], cases.collect(), style()),
            table(&["subject", "is"], subjects.collect(), style()),
            table(&["known bug", "anomaly", "mechanism"], bugs.collect(), style()),
        ];
        print(&tables.join("\n"))?;
        Ok(Outcome::Holds)
    }
}
