//! The units of work in a request: cases and files, in the fixed order that shards divide.

use super::Target;
use super::user_files::{Neighbours, files_in};
use crate::error::Error;
use crate::judge::Truth;
use crate::subject::{Scope, Subject, corpus_of};
use crate::sweep::Origin;
use splitcheck_corpora::cases::DEFAULT_SEED;
use splitcheck_corpora::{CORPORA, Case, DecodeError, Format, Input, options, user_file, user_input};
use std::io::ErrorKind;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) enum Unit {
    Case(Case),
    File(PathBuf, Arc<Neighbours>),
    /// What the subject's own writer makes at this seed.
    Written(u64),
}

/// A unit's inputs, with the user's options added.
pub(crate) struct Loaded {
    pub corpus: &'static str,
    pub case: String,
    pub origin: Origin,
    pub inputs: Vec<Input>,
    /// Says why a user's file is taken to be of an unknown format, though it looked like a known one.
    pub note: Option<String>,
}

impl Unit {
    /// Loads it for `targets`, of which the first leads, and gives it to `check`. A user's own reader may know a
    /// file that splitcheck cannot decode, so that is then checked as one of an unknown format.
    pub fn load_and_check<T>(
        &self,
        targets: &[&Target],
        check: impl Fn(&Loaded) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let load_and_check = |undecoded| check(&self.load(targets[0], undecoded)?);
        let needs_decoding = |target: &&Target| {
            let is_told = target.request.defines.contains_key(options::FORMAT);
            let is_own = |reader: &Subject| reader.scope() == Scope::Anything && reader.declaration.dialect.is_none();
            is_told || target.request.overrides.truth == Some(Truth::Written) || !target.readers.iter().all(is_own)
        };
        match (self, load_and_check(None)) {
            (Self::File(path, _), Err(Error::Decode(error))) => match targets.iter().any(needs_decoding) {
                true => Err(Error::File { path: path.clone(), cause: error.cause }),
                false => load_and_check(Some(error)),
            },
            (_, checked) => checked,
        }
    }

    fn load(&self, target: &Target, undecoded: Option<DecodeError>) -> Result<Loaded, Error> {
        let defines = &target.request.defines;
        let mut loaded = self.unloaded();
        loaded.inputs = match self {
            Self::Case(case) => case.inputs(),
            Self::Written(seed) => super::written::inputs(&target.readers[0], defines, *seed)?,
            Self::File(path, neighbours) => {
                let (corpus, mut input) = match &undecoded {
                    Some(_) => {
                        ("unknown", Input::of_files(Format::Unknown, vec![user_file(path).map_err(Error::at(path))?]))
                    }
                    None => user_input(path, defines).map_err(|cause| match cause.kind() {
                        ErrorKind::InvalidData => DecodeError { file: loaded.case.clone(), cause }.into(),
                        _ => Error::at(path)(cause),
                    })?,
                };
                if !target.readers.iter().any(|reader| self.is_for(reader, corpus)) {
                    let cause = format!("{} has no reader for this file, whose format is {corpus}", target.name());
                    return Err(Error::at(path)(std::io::Error::other(cause)));
                }
                input.side_files = neighbours.beside(path);
                loaded.note = undecoded.map(|DecodeError { cause, .. }| {
                    format!("splitcheck cannot decode this file ({cause}), so no cut is aimed at a landmark.")
                });
                loaded.corpus = corpus;
                vec![input]
            }
        };
        loaded.inputs.iter_mut().for_each(|input| input.options.extend(defines.clone()));
        if let Origin::Case(inputs) = &mut loaded.origin {
            *inputs = loaded.inputs.len();
        }
        Ok(loaded)
    }

    /// Its names, as far as they are known without reading anything.
    pub fn unloaded(&self) -> Loaded {
        let (corpus, case, origin) = match self {
            Self::Case(case) => (case.corpus.name, case.to_string(), Origin::Case(0)),
            Self::Written(seed) => ("written", format!("written/records@{seed}"), Origin::Case(0)),
            Self::File(path, _) => ("unknown", path.to_string_lossy().into(), Origin::User),
        };
        Loaded { corpus, case, origin, inputs: Vec::new(), note: None }
    }

    pub fn is_for(&self, reader: &Subject, corpus: &str) -> bool {
        let own = reader.declaration.names_corpus(corpus);
        reader.scope() == Scope::Anything
            || (own && (reader.scope() == Scope::OwnFormats || matches!(self, Self::Case(_))))
    }

    fn seed(&self) -> Option<u64> {
        match self {
            Self::Case(Case { seed, .. }) | Self::Written(seed) => Some(*seed),
            Self::File(..) => None,
        }
    }

    /// Whether a run that names no seed meets it.
    pub fn is_at_default_seed(&self) -> bool {
        self.seed().is_none_or(|seed| seed == DEFAULT_SEED)
    }

    /// Whether it comes before a campaign's later seeds: it is a file, or a case that is met for the first time.
    pub fn is_in_first_round(&self, seeds: &Range<u64>) -> bool {
        self.seed().is_none_or(|seed| seed == seeds.start || !seeds.contains(&seed))
    }
}

/// The user's files, then each seed's cases. Lazy, since a campaign may name more seeds than it reaches.
pub(crate) fn units(target: &Target) -> Result<(impl Iterator<Item = Unit>, u64), Error> {
    let (request, first) = (&target.request, &target.readers[0]);
    let files = files_in(&request.files)?;
    let unasked = request.corpora.is_empty() && files.is_empty() && !first.declaration.writes;
    let mut own: Vec<_> = target.readers.iter().flat_map(|reader| reader.declaration.selectors()).collect();
    own.sort_by_key(|selector| CORPORA.iter().position(|corpus| corpus_of(selector) == corpus.name));
    let selectors: Vec<_> = if unasked { own } else { request.corpora.iter().map(String::as_str).collect() };
    if unasked && selectors.is_empty() {
        let names: Vec<_> = CORPORA.iter().map(|corpus| corpus.name).collect();
        return Err(Error::Setup(format!(
            "say what {} should read: --corpus NAME ({}), --file PATH for samples of your own, or --output-format CLASS to write seeded records",
            target.name(),
            names.join(", ")
        )));
    }
    let mut cases: Vec<(Case, bool)> = Vec::new();
    for selector in selectors {
        let (selected, fixed_seed) = Case::select(selector).map_err(Error::Setup)?;
        for case in selected {
            let read = target.readers.iter().any(|reader| Unit::Case(case).is_for(reader, case.corpus.name));
            if read && !cases.iter().any(|(other, _)| other.to_string() == case.to_string()) {
                cases.push((case, fixed_seed));
            }
        }
    }
    if cases.is_empty() && !request.corpora.is_empty() {
        return Err(Error::Setup(format!("{} has no reader for {}", target.name(), request.corpora.join(" or "))));
    }
    // Most faults show in a small case, and so are reported before any time goes on the large ones.
    cases.sort_by_key(|(case, _)| case.generator.is_large);
    let (seeds, writes) = (request.seeds.clone(), first.declaration.writes);
    let recurring =
        cases.iter().filter(|(case, fixed_seed)| case.generator.seeded && !fixed_seed).count() + usize::from(writes);
    let seeds = seeds.start..if recurring == 0 { seeds.end.min(seeds.start.saturating_add(1)) } else { seeds.end };
    let count = (recurring as u64).saturating_mul((seeds.end - seeds.start).saturating_sub(1));
    let count = count.saturating_add((files.len() + cases.len() + usize::from(writes)) as u64);
    let first_seed = seeds.start;
    let at_seed = move |seed| {
        let due =
            cases.iter().filter(|(case, fixed_seed)| seed == first_seed || (case.generator.seeded && !fixed_seed));
        let seeded = due.map(|(case, fixed_seed)| Unit::Case(if *fixed_seed { *case } else { Case { seed, ..*case } }));
        seeded.chain(writes.then_some(Unit::Written(seed))).collect::<Vec<_>>()
    };
    Ok((files.into_iter().map(|(path, neighbours)| Unit::File(path, neighbours)).chain(seeds.flat_map(at_seed)), count))
}
