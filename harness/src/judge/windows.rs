//! A large input is not read from end to end for each cut. A plan spans only a window of it, whose
//! parts must add up to what the window returns as one range. In a sparse file the windows are its islands.

use super::Decoded;
use crate::budgets::{HEADER_BYTES, WHOLE_PLAN_BYTES, WINDOW_RADIUS};
use crate::subject::Staged;
use splitcheck_corpora::Content;
use splitcheck_oracles::{Plan, Range};

/// The zeros before the island in a sparse file's compact copy.
const COMPACT_HOLE: u64 = 16;

impl Decoded<'_> {
    /// The usable part of each island, if the input is a sparse file.
    pub fn islands(&self) -> Vec<Range> {
        let Content::Sparse { island, offsets } = &self.input.files[0].content else { return Vec::new() };
        // The margins keep a reader that finishes a record, or looks back one, out of the holes.
        let usable = |start: &u64| Range::new(start + 2, start + (island.len() as u64).saturating_sub(20).max(2));
        offsets.iter().map(usable).collect()
    }

    /// For a sparse file: a small file with its island at a small offset, and how much further in the
    /// island at `offset` lies.
    pub fn compact_copy(&self, offset: u64) -> Option<(Staged, u64)> {
        let Content::Sparse { island, offsets } = &self.input.files[0].content else { return None };
        let shift = offsets.iter().rfind(|start| **start <= offset)?.checked_sub(COMPACT_HOLE)?;
        let content = Content::Memory([&[0; COMPACT_HOLE as usize], &island[..]].concat().into());
        Some((Staged::new(self.input.with_content(content)), shift))
    }

    /// The part of the input that plans with a cut at `cut` should span.
    pub fn window(&self, cut: u64) -> Range {
        let (whole, landmarks) = (self.whole(), &self.landmarks);
        if let Some(island) = self.islands().pop() {
            return island;
        } else if self.facts.decoded_bytes <= WHOLE_PLAN_BYTES {
            return whole;
        }
        // Cuts share windows, so that the long ranges on either side are shared too.
        let radius = (WINDOW_RADIUS * whole.end / self.facts.decoded_bytes).max(HEADER_BYTES);
        let (before, after) = ((cut / radius).saturating_sub(1) * radius, (cut / radius + 2) * radius);
        if self.is_thinned() || landmarks.is_empty() {
            return Range::new(before, after.min(whole.end));
        }
        let principal = |index: &usize| landmarks[*index].kind == self.input.family();
        let mid_gap = |index: usize| {
            Some(landmarks.get(index.checked_sub(1)?)?.bytes.end.midpoint(landmarks.get(index)?.bytes.start))
        };
        let earlier = (0..landmarks.partition_point(|landmark| landmark.bytes.end < before)).rev();
        let later = landmarks.partition_point(|landmark| landmark.bytes.start <= after)..landmarks.len();
        let start = earlier.filter(principal).find_map(mid_gap).filter(|start| *start > HEADER_BYTES);
        let end = later.filter(principal).filter_map(mid_gap).find(|end| *end > after);
        Range::new(start.unwrap_or(0), end.unwrap_or(whole.end))
    }

    /// The part of the input that `plan` spans, unless that is all of it.
    pub fn window_of(&self, plan: &Plan) -> Option<Range> {
        let Plan::Bounds(bounds) = plan else { return None };
        Some(Range::new(*bounds.first()?, *bounds.last()?)).filter(|window| *window != self.whole())
    }
}
