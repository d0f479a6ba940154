//! `replay --emit-junit`: a witness as a JUnit test that needs only Hadoop.

mod java;
mod needs;

use super::stock::LINES_PER_SPLIT;
use crate::gate::{Replayed, Snapshot, write_atomically};
use crate::judge::{Judge, observe};
use crate::{Anomaly, Error, Input, Key, Plan, Projection, Staged, Subject};
use java::{arguments, bytes, text};
use needs::{Reopen, Trials};
use splitcheck_corpora::{File, Format, Visitor};
use std::path::{Path, PathBuf};

/// `#if` keeps the lines up to the next `#` line if all of its words hold. `$WORD` is filled in.
const TEMPLATE: &str = include_str!("../../../../adapters/hadoop/SplitTest.java.in");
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

impl Replayed {
    /// Where the resources go for a test that is written into `folder`. Maven and Gradle look for
    /// them in `src/test/resources`, and not beside the sources.
    pub fn resources_beside(folder: &Path) -> PathBuf {
        if folder.ends_with("java") { folder.with_file_name("resources") } else { folder.into() }
    }

    /// Writes the test into `folder`, and returns the paths of the test and its resources.
    pub fn emit_junit(
        &self,
        snapshot: &Snapshot,
        readers: &[Subject],
        reopen: Reopen,
        folder: &Path,
    ) -> Result<Vec<PathBuf>, Error> {
        let reader = readers.iter().find(|reader| reader.reader_name == self.finding.reader);
        let Some((reader, format)) = reader.and_then(|reader| Some((reader, reader.input_format.as_ref()?))) else {
            return Err(Error::Setup(
                "--emit-junit needs a Hadoop subject; name one, such as hadoop:3.5.0, after the snapshot".into(),
            ));
        };
        if self.input.bytes() > MAX_BYTES || self.input.files.len() > MAX_FILES {
            return Err(Error::Setup(
                "this witness is too large for a test, which takes 16 MiB and 2,000 files".into(),
            ));
        }
        let staged = Staged::new(self.input.clone());
        let judge = Judge::new(reader, &staged, snapshot.cut.rules)?;
        let plan = self.real_plan(&judge)?;
        let window = judge.decoded().window_of(&plan);
        let is_written = window.is_none() && judge.expected.holds_to_written(&plan)?;
        let is_listed = is_written
            && matches!(self.input.format, Format::Lines | Format::Fixed)
            && judge.decoded().facts.decoded_bytes
                <= if plan == Plan::Unsplit { MAX_LISTED_UNSPLIT_BYTES } else { MAX_LISTED_BYTES };
        let keys = self.finding.anomaly == Anomaly::WrongKey
            || judge.decoded().dialect.projection == Projection::KeyTabValue
            || self.input.format == Format::Avro;
        let mut listed = Listed { keys, records: Vec::new() };
        if is_listed {
            self.input.decode(&judge.decoded().dialect, &mut listed)?;
        }
        let unsplit = window.map_or(Plan::Unsplit, |window| Plan::Bounds(vec![window.start, window.end]));

        let trials = Trials::new(&judge, snapshot.cut.rules, &plan, self.injection)?;
        let options = trials.options()?;
        let flags: Vec<_> = trials.jvm_flags(&options, reopen)?.iter().map(|flag| java::flag(flag)).collect();
        let set =
            |(key, value): (&String, &String)| format!("    conf.set({}, {});", text(key), java::setting(key, value));
        let settings: Vec<_> = options.iter().chain(&reader.variant).map(set).collect();
        let name = test_name(snapshot);
        let files = Files::of(&self.input, &trials.side_files()?, &name)?;

        let conditions = [
            ("literal", is_listed),
            ("unsplit", !is_listed),
            ("count", is_written && !is_listed),
            ("ranges", matches!(plan, Plan::Bounds(_))),
            ("flags", !flags.is_empty()),
            ("secrets", flags.iter().chain(&settings).any(|code| code.contains("secret("))),
            ("resources", !files.resources.is_empty()),
            ("mapred", format.mapred),
            ("mapreduce", !format.mapred),
            ("lines", reader.declaration.size_setting.as_deref() == Some(LINES_PER_SPLIT)),
            ("combines", reader.declaration.unordered),
            // The test reads splits as they come, which need not be in file order.
            ("unordered", self.finding.anomaly != Anomaly::Reordered),
            ("keys", keys),
            ("values", !keys && (is_listed || !judge.expected.rules.byte_keys)),
            ("content", !keys && !is_listed && judge.expected.rules.byte_keys),
            ("short-reads", self.injection.short_reads.is_some()),
            ("buffer", self.injection.buffer.is_some()),
        ];
        let source = fill(
            &conditions,
            &[
                ("$NAME", name.clone()),
                ("$FORMAT", format.class.replace('$', ".")),
                ("$FOUND", text(&format!("On {}, {}", snapshot.subject, snapshot.summary))),
                ("$FLAGS", arguments(flags)),
                ("$SETUP", [settings, files.statements].concat().join("\n")),
                ("$EXPECTED", if is_listed { arguments(listed.records) } else { splits(&unsplit) }),
                ("$SPLITS", splits(&plan)),
                ("$COUNT", judge.decoded().digest.count.to_string()),
                ("$BUFFER", self.injection.buffer.unwrap_or_default().to_string()),
                ("$SHORT_READS", self.injection.short_reads.unwrap_or_default().to_string()),
            ],
        );
        let test = (folder.join(name + ".java"), source.into_bytes());
        let resources =
            files.resources.into_iter().map(|(name, bytes)| (Self::resources_beside(folder).join(name), bytes));
        [test]
            .into_iter()
            .chain(resources)
            .map(|(path, bytes)| write_atomically(&path, &bytes).map(|()| path))
            .collect()
    }

    /// A split size, which any job can have, in place of hand-made ranges if it does what they do.
    fn real_plan(&self, judge: &Judge) -> Result<Plan, Error> {
        if let (Plan::Bounds(_), Some(size)) = (&self.plan, self.finding.split_size)
            && observe(judge, &Plan::Size(size), self.injection)?.anomaly
                == self.fails().then_some(self.finding.anomaly)
        {
            return Ok(Plan::Size(size));
        }
        Ok(self.plan.clone())
    }
}

/// How the test gets the witness's files.
#[derive(Default)]
struct Files {
    /// The code that writes them.
    statements: Vec<String>,
    /// The name and bytes of each that is too large for the source.
    resources: Vec<(String, Vec<u8>)>,
    inline_bytes: usize,
}

impl Files {
    fn of(input: &Input, side_files: &[File], test_name: &str) -> Result<Self, Error> {
        let mut files = Self::default();
        for file in &input.files {
            let write = files.write(file, test_name)?;
            files.statements.push(format!("    addInput({write});"));
        }
        for file in side_files {
            let write = files.write(file, test_name)?;
            files.statements.push(format!("    {write};"));
        }
        Ok(files)
    }

    /// An expression that writes `file`, and gives its path.
    fn write(&mut self, file: &File, test_name: &str) -> Result<String, Error> {
        let content = file.content.slice(0, MAX_BYTES).map_err(Error::at(file.name.as_ref()))?;
        if self.inline_bytes + content.len() <= MAX_INLINE_BYTES {
            self.inline_bytes += content.len();
            let pieces = [text(&file.name)].into_iter().chain(content.chunks(PIECE_BYTES).map(bytes));
            return Ok(format!("write({})", arguments(pieces.collect())));
        }
        let resource = format!("{test_name}.{}.witness", self.resources.len());
        let copy = format!("copy({}, {})", text(&file.name), text(&resource));
        self.resources.push((resource, content.to_vec()));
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
        self.records.push(bytes(&[&key, value].concat()));
    }
}

fn splits(plan: &Plan) -> String {
    match plan {
        Plan::Size(size) => format!("splits({size}L)"),
        Plan::Bounds(bounds) => format!("ranges({})", arguments(bounds.iter().map(u64::to_string).collect())),
        Plan::Unsplit | Plan::Handover { .. } => "splits(Math.max(1, totalBytes))".into(),
    }
}

fn test_name(snapshot: &Snapshot) -> String {
    let signature = snapshot.signature.to_string();
    let words = signature.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_uppercase() + &word[1..]).collect::<String>() + "Test"
}

fn fill(conditions: &[(&str, bool)], values: &[(&str, String)]) -> String {
    let (mut source, mut keeping) = (String::new(), true);
    for line in TEMPLATE.split_inclusive('\n') {
        if line.starts_with('#') {
            keeping = line.split_whitespace().skip(1).all(|word| conditions.contains(&(word, true)));
        } else if keeping {
            // No line has two, and a value is never searched, since it may hold a user's text.
            let value = values.iter().find(|(name, _)| line.contains(name));
            source += &value.map_or(line.into(), |(name, value)| line.replacen(name, value, 1));
        }
    }
    source
}
