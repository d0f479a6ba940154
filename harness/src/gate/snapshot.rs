//! The snapshot file: an insta header, then TOML that replays with no generator.

use super::store;
use super::stored_file::StoredFile;
use crate::run::Evidence;
use crate::shrink::Specimen;
use crate::{Error, Input, Overrides, Plan};
use serde::{Deserialize, Serialize};
use splitcheck_corpora::{Content, File, Format, options};
use splitcheck_oracles::text::{escape, hex_word};
use splitcheck_oracles::{Injection, Mark, Options, Signature, Stretch, Witness};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;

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
    pub(crate) summary: String,
    pub(crate) signature: Signature,
    pub(crate) input: StoredInput,
    pub(crate) cut: Cut,
    pub(crate) output: Output,
    pub(crate) seen: Seen,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredInput {
    format: Format,
    #[serde(default, skip_serializing_if = "Options::is_empty")]
    options: Options,
    files: Vec<StoredFile>,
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

/// For each case at the default seed, a digest of its failing plans and their output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Seen {
    /// How those cases were swept. Empty if none was.
    pub recipe: String,
    pub cases: BTreeMap<String, String>,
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
                "nothing".into()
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
    pub(crate) fn of(evidence: &Evidence, rules: Overrides, seen: Seen) -> Result<Self, Error> {
        let Evidence { finding, stored, is_private, .. } = evidence;
        let Specimen { input, plan, injection, .. } = &stored.specimen;
        let files =
            input.files.iter().map(|file| StoredFile::of(file, *is_private).map_err(Error::at(file.name.as_ref())));
        Ok(Self {
            version: VERSION,
            subject: finding.subject.clone(),
            reader: finding.reader.clone(),
            corpus: evidence.corpus.clone(),
            case: super::case_label(&finding.case).into(),
            fixed: false,
            summary: stored.witness.summary.clone(),
            signature: finding.signature.clone(),
            input: StoredInput {
                format: input.format,
                options: options::shareable(&input.options),
                files: files.collect::<Result<_, _>>()?,
            },
            cut: Cut { split_size: stored.witness.split_size, plan: plan.clone(), injection: *injection, rules },
            output: Output::of(&stored.witness, stored.output, *is_private),
            seen,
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
        snapshot.validate().map(|()| snapshot)
    }

    fn validate(&self) -> Result<(), String> {
        let StoredInput { files, options, .. } = &self.input;
        let contents = files.iter().map(StoredFile::content).collect::<Result<Vec<_>, _>>()?;
        let length = contents.first().ok_or("the snapshot has no file")?.as_ref().map_or(files[0].length, Content::len);
        if let Some(key) = options.keys().find(|key| !options::shareable(options).contains_key(*key)) {
            return Err(format!("a snapshot may not set the option {key:?}; pass it with -D"));
        }
        let Injection { short_reads, buffer } = self.cut.injection;
        let fits = match &self.cut.plan {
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
            || self.cut.split_size == Some(0)
            || [short_reads, buffer].iter().flatten().any(|size| !(1..=1 << 20).contains(size))
        {
            return Err("the snapshot's plan does not fit its file".into());
        }
        Ok(())
    }

    /// Which of the subject's readers it was made with.
    pub fn reader(&self) -> &str {
        &self.reader
    }

    pub(crate) fn body(&self) -> String {
        toml::to_string_pretty(self).expect("a snapshot is plain data")
    }

    /// Whether it lacks the bytes of a user's file.
    pub(super) fn withholds(&self) -> bool {
        self.input.files.iter().any(|file| file.bytes.is_none())
    }

    pub(super) fn input_bytes(&self) -> u64 {
        self.input.files.iter().map(|file| file.length).sum()
    }

    /// The input, unless it withholds a file that is not among `users_files`, or in such a folder.
    pub(super) fn input(&self, users_files: &[PathBuf]) -> Result<Option<Input>, Error> {
        let mut files = Vec::new();
        for stored in &self.input.files {
            let kept = stored.content().map_err(Error::Setup)?;
            let Some(content) = kept.map_or_else(|| stored.find(users_files), |kept| Ok(Some(kept)))? else {
                return Ok(None);
            };
            files.push(File { name: stored.name.clone(), content });
        }
        Ok(Some(Input { options: self.input.options.clone(), ..Input::of_files(self.input.format, files) }))
    }
}
