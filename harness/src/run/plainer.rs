//! How a witness fails once something that its fault may not need is taken away: its cut, its compression or
//! its far offset. If another finding accounts for that, the two are one fault.

use crate::budgets::{MAX_PLAINER_BYTES, PLAINER_CASE_INPUTS};
use crate::error::Error;
use crate::judge::{Judge, classify};
use crate::subject::{Staged, Subject};
use crate::sweep::{Origin, Request, sweep};
use splitcheck_corpora::draft::Draft;
use splitcheck_corpora::{Content, Input};
use splitcheck_oracles::{Anomaly, FailureClass, Injection, Plan, Range, Signature};

pub(super) fn failures(
    reader: &Subject,
    request: &Request,
    witness: &Input,
    signature: &Signature,
) -> Result<Vec<FailureClass>, Error> {
    let mut classes = Vec::new();
    let blames_a_cut = matches!(signature.cuts, 1 | 2) && signature.anomaly.changes_records();
    if blames_a_cut && witness.bytes() <= MAX_PLAINER_BYTES {
        let staged = Staged::new(witness.clone());
        let judge = Judge::new(reader, &staged, request.overrides)?;
        let wrong = judge.run(vec![Plan::Unsplit], Injection::default())?.wrong();
        classes.extend(classify(&judge, wrong, &request.defines)?.into_iter().map(|group| group.count.class));
        classes.retain(|class| class.anomaly.changes_records());
    }
    let request = Request { overrides: request.overrides, defines: request.defines.clone(), ..Request::default() };
    for copy in copies(witness, signature.anomaly)?.into_iter().filter(|copy| copy.bytes() <= MAX_PLAINER_BYTES) {
        let swept = || match reader.takes(&copy)? {
            true => Ok(sweep(reader, &Staged::new(copy.clone()), &request, Origin::Case(PLAINER_CASE_INPUTS))?.groups),
            false => Ok(Vec::new()),
        };
        let groups = match swept() {
            Err(Error::Decode(_)) => continue,
            groups => groups?,
        };
        classes.extend(
            groups.into_iter().map(|group| group.count.class).filter(|class| class.anomaly == signature.anomaly),
        );
    }
    Ok(classes)
}

fn copies(input: &Input, anomaly: Anomaly) -> Result<Vec<Input>, Error> {
    if anomaly.is_hang_or_crash() {
        return Ok(Vec::new());
    } else if let Content::Sparse { island, .. } = &input.files[0].content {
        return Ok(vec![Input { plans: Vec::new(), ..input.with_content(Content::Memory(island.clone())) }]);
    } else if !input.is_compressed() || input.bytes() > MAX_PLAINER_BYTES {
        return Ok(Vec::new());
    }
    let draft = Draft::of(input, Range::new(0, input.bytes())).map_err(Error::at(input.files[0].name.as_ref()))?;
    let Some(uncompressed) = draft.map(|draft| draft.uncompressed().encode()) else { return Ok(Vec::new()) };
    // A reader that does not decompress takes the stored bytes for its text.
    let stored = uncompressed.with_content(input.files[0].content.clone());
    Ok(vec![uncompressed, stored])
}
