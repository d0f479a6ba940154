//! The snapshot file: an insta header, then TOML that replays with no generator.

use super::seen::Seen;
use super::store;
use super::stored_file::StoredFile;
use crate::budgets::MAX_FIRST_WITNESS_BYTES;
use crate::error::Error;
use crate::judge::Overrides;
use crate::run::{NewFinding, Reproduced};
use crate::shrink::Counterexample;
use serde::{Deserialize, Serialize};
use splitcheck_corpora::{Content, File, Format, Input, options};
use splitcheck_oracles::text::{escape, hex_word};
use splitcheck_oracles::{Form, Injection, Mark, Options, Plan, Signature, Stretch, Witness};
use std::io;
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
/// What stands in place of an empty list of records.
const NOTHING: &str = "nothing";

/// One finding, as it is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    pub(super) version: u32,
    /// The subject's name. It is only ever a label: opening a snapshot runs nothing that it names.
    pub subject: String,
    pub(crate) reader: String,
    pub(crate) corpus: String,
    pub(crate) case: String,
    /// Whether the fault is gone, and the snapshot stays to keep it so.
    pub(crate) fixed: bool,
    /// What goes wrong: the heading of its finding.
    pub summary: String,
    pub(crate) signature: Signature,
    /// The fault's other forms, whose failures `seen` pins too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) forms: Vec<Form>,
    pub(crate) input: StoredInput,
    pub(crate) cut: Cut,
    pub(crate) output: Output,
    pub(crate) seen: Seen,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) first: Option<First>,
}

/// The witness as it was first seen, before shrinking.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct First {
    /// A digest of what each range of the plan returned.
    #[serde(with = "hex_word")]
    pub output: u64,
    pub input: StoredInput,
    pub cut: Cut,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredInput {
    format: Format,
    #[serde(default, skip_serializing_if = "Options::is_empty")]
    options: Options,
    files: Vec<StoredFile>,
    /// Those of a user's file are never kept. They are taken from beside it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    side_files: Vec<StoredFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cut {
    pub split_size: Option<u64>,
    pub plan: Plan,
    #[serde(default, skip_serializing_if = "Injection::is_none")]
    pub injection: Injection,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Overrides,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Output {
    /// Of what each range of the plan returned. The lines below are for people.
    #[serde(with = "hex_word")]
    pub digest: u64,
    expected: String,
    reads: Vec<String>,
}

fn is_default(rules: &Overrides) -> bool {
    *rules == Overrides::default()
}

impl Output {
    /// A private witness shows counts and no records.
    pub fn of(witness: &Witness, digest: u64, is_private: bool) -> Self {
        let stretch = |stretch: &Stretch| {
            let text = if is_private { format!("{} withheld", stretch.count) } else { stretch.text.clone() };
            if stretch.mark == Mark::Right {
                text
            } else {
                format!("{text} ({})", format!("{:?}", stretch.mark).to_lowercase())
            }
        };
        let list = |stretches: &[Stretch]| {
            if stretches.is_empty() {
                NOTHING.into()
            } else {
                stretches.iter().map(stretch).collect::<Vec<_>>().join(", ")
            }
        };
        let read = |read: &splitcheck_oracles::Read| {
            let failure = read.failure.as_ref().map_or(String::new(), |failure| {
                format!(", then {} {}", failure.anomaly, escape(failure.class.as_bytes()))
            });
            format!("{} {}{}", read.label, list(&read.records), failure.trim_end())
        };
        Self { digest, expected: list(&witness.expected), reads: witness.reads.iter().map(read).collect() }
    }
}

impl Snapshot {
    pub(crate) fn of(found: &NewFinding, rules: Overrides, seen: Seen) -> Result<Self, Error> {
        let NewFinding { finding, stored, is_private, is_users, .. } = found;
        let cut = |Reproduced { counterexample, witness, .. }: &Reproduced| {
            let Counterexample { plan, injection, .. } = counterexample;
            Cut { split_size: witness.split_size, plan: plan.clone(), injection: *injection, rules }
        };
        let is_kept = |first: &&Reproduced| *is_users || first.witness.input_bytes <= MAX_FIRST_WITNESS_BYTES;
        let first = found.first.as_ref().filter(is_kept).map(|first| {
            let input = StoredInput::of(&first.counterexample.input, *is_users);
            input.map(|input| First { output: first.output, input, cut: cut(first) })
        });
        let labelled = |form: &Form| Form { case: super::case_label(&form.case).into(), ..form.clone() };
        Ok(Self {
            version: VERSION,
            subject: finding.subject.clone(),
            reader: finding.reader.clone(),
            corpus: found.corpus.clone(),
            case: super::case_label(&finding.case).into(),
            fixed: false,
            summary: finding.heading.clone(),
            signature: finding.signature.clone(),
            forms: finding.forms.iter().map(labelled).collect(),
            input: StoredInput::of(&stored.counterexample.input, *is_private)?,
            cut: cut(stored),
            output: Output::of(&stored.witness, stored.output, *is_private),
            seen,
            first: first.transpose()?,
        })
    }

    /// Reads and validates a `.snap` or `.snap.new` file.
    pub fn load(path: &Path) -> Result<Self, Error> {
        Self::parse(&store::read_body(path)?).map_err(|cause| Error::at(path)(io::Error::other(cause)))
    }

    /// Parses and validates the text below a snapshot's header.
    pub fn parse(body: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let explain = |error: toml::de::Error| {
            let line = error.span().map_or(String::new(), |span| {
                format!("line {}: ", body.as_bytes()[..span.start.min(body.len())].split(|byte| *byte == b'\n').count())
            });
            format!("not a whole splitcheck snapshot: {line}{}", splitcheck_oracles::text::printable(error.message()))
        };
        let Versioned { version } = toml::from_str(body).map_err(explain)?;
        if version != VERSION {
            return Err(format!(
                "the snapshot has format version {version}, and this splitcheck reads version {VERSION}; upgrade splitcheck"
            ));
        }
        let snapshot: Self = toml::from_str(body).map_err(explain)?;
        snapshot.first.iter().try_for_each(|first| first.input.validate(&first.cut))?;
        snapshot.input.validate(&snapshot.cut).map(|()| snapshot)
    }

    /// Which of the subject's readers it was made with.
    pub fn reader(&self) -> &str {
        &self.reader
    }

    pub(crate) fn body(&self) -> String {
        toml::to_string_pretty(self).expect("a snapshot is plain data")
    }

    /// Whether the witness had records to return, for the reader that it was made with.
    pub(super) fn expects_records(&self) -> bool {
        self.output.expected != NOTHING
    }
}

impl StoredInput {
    fn of(input: &Input, is_private: bool) -> Result<Self, Error> {
        let store = |files: &[File]| {
            let store = |file: &File| StoredFile::of(file, is_private).map_err(Error::at(file.name.as_ref()));
            files.iter().map(store).collect::<Result<_, _>>()
        };
        Ok(Self {
            format: input.format,
            options: options::shareable(&input.options),
            files: store(&input.files)?,
            side_files: if is_private { Vec::new() } else { store(&input.side_files)? },
        })
    }

    fn validate(&self, cut: &Cut) -> Result<(), String> {
        let Self { files, options, .. } = self;
        let contents = files.iter().map(StoredFile::content).collect::<Result<Vec<_>, _>>()?;
        self.side_files.iter().try_for_each(|file| file.content().map(drop))?;
        let length = contents.first().ok_or("the snapshot has no file")?.as_ref().map_or(files[0].length, Content::len);
        if let Some(key) = options.keys().find(|key| !options::shareable(options).contains_key(*key)) {
            return Err(format!("a snapshot may not set the option {key:?}; pass it with -D"));
        }
        let Injection { short_reads, buffer } = cut.injection;
        let fits = match &cut.plan {
            Plan::Bounds(bounds) => {
                files.len() == 1
                    && bounds.len() >= 2
                    && bounds.is_sorted_by(|a, b| a < b)
                    && bounds[bounds.len() - 1] <= length
            }
            _ if files.iter().any(|file| !file.islands.is_empty()) => false,
            Plan::Size(size) => *size > 0,
            Plan::Unsplit | Plan::Handover { .. } => true,
        };
        if !fits
            || cut.split_size == Some(0)
            || [short_reads, buffer].iter().flatten().any(|size| !(1..=1 << 20).contains(size))
        {
            return Err("the snapshot's plan does not fit its file".into());
        }
        Ok(())
    }

    /// Whether it lacks the bytes of a user's file.
    pub(super) fn withholds(&self) -> bool {
        self.files.iter().any(StoredFile::is_withheld)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.length).sum()
    }

    /// The input, unless it withholds a file that is not among `users_files`, or in such a folder.
    pub(super) fn load(&self, users_files: &[PathBuf]) -> Result<Option<Input>, Error> {
        let mut input = Input { options: self.options.clone(), ..Input::of_files(self.format, Vec::new()) };
        for stored in &self.files {
            let kept = stored.content().map_err(Error::Setup)?.map(|content| (content, Vec::new()));
            let Some((content, beside)) = kept.map_or_else(|| stored.find(users_files), |kept| Ok(Some(kept)))? else {
                return Ok(None);
            };
            input.files.push(File { name: stored.name.clone(), content });
            input.side_files.extend(beside);
        }
        for stored in &self.side_files {
            let content = stored.content().map_err(Error::Setup)?;
            input.side_files.extend(content.map(|content| File { name: stored.name.clone(), content }));
        }
        Ok(Some(input))
    }
}
