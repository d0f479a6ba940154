//! The part of a large or sparse input that a plan spans, and what that part should return.

use super::Runner;
use super::Trial;
use crate::{Error, Plan, Range, Sink, Split, Staged};
use splitcheck_corpora::Content;
use splitcheck_oracles::Injection;

/// An input that decodes to more than this is probed in windows, not from end to end.
const WHOLE_PLAN_BYTES: u64 = 256 * 1024;

/// A window reaches this far to each side, and then on past a landmark.
const WINDOW_REACH: u64 = 70 * 1024;

/// The zeros before the island in a sparse file's small twin.
const TWIN_HOLE: u64 = 16;

impl Trial<'_> {
    /// The usable part of each island, if the input is a sparse file.
    pub fn islands(&self) -> Vec<Range> {
        let Content::Sparse { island, offsets } = &self.input().files[0].content else { return Vec::new() };
        // The margins keep a reader that finishes a record, or looks back one, out of the holes.
        offsets
            .iter()
            .map(|start| Range::new(start + 2, start + (island.len() as u64).saturating_sub(20).max(2)))
            .collect()
    }

    /// For a sparse file, its island at a small offset, and how far the one at `offset` lies beyond that.
    pub(super) fn twin(&self, offset: u64) -> Option<(Staged, u64)> {
        let Content::Sparse { island, offsets } = &self.input().files[0].content else { return None };
        let shift = offsets.iter().rfind(|start| **start <= offset)?.checked_sub(TWIN_HOLE)?;
        let content = Content::Memory([&[0; TWIN_HOLE as usize], &island[..]].concat().into());
        Some((Staged::new(self.input().with_content(content)), shift))
    }

    /// The part of the input that plans with a cut at `cut` should span.
    pub fn window(&self, cut: u64) -> Range {
        let (whole, landmarks) = (self.whole(), &self.survey.landmarks);
        if let Some(island) = self.islands().pop() {
            return island;
        } else if self.survey.facts.decoded_bytes <= WHOLE_PLAN_BYTES {
            return whole;
        }
        // Cuts share windows, so that the long ranges on either side are shared too.
        let reach = (WINDOW_REACH * whole.end / self.survey.facts.decoded_bytes).max(16);
        let (before, after) = ((cut / reach).saturating_sub(1) * reach, (cut / reach + 2) * reach);
        if self.survey.is_thinned() || landmarks.is_empty() {
            return Range::new(before, after.min(whole.end));
        }
        let principal = |index: &usize| landmarks[*index].kind == self.input().family();
        let mid_gap = |index: usize| {
            Some(landmarks.get(index.checked_sub(1)?)?.bytes.end.midpoint(landmarks.get(index)?.bytes.start))
        };
        let earlier = (0..landmarks.partition_point(|landmark| landmark.bytes.end < before)).rev();
        let later = landmarks.partition_point(|landmark| landmark.bytes.start <= after)..landmarks.len();
        // An edge beside the file's header would itself be a probe of that header.
        let start = earlier.filter(principal).find_map(mid_gap).filter(|start| *start > 16);
        let end = later.filter(principal).filter_map(mid_gap).find(|end| *end > after);
        Range::new(start.unwrap_or(0), end.unwrap_or(whole.end))
    }

    /// The plan that makes just these ascending cuts.
    pub fn probe(&self, cuts: &[u64]) -> Option<Plan> {
        let (first, last) = (*cuts.first()?, *cuts.last()?);
        let bounds = [&[self.window(first).start], cuts, &[self.window(last).end]].concat();
        bounds.is_sorted_by(|a, b| a < b).then_some(Plan::Bounds(bounds))
    }

    /// The part of the input that `plan` spans, unless that is all of it.
    pub fn window_of(&self, plan: &Plan) -> Option<Range> {
        let Plan::Bounds(bounds) = plan else { return None };
        Some(Range::new(*bounds.first()?, *bounds.last()?)).filter(|window| *window != self.whole())
    }

    /// What a window should return: what the subject reads there in one range.
    pub fn read_window(&self, window: Range, keep: bool) -> Result<Sink, Error> {
        let mut blank = self.runner.sink(keep);
        let read = |runner: &Runner, range, blank: &Sink| {
            Ok(runner.read(&[Split::new(0, range)], Injection::default(), blank)?.remove(0))
        };
        let Some((twin, shift)) = self.twin(window.start) else { return read(&self.runner, window, &blank) };
        blank.position_shift = shift as i64;
        read(
            &Runner::new(self.subject(), &twin, twin.input().bytes()),
            Range::new(window.start - shift, window.end - shift),
            &blank,
        )
    }
}
