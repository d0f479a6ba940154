//! Corpora, their seeded generators, and what those share. The generators live with their formats.
//!
//! A case id gives the same records in every release, so a generator that changes gets a new
//! name. Within a corpus the cheapest come first: the first failure is the one that is shrunk.

pub(crate) mod crossed;
pub(crate) mod production;
pub(crate) mod records;
pub(crate) mod synced;

use crate::{Format, Input, Random, codecs};
use std::fmt;
use std::sync::LazyLock;

/// A family of inputs.
pub struct Corpus {
    pub name: &'static str,
    pub about: &'static str,
    pub generators: &'static [Generator],
}

pub struct Generator {
    pub name: &'static str,
    pub about: &'static str,
    /// Whether the seed makes any difference. If not, a run over many seeds needs it only once.
    pub seeded: bool,
    /// Whether its inputs have production sizes, megabytes in all, so that a caller may pass it over unmade.
    pub is_large: bool,
    needs_codecs: bool,
    generate: fn(&mut Random) -> Vec<Input>,
}

impl Generator {
    pub(crate) const fn seeded(
        name: &'static str,
        about: &'static str,
        generate: fn(&mut Random) -> Vec<Input>,
    ) -> Self {
        Self { name, about, seeded: true, is_large: false, needs_codecs: false, generate }
    }

    pub(crate) const fn fixed(
        name: &'static str,
        about: &'static str,
        generate: fn(&mut Random) -> Vec<Input>,
    ) -> Self {
        Self { seeded: false, ..Self::seeded(name, about, generate) }
    }

    pub(crate) const fn large(
        name: &'static str,
        about: &'static str,
        generate: fn(&mut Random) -> Vec<Input>,
    ) -> Self {
        Self { is_large: true, ..Self::fixed(name, about, generate) }
    }

    /// The case that crosses a corpus's features.
    pub(crate) const fn crossed(generate: fn(&mut Random) -> Vec<Input>) -> Self {
        Self::seeded(crossed::NAME, "every pair of features side by side; more at once at further seeds", generate)
    }

    /// Whether its inputs cross features, so that any one reader is likely to refuse many of them.
    pub fn is_crossed(&self) -> bool {
        self.name == crossed::NAME
    }

    /// Marks a generator that cannot do without compression, so that a build without the feature `codecs` leaves it out.
    pub(crate) const fn with_codecs(self) -> Self {
        Self { needs_codecs: true, ..self }
    }

    fn is_available(&self) -> bool {
        codecs::COMPILED || !self.needs_codecs
    }
}

/// Every corpus of which this build can generate a case, in the order of their formats.
pub static CORPORA: LazyLock<Vec<&Corpus>> = LazyLock::new(|| {
    let mut corpora: Vec<_> =
        registered().filter(|corpus| corpus.generators.iter().any(Generator::is_available)).collect();
    // Beam rows are SequenceFiles, but released reports list them after Avro. BGZF is lines, but came later.
    let position = |name| corpora.iter().position(|corpus| corpus.name == name).expect("it needs no codec");
    let (beam_row, avro) = (position("beam-row"), position("avro"));
    corpora[beam_row..=avro].rotate_left(1);
    corpora.sort_by_key(|corpus| corpus.name == "bgzf");
    corpora
});

fn registered() -> impl Iterator<Item = &'static Corpus> {
    Format::ALL.iter().flat_map(|format| format.profile().corpora)
}

/// The seed of a run that names none. It is fixed so that a gate is repeatable.
pub const DEFAULT_SEED: u64 = 0;

/// One generator at one seed, written `bzip2/tiny-blocks@42`.
#[derive(Clone, Copy)]
pub struct Case {
    pub corpus: &'static Corpus,
    pub generator: &'static Generator,
    pub seed: u64,
}

impl Case {
    /// Every case at `seed`.
    pub fn all(seed: u64) -> impl Iterator<Item = Case> {
        CORPORA
            .iter()
            .flat_map(move |corpus| corpus.generators.iter().map(move |generator| Case { corpus, generator, seed }))
            .filter(|case| case.generator.is_available())
    }

    /// The cases that `CORPUS[/CASE][@SEED]` names, and whether it fixes their seed.
    pub fn select(selector: &str) -> Result<(Vec<Case>, bool), String> {
        let (path, seed) = selector.split_once('@').map_or((selector, None), |(path, seed)| (path, Some(seed)));
        let seed =
            seed.map(str::parse).transpose().map_err(|_| format!("the seed in {selector:?} is not a whole number"))?;
        let (corpus_name, case_name) = path.split_once('/').map_or((path, None), |(corpus, case)| (corpus, Some(case)));
        let Some(corpus) = registered().find(|corpus| corpus.name == corpus_name) else {
            let names: Vec<_> = CORPORA.iter().map(|corpus| corpus.name).collect();
            return Err(format!("there is no corpus {corpus_name:?}; choose from {}", names.join(", ")));
        };
        let named = corpus.generators.iter().filter(|generator| case_name.is_none_or(|name| name == generator.name));
        let mut cases: Vec<_> =
            named.map(|generator| Case { corpus, generator, seed: seed.unwrap_or(DEFAULT_SEED) }).collect();
        if cases.is_empty() {
            let names: Vec<_> = corpus.generators.iter().map(|generator| generator.name).collect();
            return Err(format!("there is no case {path:?}; {corpus_name} has {}", names.join(", ")));
        }
        cases.retain(|case| case.generator.is_available());
        if cases.is_empty() {
            return Err(format!("{path:?} is left out of this build: {}", codecs::MISSING));
        }
        Ok((cases, seed.is_some()))
    }

    /// Generates its inputs.
    pub fn inputs(&self) -> Vec<Input> {
        let name = format!("{}/{}", self.corpus.name, self.generator.name);
        (self.generator.generate)(&mut Random::new(&name, self.seed))
    }
}

impl std::str::FromStr for Case {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        match Self::select(id)?.0[..] {
            [case] => Ok(case),
            [first, ..] => Err(format!("{id:?} is a corpus; name one of its cases, such as {first}")),
            [] => unreachable!("a selection is never empty"),
        }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}@{}", self.corpus.name, self.generator.name, self.seed)
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
