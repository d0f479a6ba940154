//! What a run is asked to read, and how to cut it.

use crate::{Error, Overrides, Settings, Subject, Sweep, builtin, external, sweep};
use splitcheck_corpora::cases::DEFAULT_SEED;
use splitcheck_oracles::{Digest, Options};
use std::ops::Range;
use std::path::PathBuf;

/// A row's order has one byte for its reader.
const MAX_READERS: usize = 256;

/// The inputs and sweeps for one subject.
#[derive(Clone, Debug)]
pub struct Request {
    /// Each is `CORPUS[/CASE][@SEED]`. With no corpus and no file, the subject's own corpora are read.
    pub corpora: Vec<String>,
    /// The user's files, or folders of them.
    pub files: Vec<PathBuf>,
    /// The seeds of the generated cases.
    pub seeds: Range<u64>,
    /// How to cut, unless `sizes` says.
    pub sweep: Sweep,
    /// Exactly these split sizes.
    pub sizes: Vec<u64>,
    /// Only the plans that the inputs themselves name, as when a historical test is replayed.
    pub fixed_plans_only: bool,
    /// Changes to the rules of judgement.
    pub overrides: Overrides,
    /// Options added to every input's.
    pub defines: Options,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            corpora: Vec::new(),
            files: Vec::new(),
            seeds: DEFAULT_SEED..DEFAULT_SEED + 1,
            sweep: Sweep::Auto,
            sizes: Vec::new(),
            fixed_plans_only: false,
            overrides: Overrides::default(),
            defines: Options::new(),
        }
    }
}

impl Request {
    /// Whether splitcheck chooses the plans.
    pub(crate) fn is_automatic(&self) -> bool {
        self.sweep == Sweep::Auto && self.sizes.is_empty() && !self.fixed_plans_only
    }

    /// Equal for two requests that choose the same plans for any one input. Options and rules are no part of
    /// it: they are free to differ, but what a snapshot pins must hold under them.
    pub(crate) fn recipe(&self) -> String {
        let words = [sweep::REVISION.into(), self.sweep as u64, self.fixed_plans_only.into()];
        format!("{:016x}", Digest::of_words(words.into_iter().chain(self.sizes.iter().copied())))
    }

    /// The same corpora and files at the default seed and sweep, unless this request takes that in.
    pub(crate) fn default_run(&self) -> Option<Self> {
        let corpora: Vec<_> =
            self.corpora.iter().map(|selector| selector.split('@').next().unwrap_or(selector).into()).collect();
        let Self { seeds, sweep, sizes, fixed_plans_only, .. } = Self::default();
        let is_included = self.is_automatic() && self.seeds.contains(&DEFAULT_SEED) && corpora == self.corpora;
        (!is_included).then(|| Self { corpora, seeds, sweep, sizes, fixed_plans_only, ..self.clone() })
    }
}

/// A subject and what it is asked to do.
#[derive(Clone)]
pub struct Target {
    /// Its readers, which share one name. Never empty.
    pub readers: Vec<Subject>,
    /// What it reads.
    pub request: Request,
    /// The arguments that open it on a command line, quoted for a shell. Empty if its name is enough.
    pub arguments: String,
}

impl Target {
    /// The subject's name.
    pub fn name(&self) -> &str {
        &self.readers[0].name
    }

    /// Whether one of its readers has this name.
    pub fn has_reader(&self, name: &str) -> bool {
        self.readers.iter().any(|reader| reader.reader_name == name)
    }

    /// Gives it the name that the user knows it by.
    pub fn rename(&mut self, name: &str) {
        self.readers.iter_mut().for_each(|reader| reader.name = name.into());
    }
}

/// Whether the subject that `spec` names can run a user's InputFormat.
pub fn is_hadoop(spec: &str) -> bool {
    spec.split(':').next() == Some("hadoop")
}

/// The readers of the subject that `spec` names, each with its variants.
pub fn open(spec: &str, settings: &Settings) -> Result<Vec<Subject>, Error> {
    let readers = open_undeclared(spec, settings)?.into_iter().map(|reader| reader.declared(&settings.declare));
    let readers = readers.collect::<Result<Vec<_>, _>>()?.concat();
    match readers.len() {
        ..=MAX_READERS => Ok(readers),
        count => Err(Error::Setup(format!("a subject has at most {MAX_READERS} readers and variants, not {count}"))),
    }
}

fn open_undeclared(spec: &str, settings: &Settings) -> Result<Vec<Subject>, Error> {
    let names_a_class = settings.input_format.is_some() || settings.output_format.is_some();
    if names_a_class && !is_hadoop(spec) {
        return Err(Error::Setup(format!(
            "--input-format and --output-format need a Hadoop to run in, such as hadoop:3.5.0, not {spec:?}"
        )));
    } else if !settings.packages.is_empty() && !external::takes_packages(spec) {
        return Err(Error::Setup(format!("--packages is for hadoop, spark and beam, not {spec:?}")));
    } else if let Some(subject) = builtin::open(spec) {
        return settings.storage.as_ref().map_or(Ok(vec![subject]), |_| {
            Err(Error::Setup(format!("--storage is for hadoop and spark, not {spec}")))
        });
    }
    external::open(spec, settings)?.ok_or_else(|| {
        Error::Setup(match spec.strip_prefix("known-bug:") {
            Some(id) => format!("there is no known bug {id:?}; `splitcheck list` shows them all"),
            None => format!(
                "there is no subject {spec:?}; give reference, known-bug:ID, hadoop[:VERSION], spark[:VERSION], beam[:VERSION], \
                 exec:COMMAND, adapter:COMMAND or a name from splitcheck.toml"
            ),
        })
    })
}
