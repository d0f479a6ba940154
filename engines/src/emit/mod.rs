//! `replay --emit-junit`: a witness as a test that needs only the engine. The test is a template in the engine's folder.

mod java;
mod script;

use crate::{Engine, jvm};
use minijinja::{Environment, UndefinedBehavior, context};
use serde::Serialize;
use splitcheck::driver::{Replayed, Reproduction, Snapshot, write_atomically};
use splitcheck::{Anomaly, Dialect, Error, Format, Key, Plan, Subject};
use splitcheck_corpora::{File, Visitor};
use std::path::{Path, PathBuf};

const JUNIT: &str = "junit.jinja";
/// The test holds every record in memory, twice.
const MAX_BYTES: u64 = 16 << 20;
/// Java allows 64 KB of code in a method, and each file takes a statement.
const MAX_FILES: usize = 2000;
/// Files are spelled out in the source until they come to this. The rest are resources.
const MAX_INLINE_BYTES: usize = 2000;
const PIECE_BYTES: usize = 24;
/// Past this many bytes, the records are not spelled out.
const MAX_LISTED_BYTES: u64 = 2000;
/// A read that is wrong even unsplit has nothing else to be compared with.
const MAX_LISTED_UNSPLIT_BYTES: u64 = 30_000;

/// An engine's templates, and what each of its readers has declared for them.
#[derive(Default)]
pub struct Templates {
    pub(crate) engine: Option<&'static Engine>,
    pub(crate) values: Vec<(String, serde_json::Value)>,
}

/// Where the resources go for a test that is written into `folder`. Maven and Gradle look for
/// them in `src/test/resources`, and not beside the sources.
pub fn resources_beside(folder: &Path) -> PathBuf {
    if folder.ends_with("java") { folder.with_file_name("resources") } else { folder.into() }
}

impl Templates {
    /// The flag of `replay` that writes a reproduction for this engine alone, if there is one.
    pub fn flag(&self) -> Option<&'static str> {
        let has_junit = self.engine.is_some_and(|engine| engine.sources.0.contains_key(JUNIT));
        let has_script = self.values.iter().any(|(_, values)| values["source"].is_string());
        has_script.then_some("--emit-script").or(has_junit.then_some("--emit-junit"))
    }

    /// A variant is named `READER VARIANT`, so the longest reader name that it starts with is its own.
    fn of(&self, reader: &Subject) -> Option<&serde_json::Value> {
        let own = self.values.iter().filter(|(name, _)| reader.reader_name().starts_with(name));
        own.max_by_key(|(name, _)| name.len()).map(|(_, values)| values)
    }

    /// Writes the test into `folder`, and returns the paths of the test and its resources.
    /// `reopen` gives `reader` again with just these JVM flags, if it starts so.
    pub fn emit_junit(
        &self,
        (snapshot, replayed): (&Snapshot, &Replayed),
        reader: &Subject,
        reopen: impl Fn(&[String]) -> Option<Subject>,
        folder: &Path,
    ) -> Result<Vec<PathBuf>, Error> {
        let Some(template) = self.engine.and_then(|engine| engine.sources.0.get(JUNIT)) else {
            let able = crate::names(|engine| engine.sources.0.contains_key(JUNIT))?;
            return Err(Error::Setup(format!("--emit-junit is for {able}; name such a subject after the snapshot")));
        };
        if replayed.input.bytes() > MAX_BYTES || replayed.input.files.len() > MAX_FILES {
            return Err(Error::Setup(
                "this witness is too large for a test, which takes 16 MiB and 2,000 files".into(),
            ));
        }
        let witness = Reproduction::of(replayed, snapshot, reader)?;
        let (input, anomaly, name) = (&witness.input, replayed.finding.anomaly, test_name(replayed));
        let flags =
            Vec::from_iter(witness.needed(jvm::flags::of_environment(), reopen)?.iter().map(|flag| java::flag(flag)));
        let setting = |(key, value): (&String, &String)| [java::text(key), java::setting(key, value)];
        let settings = Vec::from_iter(input.options.iter().chain(&witness.variant).map(setting));
        let dialect = reader.declaration().dialect.unwrap_or(Dialect::HADOOP);
        let keys = anomaly == Anomaly::WrongKey
            || dialect.projection == splitcheck::Projection::KeyTabValue
            || input.format == Format::Avro;
        let is_listed = witness.written.is_some()
            && (input.format == Format::Lines || input.format == Format::Fixed)
            && witness.decoded_bytes
                <= if witness.plan == Plan::Unsplit { MAX_LISTED_UNSPLIT_BYTES } else { MAX_LISTED_BYTES };
        let mut listed = Listed { keys, records: Vec::new() };
        if is_listed {
            input.decode(&dialect, &mut listed)?;
        }
        let mut expressions = FileExpressions { test_name: &name, resources: Vec::new(), inline_bytes: 0 };
        let (files, side_files) = (expressions.all(&input.files)?, expressions.all(&input.side_files)?);
        let values = context! {
            name, settings, files, side_files, keys, anomaly,
            reader => self.of(reader),
            declaration => reader.declaration(),
            found => java::text(&format!("On {}, {}", snapshot.subject, snapshot.summary)),
            secrets => flags.iter().chain(settings.as_flattened()).any(|code| code.contains("secret(")),
            flags => java::arguments(flags),
            resources => !expressions.resources.is_empty(),
            records => is_listed.then(|| java::arguments(listed.records)),
            written => witness.written,
            byte_keys => witness.rules.byte_keys,
            plan => TemplatePlan::of(&witness.plan),
            unsplit => TemplatePlan::of(&witness.unsplit),
            short_reads => witness.injection.short_reads,
            buffer => witness.injection.buffer,
        };
        let test = (folder.join(format!("{name}.java")), render(template, values)?.into_bytes());
        let resources =
            expressions.resources.into_iter().map(|(name, bytes)| (resources_beside(folder).join(name), bytes));
        [test]
            .into_iter()
            .chain(resources)
            .map(|(path, bytes)| write_atomically(&path, &bytes).map(|()| path))
            .collect()
    }
}

fn render(template: &str, values: minijinja::Value) -> Result<String, Error> {
    let mut jinja = Environment::new();
    jinja.set_trim_blocks(true);
    jinja.set_keep_trailing_newline(true);
    jinja.set_undefined_behavior(UndefinedBehavior::Strict);
    jinja.render_str(template, values).map_err(|cause| Error::Setup(format!("the engine's template is wrong: {cause}")))
}

/// A plan for a template. With neither, the input is read whole.
#[derive(Serialize)]
struct TemplatePlan {
    size: Option<u64>,
    bounds: Option<String>,
}

impl TemplatePlan {
    fn of(plan: &Plan) -> Self {
        match plan {
            Plan::Size(size) => Self { size: Some(*size), bounds: None },
            Plan::Bounds(bounds) => {
                Self { size: None, bounds: Some(java::arguments(bounds.iter().map(u64::to_string).collect())) }
            }
            Plan::Unsplit | Plan::Handover { .. } => Self { size: None, bounds: None },
        }
    }
}

/// Turns files into the Java expressions that write them and give their paths.
struct FileExpressions<'a> {
    test_name: &'a str,
    /// The name and bytes of each that is too large for the source.
    resources: Vec<(String, Vec<u8>)>,
    inline_bytes: usize,
}

impl FileExpressions<'_> {
    fn all(&mut self, files: &[File]) -> Result<Vec<String>, Error> {
        files.iter().map(|file| self.one(file)).collect()
    }

    fn one(&mut self, file: &File) -> Result<String, Error> {
        let content = file.content.slice(0, MAX_BYTES).map_err(Error::at(file.name.as_ref()))?;
        if self.inline_bytes + content.len() <= MAX_INLINE_BYTES {
            self.inline_bytes += content.len();
            let pieces = [java::text(&file.name)].into_iter().chain(content.chunks(PIECE_BYTES).map(java::bytes));
            return Ok(format!("write({})", java::arguments(pieces.collect())));
        }
        let resource = format!("{}.{}.witness", self.test_name, self.resources.len());
        let copy = format!("copy({}, {})", java::text(&file.name), java::text(&resource));
        self.resources.push((resource, content));
        Ok(copy)
    }
}

/// The written records, as the test's `record` makes them.
struct Listed {
    keys: bool,
    records: Vec<String>,
}

impl Visitor for Listed {
    fn record(&mut self, key: Key, value: &[u8], _at: u64) {
        let key = match key {
            Key::Position(position) if self.keys => format!("{position}: ").into_bytes(),
            Key::Bytes(key) if self.keys => [key, b": "].concat(),
            _ => Vec::new(),
        };
        self.records.push(java::bytes(&[&key, value].concat()));
    }
}

fn test_name(replayed: &Replayed) -> String {
    let signature = replayed.finding.signature.to_string();
    let words = signature.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_uppercase() + &word[1..]).collect::<String>() + "Test"
}
