//! Whether a failure in a compressed file, or at a far offset, is one that a plain file shows too.

use crate::budgets::{MAX_PLAINER_BYTES, PLAINER_CASE_INPUTS};
use crate::error::Error;
use crate::subject::{Staged, Subject};
use crate::sweep::{Origin, Request, sweep};
use splitcheck_corpora::draft::Draft;
use splitcheck_corpora::{Content, Input};
use splitcheck_oracles::{Anomaly, FailureClass, Range};

/// The ways in which `witness` fails with this anomaly once it is uncompressed, or has lost its holes.
pub(super) fn failures(
    reader: &Subject,
    request: &Request,
    witness: &Input,
    anomaly: Anomaly,
) -> Result<Vec<FailureClass>, Error> {
    let copy = plain_copy(witness)?.filter(|copy| copy.bytes() <= MAX_PLAINER_BYTES && !anomaly.is_hang_or_crash());
    let Some(copy) = copy else { return Ok(Vec::new()) };
    if !reader.takes(&copy)? {
        return Ok(Vec::new());
    }
    let request = Request { overrides: request.overrides, defines: request.defines.clone(), ..Request::default() };
    let swept = sweep(reader, &Staged::new(copy), &request, Origin::Case(PLAINER_CASE_INPUTS))?;
    Ok(swept.groups.into_iter().map(|group| group.count.class).filter(|class| class.anomaly == anomaly).collect())
}

fn plain_copy(input: &Input) -> Result<Option<Input>, Error> {
    if let Content::Sparse { island, .. } = &input.files[0].content {
        let copy = Input::new(input.format, &input.files[0].name, &island[..]);
        return Ok(Some(Input { options: input.options.clone(), ..copy }));
    } else if !input.is_compressed() || input.bytes() > MAX_PLAINER_BYTES {
        return Ok(None);
    }
    let draft = Draft::of(input, Range::new(0, input.bytes())).map_err(Error::at(input.files[0].name.as_ref()))?;
    Ok(draft.map(|draft| draft.uncompressed().encode()))
}
