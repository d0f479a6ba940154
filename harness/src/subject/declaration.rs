//! What a reader says that it can do. Rust subjects build it, adapters send it, and `splitcheck.toml`
//! supplies it for a class or a command. `docs/declarations.md` describes each key.

use crate::budgets::Pace;
use crate::error::Error;
use serde::{Deserialize, Serialize};
use splitcheck_corpora::{Case, Dialect, Feature, Format, Input, options};
use splitcheck_oracles::Options;
use std::collections::BTreeMap;

/// Keys of a declaration with their values, to be laid over another.
pub type Amendment = serde_json::Map<String, serde_json::Value>;

/// What a reader can do. The default is a reader of any range of any input that it is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Declaration {
    /// What it reads when nothing is asked for, each as `CORPUS[/CASE][@SEED]`. The default is `text`.
    pub corpora: Option<Vec<String>>,
    /// The formats that it takes, if not all.
    pub formats: Option<Vec<Format>>,
    /// Those options of the corpora that it takes, if not all.
    pub options: Option<Vec<String>>,
    /// It is given no input that sets one of these options, whether a corpus or the user sets it.
    pub lacks_options: Vec<String>,
    /// It is given no input with one of these.
    pub lacks: Vec<Feature>,
    /// It is given only input with one of these, if any are listed.
    pub needs: Vec<Feature>,
    /// Which of the corpora and files that the user names it is given.
    pub scope: Option<Scope>,
    /// Whether it writes inputs of its own from seeded records, through [`crate::BatchReader::write`].
    pub writes: bool,
    /// It may refuse an input with one of these, beside those that any reader may refuse.
    pub refuses: Vec<Feature>,
    /// It may not refuse an input for one of these, though other readers may.
    pub handles: Vec<Feature>,
    /// Sets of its own options, by name. It is checked under each, as well as with none.
    pub variants: BTreeMap<String, Options>,

    /// Holds it to what was written, not merely to its own unsplit read.
    pub dialect: Option<Dialect>,
    /// Whether its records are rows of fields, which holds it to the fields that were written.
    pub rows: bool,
    /// Whether its records come in no particular order.
    pub unordered: bool,

    /// Where its splitter cuts. Without this, the splitter is asked.
    pub cuts: Option<Cuts>,
    /// It leaves an input with one of these whole, though the format could be cut.
    pub unsplittable: Vec<Feature>,
    /// The shortest split that it is ever given, but for a file's last.
    pub min_split_size: Option<u64>,
    /// What its split size counts. Without this it is bytes, unless the splitter shows otherwise.
    pub size_unit: Option<SizeUnit>,
    /// The setting through which its users choose a split size, for findings to name.
    pub size_setting: Option<String>,
    /// What its users call the options of the corpora, for findings to name: `comment` for `csv.comment`.
    pub option_names: BTreeMap<String, String>,
    /// A setting that must be given the number of splits as well, for that size to take effect.
    pub count_setting: Option<String>,
    /// Whether a size of 0 asks it for the input whole.
    pub reads_whole: bool,
    /// Whether its error at a size below the longest record means that it declines that size.
    pub declines_short_sizes: bool,
    /// For a job that cannot count its pieces: whether its size is known to cut the input.
    pub vouches_for_size: bool,
    /// Whether it gives up the tail of a running read when asked.
    pub hands_over: bool,

    /// The split size that its users get if they set none.
    pub default_split_size: Option<u64>,
    /// The sizes of its buffers, in bytes.
    pub buffer_sizes: Vec<u64>,
    /// The sizes of its batches, in records.
    pub batch_sizes: Vec<u64>,
    /// What a read costs.
    pub pace: Option<Pace>,
    /// Whether it honours short reads and a buffer size. A Rust reader does, through its [`crate::Source`].
    pub injectable: Option<bool>,
}

/// Which of the corpora and files that the user names go to a reader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    /// All of them.
    #[default]
    Anything,
    /// Its own corpora, and users' files that belong with those.
    OwnFormats,
    /// Its own corpora, and no user's file.
    Generated,
}

/// Where a subject can be cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cuts {
    /// At any byte, so it is judged on ranges made by hand too.
    Anywhere,
    /// It is judged only on the splits that it makes.
    OwnSplits,
    /// It leaves each file whole.
    Never,
}

/// What a split size counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SizeUnit {
    /// The bytes in a split.
    Bytes,
    /// The splits of the input.
    Count,
    /// The lines in a split.
    Lines,
}

impl Declaration {
    pub(crate) fn of_corpora(corpora: &[&str]) -> Self {
        Self { corpora: Some(corpora.iter().map(|corpus| corpus.to_string()).collect()), ..Self::default() }
    }

    /// This declaration with the keys of `amendment` replaced. An error is a clause that names the key.
    pub fn amended(&self, amendment: &Amendment) -> Result<Self, String> {
        let mut all = serde_json::to_value(self).expect("a declaration is plain data");
        let mut amended = self.clone();
        for (key, value) in amendment {
            all[key] = value.clone();
            amended = Self::deserialize(&all).map_err(|cause| format!("{key}: {cause}"))?;
        }
        amended.validate().map(|()| amended)
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        self.corpora.iter().flatten().try_for_each(|selector| Case::select(selector).map(drop))?;
        if let Some(key) = self.options.iter().flatten().find(|key| !options::OF_CORPORA.contains(&key.as_str())) {
            return Err(format!("options: no corpus sets {key:?}; choose from {}", options::OF_CORPORA.join(", ")));
        }
        let sizes = [self.min_split_size, self.default_split_size].into_iter().flatten();
        match sizes
            .chain([&self.buffer_sizes[..], &self.batch_sizes].concat())
            .find(|size| !(1..1 << 40).contains(size))
        {
            Some(size) => Err(format!("{size} is no size; give one from 1 to 2^40")),
            None => Ok(()),
        }
    }

    /// The selectors of what it reads when nothing is asked for.
    pub(crate) fn selectors(&self) -> Vec<&str> {
        self.corpora.as_ref().map_or(vec!["text"], |corpora| corpora.iter().map(String::as_str).collect())
    }

    /// Whether some of those are in this corpus.
    pub(crate) fn names_corpus(&self, corpus: &str) -> bool {
        self.selectors().iter().any(|selector| corpus_of(selector) == corpus)
    }

    pub(crate) fn takes(&self, input: &Input) -> Result<bool, Error> {
        let mut needed = input.options.keys().filter(|key| options::OF_CORPORA.contains(&key.as_str()));
        let is_unclaimed = |feature: &Feature| !self.handles.contains(feature) && !self.needs.contains(feature);
        let unclaimed: Vec<_> = input.opt_in_features().iter().copied().filter(is_unclaimed).collect();
        Ok(self.formats.as_ref().is_none_or(|formats| formats.contains(&input.format))
            && self.options.as_ref().is_none_or(|taken| needed.all(|key| taken.contains(key)))
            && !self.lacks_options.iter().any(|key| input.options.contains_key(key))
            && !input.has_any(&self.lacks)?
            && !input.has_any(&unclaimed)?
            && (self.needs.is_empty() || input.has_any(&self.needs)?))
    }

    /// Whether it says enough to tell which records it should find in this input.
    pub(crate) fn settles_records(&self, input: &Input) -> Result<bool, Error> {
        // Few readers can skip a footer, and the others ignore the option, so it binds only those that name it.
        let skips_footers = self.handles.contains(&Feature::Footer)
            || self.options.iter().flatten().any(|key| key == options::CSV_SKIP_FOOTER);
        // One that does not decompress parses the stored bytes, and need not fail on them.
        let decompresses = self.dialect.is_some()
            || self.handles.iter().any(|feature| matches!(feature, Feature::Gzip | Feature::Bzip2));
        Ok((decompresses || !input.is_compressed())
            && (skips_footers || !input.options.contains_key(options::CSV_SKIP_FOOTER))
            && if self.rows { input.has_agreed_fields(self.dialect)? } else { self.dialect.is_some() })
    }

    pub(crate) fn may_refuse(&self, input: &Input) -> Result<bool, Error> {
        let by_any = |feature: &Feature| feature.is_refusable_in(input.format) && !self.handles.contains(feature);
        let is_refusable = |feature: &Feature| by_any(feature) || self.refuses.contains(feature);
        Ok(input.features()?.iter().any(is_refusable))
    }

    /// Whether it says that it leaves this input whole.
    pub(crate) fn leaves_whole(&self, input: &Input) -> Result<bool, Error> {
        Ok(self.cuts == Some(Cuts::Never) || self.has_unsplittable_feature(input)?)
    }

    pub(crate) fn has_unsplittable_feature(&self, input: &Input) -> Result<bool, Error> {
        Ok(input.has_any(&self.unsplittable)?)
    }

    /// The value of its size setting that cuts `length` bytes into splits of `size`, or of its minimum.
    pub fn setting_for(&self, size: u64, length: u64) -> u64 {
        let size = size.max(self.min_split_size.unwrap_or(1));
        match self.size_unit {
            _ if self.reads_whole && size >= length => 0,
            Some(SizeUnit::Count) => length.div_ceil(size).max(1),
            _ => size,
        }
    }
}

/// The corpus that `CORPUS[/CASE][@SEED]` names.
pub(crate) fn corpus_of(selector: &str) -> &str {
    selector.split(['/', '@']).next().unwrap_or(selector)
}
