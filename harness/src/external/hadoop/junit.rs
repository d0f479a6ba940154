//! `replay --emit-junit`: a witness as a JUnit test that needs only Hadoop.

use super::stock::LINES_PER_SPLIT;
use crate::gate::{Replayed, Snapshot, write_atomically};
use crate::judge::{Judge, observe};
use crate::{Anomaly, Error, Key, Plan, Projection, Staged, Subject};
use splitcheck_corpora::{Format, Visitor, options};
use std::path::{Path, PathBuf};

/// `#if` keeps the lines up to the next `#` line if all of its words hold. `$WORD` is filled in.
const TEMPLATE: &str = include_str!("../../../adapters/hadoop/SplitTest.java.in");
/// Java allows 64 KB of code in a method and as much in a string, which bounds a file's pieces.
const MAX_BYTES: u64 = 16 << 20;
const MAX_PIECES: usize = 2000;
const PIECE_BYTES: usize = 24;
/// Past this many bytes, the records are not spelled out.
const MAX_LISTED_BYTES: u64 = 2000;
/// A read that is wrong even unsplit has nothing else to be compared with.
const MAX_LISTED_UNSPLIT_BYTES: u64 = 30_000;

impl Replayed {
    /// Writes the test into `folder`, and returns its path.
    pub fn emit_junit(&self, snapshot: &Snapshot, readers: &[Subject], folder: &Path) -> Result<PathBuf, Error> {
        let reader = readers.iter().find(|reader| reader.reader_name == self.finding.reader);
        let Some((reader, format)) = reader.and_then(|reader| Some((reader, reader.input_format.as_ref()?))) else {
            return Err(Error::Setup(
                "--emit-junit needs a Hadoop subject; name one, such as hadoop:3.5.0, after the snapshot".into(),
            ));
        };
        if self.input.bytes() > MAX_BYTES || self.input.files.len() > MAX_PIECES {
            return Err(Error::Setup(
                "this witness is too large for a Java source file, which holds 16 MiB at most".into(),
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
        let by_hand = |plan: &Plan| matches!(plan, Plan::Bounds(_));

        let conditions = [
            ("literal", is_listed),
            ("unsplit", !is_listed),
            ("count", is_written && !is_listed),
            ("sizes", !by_hand(&plan) || !(is_listed || by_hand(&unsplit))),
            ("ranges", by_hand(&plan)),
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
        let name = test_name(snapshot);
        let source = fill(
            &conditions,
            &[
                ("$NAME", name.clone()),
                ("$FORMAT", format.class.replace('$', ".")),
                ("$FOUND", text(&format!("On {}, {}", snapshot.subject, snapshot.summary))),
                ("$SETUP", self.setup()?),
                ("$EXPECTED", if is_listed { arguments(listed.records) } else { splits(&unsplit) }),
                ("$SPLITS", splits(&plan)),
                ("$COUNT", judge.decoded().digest.count.to_string()),
                ("$BUFFER", self.injection.buffer.unwrap_or_default().to_string()),
                ("$SHORT_READS", self.injection.short_reads.unwrap_or_default().to_string()),
            ],
        );
        std::fs::create_dir_all(folder).map_err(Error::at(folder))?;
        let path = folder.join(name + ".java");
        write_atomically(&path, source.as_bytes()).map(|()| path)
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

    /// The statements that set the options and write the files.
    fn setup(&self) -> Result<String, Error> {
        let set = |(key, value): (&String, &String)| format!("    conf.set({}, {});", text(key), text(value));
        let mut statements: Vec<_> = options::shareable(&self.input.options).iter().map(set).collect();
        let piece = PIECE_BYTES.max(self.input.bytes() as usize / MAX_PIECES);
        for file in &self.input.files {
            let content = file.content.slice(0, MAX_BYTES).map_err(Error::at(file.name.as_ref()))?;
            let pieces = [text(&file.name)].into_iter().chain(content.chunks(piece).map(bytes));
            statements.push(format!("    write({});", arguments(pieces.collect())));
        }
        Ok(statements.join("\n"))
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

fn arguments(arguments: Vec<String>) -> String {
    let line = arguments.join(", ");
    if line.len() <= 60 { line } else { format!("\n        {}", arguments.join(",\n        ")) }
}

fn bytes(bytes: &[u8]) -> String {
    literal(bytes.iter().map(|byte| u16::from(*byte)))
}

fn text(text: &str) -> String {
    literal(text.encode_utf16())
}

/// A Java string. Java reads `\u` escapes before anything else, so a quote or a line end never has one.
fn literal(units: impl Iterator<Item = u16>) -> String {
    let escaped = units.map(|unit| match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\\' | b'\n' | b'\r' | b'\t')) => byte.escape_ascii().to_string(),
        Ok(byte @ b' '..=b'~') => char::from(byte).into(),
        Ok(byte) => format!("\\{byte:03o}"),
        Err(_) => format!("\\u{unit:04x}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
