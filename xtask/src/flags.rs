//! The flags that describe a subject and its request. `splitcheck.toml` holds the same ones.

use crate::config::{self, Config};
use crate::inputs::Inputs;
use crate::values;
use anyhow::{Context, Result};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Deserialize;
use splitcheck::driver::{Request, Target};
use splitcheck::{Keys, Overrides, Sweep, Truth};
use splitcheck_engines::{Engine, Opened, Settings, Templates};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

fn one_of<T: for<'de> Deserialize<'de> + Clone + Send + Sync + 'static>(
    words: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words).try_map(values::word)
}

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Flags {
    /// In `splitcheck.toml`, what the name stands for.
    #[arg(skip)]
    pub subject: Option<String>,

    /// A corpus or one of its cases; repeats
    #[arg(long, value_name = "NAME[/CASE]", help_heading = "What to read")]
    #[serde(deserialize_with = "config::texts")]
    pub corpus: Vec<String>,
    /// A file of your own, or a folder of them; repeats
    #[arg(long, value_name = "PATH", help_heading = "What to read")]
    #[serde(deserialize_with = "config::texts")]
    pub file: Vec<PathBuf>,
    /// The seed of the generated cases [default: 0]
    #[arg(long, value_name = "N", value_parser = values::seed, conflicts_with = "seeds", help_heading = "What to read")]
    pub seed: Option<u64>,
    /// Each seed from A up to, but not including, B
    #[arg(long, value_name = "A..B", value_parser = values::seeds, help_heading = "What to read")]
    #[serde(deserialize_with = "config::seeds")]
    pub seeds: Option<Range<u64>>,

    /// Which plans to run [default: auto]
    #[arg(long, value_parser = one_of::<Sweep>(&["auto", "every-range", "every-size", "landmarks"]), help_heading = "How to cut")]
    pub sweep: Option<Sweep>,
    /// Exactly this split size, such as 128M; repeats
    #[arg(long, value_name = "N", value_parser = values::size, conflicts_with = "sweep", help_heading = "How to cut")]
    #[serde(deserialize_with = "config::sizes")]
    pub split_size: Vec<u64>,

    /// Your InputFormat, of either API
    #[arg(long, value_name = "CLASS", help_heading = "The subject")]
    pub input_format: Option<String>,
    /// An OutputFormat that writes its input from seeded records
    #[arg(long, value_name = "CLASS", help_heading = "The subject")]
    pub output_format: Option<String>,
    /// Where your classes are
    #[arg(long, value_name = "CP", help_heading = "The subject")]
    pub classpath: Option<String>,
    /// More that the subject needs: Maven coordinates, or pip requirements for a Python engine; repeats
    #[arg(long, value_name = "A,B", help_heading = "The subject")]
    #[serde(deserialize_with = "config::texts")]
    pub packages: Vec<String>,
    /// A configuration key for the reader; repeats
    #[arg(short = 'D', value_name = "KEY=VALUE", value_parser = values::define, help_heading = "The subject")]
    #[serde(alias = "D", deserialize_with = "config::defines")]
    pub define: Vec<(String, String)>,
    /// What the reader can do, such as min-split-size=4096 or lacks=[bom]; repeats
    #[arg(long, value_name = "KEY=VALUE", value_parser = values::declaration, help_heading = "The subject")]
    #[serde(deserialize_with = "config::declarations")]
    pub declare: Vec<(String, serde_json::Value)>,
    /// Read through the Cloud Storage connector, from a loopback server; add ,drop or ,replace for faults
    #[arg(long, value_name = "gcs[:MODE]", help_heading = "The subject")]
    pub storage: Option<String>,
    /// How long a child process may stay silent before it counts as hung
    #[arg(long, value_name = "TIME", value_parser = values::duration, help_heading = "The subject")]
    #[serde(deserialize_with = "config::duration")]
    pub timeout: Option<Duration>,

    /// What records are compared with [default: written under a dialect, else unsplit]
    #[arg(long, value_parser = one_of::<Truth>(&["written", "unsplit"]), help_heading = "Rules")]
    pub truth: Option<Truth>,
    /// Whether keys count [default: all but the integer keys of a reader with no dialect]
    #[arg(long, value_parser = one_of::<Keys>(&["strict", "off"]), help_heading = "Rules")]
    pub keys: Option<Keys>,
    /// Do not judge the order of records
    #[arg(long, help_heading = "Rules")]
    pub unordered: bool,
}

/// The flags of every command that runs a subject.
#[derive(Args, Clone, Debug)]
pub struct Common {
    #[command(flatten)]
    pub flags: Flags,
    /// Also write the results as .json, .xml, .md or .html; repeats
    #[arg(long, value_name = "PATH", help_heading = "The run")]
    pub report: Vec<PathBuf>,
    /// Also print the sweeps that ran, every note, and each finding in full
    #[arg(long, short, help_heading = "The run")]
    pub verbose: bool,
    /// Show no progress, and no finding before the results
    #[arg(long, short, help_heading = "The run")]
    pub quiet: bool,
    /// How many workers [default: one a core]
    #[arg(long, short, value_name = "N", help_heading = "The run")]
    pub jobs: Option<NonZeroUsize>,
    /// The file that names subjects [default: splitcheck.toml, if there is one]
    #[arg(long, value_name = "PATH", help_heading = "The run")]
    pub config: Option<PathBuf>,
}

impl Common {
    /// Sets up workers and reads the configuration.
    pub fn start(&self) -> Result<Config> {
        if !self.quiet {
            crate::progress::start();
        }
        // Sweeps nest, and a waiting worker takes on other work, so stacks run deep.
        let workers =
            rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, NonZeroUsize::get)).stack_size(64 << 20);
        workers.build_global().context("cannot start the workers")?;
        Config::load(self.config.as_deref())
    }

    /// What a run of these subjects reads.
    pub fn inputs<'a>(&self, subjects: impl IntoIterator<Item = &'a String>, config: &Config) -> Inputs {
        Inputs::of(config).and_flags(&self.flags, subjects, Path::new(""))
    }

    /// Opens a subject, or a name from the configuration with the command line's flags on top.
    pub fn target(&self, name: &str, config: &Config) -> Result<Target> {
        Ok(self.open(name, config, Settings::default())?.0)
    }

    /// The same with the subject's templates, where `base` has the settings that no flag gives.
    pub fn open(&self, name: &str, config: &Config, base: Settings) -> Result<(Target, Templates)> {
        let mut arguments = self.flags.arguments();
        let named = config.subjects.get(name);
        if named.is_some() || !arguments.is_empty() || !is_self_contained(name) {
            arguments.insert(0, name.into());
        }
        let Some(named) = named else { return self.flags.clone().open(name, name, base, arguments) };
        arguments.extend(self.config.iter().flat_map(|path| ["--config".into(), path.to_string_lossy().into()]));
        let flags = self.flags.clone().over(named.clone());
        flags.open(name, config.spec(name), Settings { folder: config.folder.clone(), ..base }, arguments)
    }
}

impl Flags {
    fn over(self, base: Flags) -> Flags {
        let (names_input, names_seeds) =
            (!self.corpus.is_empty() || !self.file.is_empty(), self.seed.is_some() || self.seeds.is_some());
        let (corpus, file) = if names_input { (self.corpus, self.file) } else { (base.corpus, base.file) };
        let (seed, seeds) = if names_seeds { (self.seed, self.seeds) } else { (base.seed, base.seeds) };
        let names_cuts = self.sweep.is_some() || !self.split_size.is_empty();
        let (sweep, split_size) =
            if names_cuts { (self.sweep, self.split_size) } else { (base.sweep, base.split_size) };
        Flags {
            subject: base.subject,
            corpus,
            file,
            seed,
            seeds,
            sweep,
            split_size,
            input_format: self.input_format.or(base.input_format),
            output_format: self.output_format.or(base.output_format),
            classpath: self.classpath.or(base.classpath),
            packages: if self.packages.is_empty() { base.packages } else { self.packages },
            define: [base.define, self.define].concat(),
            declare: [base.declare, self.declare].concat(),
            storage: self.storage.or(base.storage),
            timeout: self.timeout.or(base.timeout),
            truth: self.truth.or(base.truth),
            keys: self.keys.or(base.keys),
            unordered: self.unordered || base.unordered,
        }
    }

    /// The flags that `replay` must be given to open the same subject. The values of `-D` stay out of
    /// reports, since they can be secrets.
    fn arguments(&self) -> Vec<String> {
        let valued =
            [("--input-format", &self.input_format), ("--classpath", &self.classpath), ("--storage", &self.storage)];
        let mut words: Vec<String> = valued
            .into_iter()
            .flat_map(|(flag, value)| value.iter().flat_map(move |value| [flag.into(), value.clone()]))
            .collect();
        // A requirement's URL may hold a password.
        let shown = |list: &String| if list.contains("://") { "...".into() } else { list.clone() };
        words.extend(self.packages.iter().flat_map(|list| ["--packages".into(), shown(list)]));
        let shared = splitcheck::corpora::options::shareable(&self.define.iter().cloned().collect());
        words.extend(
            self.define
                .iter()
                .filter(|(key, _)| !shared.contains_key(key))
                .flat_map(|(key, _)| ["-D".into(), format!("{key}=...")]),
        );
        words.extend(
            self.declare
                .iter()
                .filter(|(key, _)| key != "variants")
                .flat_map(|(key, value)| ["--declare".into(), format!("{key}={value}")]),
        );
        words
    }

    fn open(self, name: &str, spec: &str, base: Settings, arguments: Vec<String>) -> Result<(Target, Templates)> {
        let (defines, declare) = (self.define.into_iter().collect(), self.declare.into_iter().collect());
        let Self { input_format, output_format, classpath, packages, storage, timeout, .. } = self;
        let settings = Settings { input_format, output_format, classpath, packages, defines, storage, timeout, ..base };
        let Opened { readers, templates } = splitcheck_engines::open(spec, &settings)?;
        let request = Request {
            corpora: self.corpus,
            files: self.file,
            seeds: self.seeds.or(self.seed.map(|seed| seed..seed + 1)).unwrap_or(Request::default().seeds),
            sweep: self.sweep.unwrap_or_default(),
            sizes: self.split_size,
            fixed_plans_only: false,
            overrides: Overrides { truth: self.truth, keys: self.keys, unordered: self.unordered },
            defines: settings.defines,
        };
        let arguments = shlex::try_join(arguments.iter().map(String::as_str))?;
        // Several classes may be checked under one engine's name, in one folder of snapshots.
        let is_engines_name = Engine::of(spec)?.is_some_and(|engine| name.starts_with(&engine.name));
        let qualifier = settings.input_format.filter(|_| is_engines_name).unwrap_or_default().replace('$', ".");
        let mut target =
            Target { arguments, qualifier, emit_flag: templates.flag(), ..Target::new(readers, &declare, request)? };
        if name != spec {
            target.rename(name);
        }
        Ok((target, templates))
    }
}

/// Whether opening `spec` runs only splitcheck's own code or a published release of an engine.
/// Only such a subject is opened on a snapshot's word.
pub fn is_self_contained(spec: &str) -> bool {
    let is_release = |version: &str| {
        version.split('.').all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
    };
    match spec.split_once(':') {
        Some((_, version)) if matches!(Engine::of(spec), Ok(Some(_))) => is_release(version),
        Some((kind, _)) => kind == "known-bug",
        None => spec == "reference",
    }
}
