//! The same records in another layout give the same output. This needs no dialect, and catches a
//! reader that is equally wrong at every cut.
//!
//! Each other layout is plainer than the input's own, so what the reader makes of it is taken for the
//! truth. Output that depends on offsets, paths or the grouping itself is seen to, and is not held to it.

use super::Decoded;
use crate::budgets::{MAX_RECOMPRESSED_BYTES, MAX_RELAID_BYTES, MIN_REPEATS, REPEATS_READ};
use crate::error::Error;
use crate::execute::{Reading, Runner};
use crate::subject::{Keeper, Kept, Limits, Sink, Staged};
use splitcheck_corpora::draft::Draft;
use splitcheck_corpora::framing::Framing;
use splitcheck_corpora::repeats::Run;
use splitcheck_corpora::{Content, Format, Input};
use splitcheck_oracles::{Digest, Injection, LandmarkKind, Plan, Rules};
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

/// What the reader should return for the whole input, going by another layout.
pub(crate) struct OtherLayout {
    pub digest: Digest,
    source: Source,
}

enum Source {
    /// The records of a copy with few units, of which those at `unit` come `times` over in the input itself.
    FewUnits { records: Kept, unit: Range<usize>, times: usize },
    /// A copy, and what is plainer about it.
    Copy(Staged, &'static str),
}

impl OtherLayout {
    /// For lines that repeat one unit: a copy with only a few of them, in which no buffer or batch fills.
    pub(super) fn with_few_units(runner: &Runner, rules: Rules) -> Result<Option<Self>, Error> {
        let input = runner.input();
        let ([file], LandmarkKind::Delimiter) = (&input.files[..], input.family()) else { return Ok(None) };
        let Content::Memory(bytes) = &file.content else { return Ok(None) };
        let Some(run) = Run::through_middle(bytes).filter(|run| run.count >= MIN_REPEATS) else { return Ok(None) };
        let read = |count| {
            let copy = Staged::new(input.with_content(Content::Memory(run.shortened(bytes, count).into())));
            read_whole(&runner.on(&copy), Some(&Keeper::records(None)))
        };
        let [few, one_more, check] = REPEATS_READ;
        let (Some((_, fewer)), Some((_, records))) = (read(few)?, read(one_more)?) else { return Ok(None) };
        let start = fewer
            .prints
            .iter()
            .zip(&records.prints)
            .take_while(|(a, b)| a.identity(rules) == b.identity(rules))
            .count();
        let unit = start..start + records.prints.len().saturating_sub(fewer.prints.len());
        let with_units = |count: usize| {
            Self::of(Source::FewUnits { records: records.clone(), unit: unit.clone(), times: count - few }, runner)
        };
        // A reader whose output does not simply grow by each unit is not bound.
        let is_bound = !unit.is_empty()
            && match read(check)? {
                Some((digest, _)) => digest.against(&with_units(check)?.digest, rules).is_none(),
                None => false,
            };
        is_bound.then(|| with_units(run.count)).transpose()
    }

    /// For an input of several blocks, streams or row groups: a copy with one. `None` also if that reads as `unsplit` did.
    pub(super) fn in_one_block(
        runner: &Runner,
        decoded: &Decoded,
        unsplit: &Reading,
        rules: Rules,
    ) -> Result<Option<Self>, Error> {
        let input = runner.input();
        let Some(draft) = taken_apart(input, decoded)? else { return Ok(None) };
        let copy = Staged::new(draft.in_one_block().encode());
        let rules = Rules { positions: false, order: rules.order && !unsplit.opaque, ..rules };
        // With no record in common, only the right count shows that the reader knows the format at all.
        let is_telling = |count| if unsplit.digest.count == 0 { count == decoded.digest.count } else { count > 0 };
        let differs =
            |(digest, _): &(Digest, Kept)| is_telling(digest.count) && unsplit.digest.against(digest, rules).is_some();
        if unsplit.failure.is_some() {
            return Ok(None);
        }
        let Some((digest, _)) = read_whole(&runner.on(&copy), None)?.filter(differs) else { return Ok(None) };
        // A draft has no statistics. If that alone mends the read, the reader skips row groups by them, as it may.
        if input.format == Format::Parquet
            && let Some((drafted, _)) = read_whole(&runner.on(&Staged::new(draft.encode())), None)?
            && drafted.against(&digest, rules).is_none()
        {
            return Ok(None);
        }
        let identities = |runner: &Runner| {
            let kept = read_whole(runner, Some(&Keeper::records(None)))?.map(|(_, kept)| kept).unwrap_or_default();
            Ok::<_, Error>(HashSet::<_>::from_iter(kept.prints.iter().map(|print| print.identity(rules))))
        };
        // A faulty reader loses or adds records. Those that hold their offset or path, or a whole block each,
        // change with the layout by right, and then each side has some that the other lacks.
        let (ours, theirs) = (identities(runner)?, identities(&runner.on(&copy))?);
        let unmatched = ours.difference(&theirs).count().min(theirs.difference(&ours).count());
        let words = "a copy of this file that has the same records in one block";
        Ok((unmatched == 0).then_some(Self { digest, source: Source::Copy(copy, words) }))
    }

    /// For lines with a byte order mark, or with no last terminator: a copy without the one or with the other,
    /// if that reads otherwise than `unsplit` did, and yet makes no difference to the reader on plain lines.
    pub(super) fn plainly_framed(runner: &Runner, unsplit: &Reading, rules: Rules) -> Result<Option<Self>, Error> {
        let (input, rules) =
            (runner.input(), Rules { positions: false, order: rules.order && !unsplit.opaque, ..rules });
        let read = |input: Option<Input>| match input.map(Staged::new) {
            Some(copy) => Ok::<_, Error>(read_whole(&runner.on(&copy), None)?.map(|(digest, _)| digest)),
            None => Ok(None),
        };
        let framings = [
            (Framing::ByteOrderMark, "a copy of this file with no byte order mark"),
            (Framing::NoLastTerminator, "a copy of this file whose last line has its terminator"),
        ];
        for (framing, words) in framings.into_iter().filter(|_| unsplit.failure.is_none()) {
            let Some(copy) = framing.removed_from(input) else { continue };
            let differs =
                read(Some(copy.clone()))?.is_some_and(|digest| unsplit.digest.against(&digest, rules).is_some());
            if !differs || Decoded::of(&copy, None)?.digest.against(&Decoded::of(input, None)?.digest, rules).is_some()
            {
                continue;
            }
            let control = framing.control_for(input);
            if let (Some(plain), Some(framed)) = (read(framing.removed_from(&control))?, read(Some(control))?)
                && plain.count > 0
                && framed.against(&plain, rules).is_none()
            {
                return Self::of(Source::Copy(Staged::new(copy), words), runner).map(Some);
            }
        }
        Ok(None)
    }

    fn of(source: Source, runner: &Runner) -> Result<Self, Error> {
        let mut layout = Self { digest: Digest::default(), source };
        layout.digest = layout.records(runner, None)?.0;
        Ok(layout)
    }

    /// The records to expect, of which `keeper` keeps some.
    pub(super) fn records(&self, runner: &Runner, keeper: Option<&Arc<Keeper>>) -> Result<(Digest, Kept), Error> {
        match &self.source {
            Source::Copy(copy, _) => Ok(read_whole(&runner.on(copy), keeper)?.unwrap_or_default()),
            Source::FewUnits { records, unit, times } => {
                let mut sink = Sink::new(Limits::NONE, keeper);
                let repeated = std::iter::repeat_n(unit.clone(), *times).flatten();
                (0..unit.start)
                    .chain(repeated)
                    .chain(unit.end..records.prints.len())
                    .for_each(|index| sink.push_kept(records, index));
                Ok((sink.digest, sink.into_kept()))
            }
        }
    }

    /// For a finding: what the records are held to.
    pub fn in_words(&self) -> &'static str {
        match self.source {
            Source::FewUnits { .. } => "a copy of this file that repeats its lines only a few times",
            Source::Copy(_, words) => words,
        }
    }
}

/// The input as a draft, if it has a plainer layout and is not too large.
fn taken_apart(input: &Input, decoded: &Decoded) -> Result<Option<Draft>, Error> {
    let most = if input.is_compressed() { MAX_RECOMPRESSED_BYTES } else { MAX_RELAID_BYTES };
    if input.family() == LandmarkKind::Record || decoded.facts.decoded_bytes > most {
        return Ok(None);
    }
    let draft = Draft::of(input, decoded.whole()).map_err(Error::at(input.files[0].name.as_ref()))?;
    Ok(draft.filter(|draft| !draft.is_in_one_block()))
}

/// What the unsplit read returns, or `None` if it fails.
fn read_whole(runner: &Runner, keeper: Option<&Arc<Keeper>>) -> Result<Option<(Digest, Kept)>, Error> {
    let Ok(splits) = runner.splits_of(&Plan::Unsplit)? else { return Ok(None) };
    let sinks = runner.read(&splits, Injection::default(), &runner.sink(keeper))?;
    let reading = Reading::of(splits.iter().zip(&sinks));
    let kept = sinks.into_iter().map(Sink::into_kept).reduce(Kept::followed_by).unwrap_or_default();
    Ok((reading.failure.is_none() && !reading.incomplete).then_some((reading.digest, kept)))
}
