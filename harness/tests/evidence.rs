//! A pass needs evidence: a reader that dodges most of its inputs never passes, however it dodges them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use splitcheck::corpora::{Case, Content};
use splitcheck::oracles::{Digest, Outcome};
use splitcheck::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Dodge {
    Refuse,
    FallSilent,
    NeverCut,
}

/// A sound reader and splitter, but for a share of the inputs.
#[derive(Clone, Debug)]
struct Dodger {
    salt: u64,
    percent: u64,
    ways: Vec<Dodge>,
}

impl Dodger {
    /// It goes by a file's first bytes, so that it treats a longer copy of the file alike.
    fn way(&self, start: &[u8]) -> Option<Dodge> {
        let hash = Digest::of_words([self.salt, Digest::of_bytes(&start[..start.len().min(3)])]);
        (hash % 100 < self.percent).then(|| self.ways[(hash / 100) as usize % self.ways.len()])
    }

    fn way_of(&self, content: &Content) -> Option<Dodge> {
        self.way(&content.slice(0, 3).unwrap())
    }
}

impl Reader for Dodger {
    fn read(&self, file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
        let mut start = Vec::new();
        std::io::Read::read_to_end(&mut std::io::Read::take(&mut *file, 3), &mut start)?;
        std::io::Seek::rewind(file)?;
        match self.way(&start) {
            Some(Dodge::Refuse) => Err("not this one".into()),
            Some(Dodge::FallSilent) => Ok(()),
            _ => Reference.read(file, range, sink),
        }
    }
}

impl Splitter for Dodger {
    fn split(&self, input: &Input, size: u64) -> Result<Vec<Split>, ReadError> {
        let is_whole = self.way_of(&input.files[0].content) == Some(Dodge::NeverCut);
        StockSplitter::Spark.split(input, if is_whole { u64::MAX } else { size })
    }
}

#[test]
fn none_passes_with_under_half_of_its_inputs_checked() {
    let config =
        ProptestConfig { cases: 120, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() };
    let ways = prop::sample::subsequence(&[Dodge::Refuse, Dodge::FallSilent, Dodge::NeverCut][..], 1..=3);
    let corpora = prop::sample::select(&["text", "csv", "jsonl"][..]);
    let (passes, dodgers) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    proptest!(config, |(salt: u64, percent in 0..=100u64, ways in ways, corpus in corpora, may_refuse: bool)| {
        let dodger = Dodger { salt, percent, ways };
        // With these, a refusal of most inputs is no finding, so only the count of evidence can stop a pass.
        let refuses = if may_refuse { vec![Feature::Crlf, Feature::LoneCr, Feature::EmptyRecords] } else { Vec::new() };
        let declaration = Declaration { refuses, cuts: Some(Cuts::OwnSplits), ..Declaration::default() };
        let subject = Subject::new("dodger", dodger.clone()).with_splitter(dodger.clone()).with_declaration(declaration);
        // A reader may refuse most inputs of a crossed case, which has a test of its own.
        let cases = Vec::from_iter(Case::select(corpus).unwrap().0.into_iter().filter(|case| !case.generator.is_crossed() && !case.generator.is_large));
        let check = cases.iter().fold(Check::new(subject), |check, case| check.corpus(case.to_string()));
        let outcome = check.run().unwrap().results().outcome();

        let all = cases.iter().flat_map(Case::inputs);
        let inputs: Vec<_> = all.filter(|input| input.bytes() > 1 && !input.is_sparse()).collect();
        let read = inputs.iter().filter(|input| input.files.iter().any(|file| dodger.way_of(&file.content).is_none())).count();
        prop_assert!(2 * read >= inputs.len() || outcome != Outcome::Holds, "{read} of {} were read", inputs.len());
        passes.set(passes.get() + u32::from(outcome == Outcome::Holds));
        dodgers.set(dodgers.get() + u32::from(2 * read < inputs.len()));
    });
    assert!(passes.get() > 10 && dodgers.get() > 10, "both sides must be drawn: {passes:?} pass, {dodgers:?} dodge");
}
