//! `splitcheck inspect`.

use crate::output::{print, style};
use crate::values;
use anyhow::{Context, Result, bail};
use clap::Args;
use splitcheck::corpora::formats::row_group::RowGroup;
use splitcheck::corpora::{Format, Visitor, options, row, user_input};
use splitcheck::driver::ownership;
use splitcheck::oracles::text::{counted, escape, grouped};
use splitcheck::oracles::{Landmark, Outcome};
use splitcheck::reports::text::table;
use splitcheck::{Dialect, Key, Projection, Range};
use std::path::PathBuf;

const SHOWN_BYTES: usize = 200;

/// Show a file's format, codec, records and landmarks, and which split owns what
#[derive(Args, Debug)]
#[command(after_help = "Example:\n  splitcheck inspect part-00000 --split-size 128M")]
pub struct Inspect {
    file: PathBuf,
    /// Also show the records that each of Hadoop's splits of this size owns
    #[arg(long, value_name = "N", value_parser = values::size)]
    split_size: Option<u64>,
    /// How many records, landmarks and splits to show
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
    /// An option to read it with; repeats
    #[arg(short = 'D', value_name = "KEY=VALUE", value_parser = values::define)]
    define: Vec<(String, String)>,
}

impl Inspect {
    pub fn run(self) -> Result<Outcome> {
        print(&self.describe().with_context(|| self.file.display().to_string())?)?;
        Ok(Outcome::Holds)
    }

    fn describe(&self) -> Result<String> {
        let (corpus, input) = user_input(&self.file, &self.define.iter().cloned().collect())?;
        if input.format == Format::Unknown {
            bail!("its format is unknown; if it is one of the corpora's, name that with -D {}=NAME", options::FORMAT);
        }
        let mut seen = Seen {
            records: Listed::new(self.limit),
            landmarks: Listed::new(self.limit),
            has_rows: input.format == Format::Parquet,
        };
        let dialect = Dialect { projection: Projection::Fields, ..Dialect::HADOOP };
        let facts = input.decode(&dialect, &mut seen).map_err(|error| error.cause)?;
        let mut summary =
            vec![("format", corpus.into()), ("size", counted(input.bytes(), "byte")), ("layout", facts.layout)];
        summary.extend(facts.header);
        summary.extend(
            facts.metadata.iter().map(|(key, value)| ("metadata", format!("{} = {}", shown(key), shown(value)))),
        );
        summary.push(("splittable", if input.splittable(&input.files[0]) { "yes" } else { "no" }.into()));
        summary.extend([("records", grouped(seen.records.total)), ("landmarks", grouped(seen.landmarks.total))]);
        let mut text: String = summary.iter().map(|(name, value)| format!("{name:<12}{value}\n")).collect();
        text += &seen.records.table(&["record", "at", "key", "value"]);
        text += &seen.landmarks.table(&["landmark", "bytes", "first bit"]);
        let owned = self.split_size.map(|size| ownership(input, facts.decoded_bytes, size)).transpose()?;
        text += &self.row_groups(&facts.row_groups, owned.as_deref());
        text.extend(owned.map(|owned| self.splits(&owned)));
        Ok(text)
    }

    fn row_groups(&self, groups: &[RowGroup], splits: Option<&[(Range, u64)]>) -> String {
        let mut listed = Listed::new(self.limit);
        for group in groups {
            let stored = group.file_offset.map_or("none".into(), |offset| offset.to_string());
            let owner = |offset| Some(splits?.iter().find(|(range, _)| range.contains(offset))?.0.to_string());
            let facts = [group.bytes.to_string(), grouped(group.rows), group.midpoint().to_string(), stored];
            let owners = [group.midpoint(), group.bytes.start].into_iter().filter_map(owner);
            listed.add(|number| [number.to_string()].into_iter().chain(facts).chain(owners).collect());
        }
        let headings = ["row group", "bytes", "rows", "midpoint", "file_offset", "owner by midpoint", "by first page"];
        listed.table(&headings[..if splits.is_some() { 7 } else { 5 }])
    }

    fn splits(&self, owned: &[(Range, u64)]) -> String {
        let (mut owners, mut before) = (Listed::new(self.limit), 0);
        for (index, (range, count)) in owned.iter().enumerate().filter(|(_, (_, count))| *count > 0) {
            let records = format!("{} to {}", grouped(before + 1), grouped(before + count));
            owners.add(|_| vec![grouped(index as u64 + 1), range.to_string(), grouped(*count), records]);
            before += count;
        }
        let (splits, idle) = (counted(owned.len() as u64, "split"), grouped(owned.len() as u64 - owners.total));
        format!("{}\n{splits}, {idle} with no record\n", owners.table(&["split", "range", "owns", "records"]))
    }
}

fn shown(bytes: &[u8]) -> String {
    // Metadata is often JSON, whose quotes read better unescaped.
    let pieces: Vec<_> = bytes[..bytes.len().min(SHOWN_BYTES)].split(|byte| *byte == b'"').map(escape).collect();
    let start = pieces.join("\"");
    if bytes.len() > SHOWN_BYTES { format!("{start}... ({})", counted(bytes.len() as u64, "byte")) } else { start }
}

/// The first rows of a table, and how many it would have.
struct Listed {
    rows: Vec<Vec<String>>,
    limit: usize,
    total: u64,
}

impl Listed {
    fn new(limit: usize) -> Self {
        Self { rows: Vec::new(), limit, total: 0 }
    }

    /// `row` is given its number.
    fn add(&mut self, row: impl FnOnce(u64) -> Vec<String>) {
        self.total += 1;
        if self.rows.len() < self.limit {
            self.rows.push(row(self.total));
        }
    }

    fn table(self, headings: &[&str]) -> String {
        match (self.rows.len() as u64, self.total) {
            (0, _) => String::new(),
            (rows, total) if rows == total => format!("\n{}", table(headings, self.rows, style())),
            (rows, total) => format!("\n{}and {} more\n", table(headings, self.rows, style()), grouped(total - rows)),
        }
    }
}

struct Seen {
    records: Listed,
    landmarks: Listed,
    has_rows: bool,
}

impl Visitor for Seen {
    fn record(&mut self, key: Key, value: &[u8], at: u64) {
        self.records.add(|number| {
            let key = match key {
                Key::None => String::new(),
                Key::Position(position) => position.to_string(),
                Key::Bytes(key) => shown(key),
            };
            vec![
                number.to_string(),
                at.to_string(),
                key,
                if self.has_rows {
                    row::show(&value[..value.len().min(SHOWN_BYTES)], value.len() <= SHOWN_BYTES)
                } else {
                    shown(value)
                },
            ]
        });
    }

    fn landmark(&mut self, Landmark { kind, bytes, bit }: Landmark) {
        self.landmarks.add(|_| vec![kind.to_string(), bytes.to_string(), bit.to_string()]);
    }
}
