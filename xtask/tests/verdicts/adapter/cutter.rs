//! How the size in an `S` or `J` request becomes pieces.
//!
//! | Trait | The adapter |
//! |---|---|
//! | `minimum=N` | raises any smaller size to N |
//! | `maximum=N` | lowers any larger size to N |
//! | `counts` | takes the size for a number of pieces |
//! | `declines-short` | answers `Q` to a size below the longest line |
//! | `declines-under=N` | answers `Q` to a size below N |
//! | `aligns=N` | rounds the size up to a multiple of N |
//! | `rejects-short` | answers `E` to a size below the longest line |
//! | `plans-slowly` | is silent for a time that grows with the number of pieces, as a query planner is |
//! | `reports-pieces` | sends `N` after a job |
//! | `says-unsplittable` | leaves each file whole, and sends `U` |

use crate::Stop;
use crate::readers::Piece;
use crate::wire::Opened;
use std::time::Duration;

const PLANNING_FOR_A_PIECE: Duration = Duration::from_micros(10);

pub struct Cutter<'a> {
    traits: &'a [String],
}

impl<'a> Cutter<'a> {
    pub fn new(traits: &'a [String]) -> Self {
        Self { traits }
    }

    pub fn has(&self, name: &str) -> bool {
        self.traits.iter().any(|each| each == name)
    }

    pub fn cut(&self, input: &Opened, size: u64) -> Result<Vec<Piece>, Stop> {
        let mut pieces = Vec::new();
        for (file, (path, length)) in input.files.iter().enumerate() {
            let step = self.step(size, *length).max(self.number("minimum=").unwrap_or(1));
            let step = step.next_multiple_of(self.number("aligns=").unwrap_or(1));
            let is_too_small = self.number("declines-under=").is_some_and(|least| size < least);
            if is_too_small || (self.has("declines-short") && step < longest_line(path)) {
                return Err(Stop::Declined);
            } else if self.has("rejects-short") && step < longest_line(path) {
                return Err(Stop::Failed("Invalid"));
            }
            let starts = (0..*length).step_by(step as usize);
            pieces.extend(starts.map(|start| Piece { file, start, end: start.saturating_add(step).min(*length) }));
        }
        if self.has("plans-slowly") {
            std::thread::sleep(PLANNING_FOR_A_PIECE * pieces.len() as u32);
        }
        Ok(pieces)
    }

    fn step(&self, size: u64, length: u64) -> u64 {
        if size == 0 || self.has("says-unsplittable") {
            length
        } else if self.has("counts") {
            length.div_ceil(size)
        } else {
            size.min(self.number("maximum=").unwrap_or(size))
        }
    }

    fn number(&self, prefix: &str) -> Option<u64> {
        self.traits.iter().find_map(|each| each.strip_prefix(prefix)?.parse().ok())
    }
}

fn longest_line(path: &str) -> u64 {
    std::fs::read(path).unwrap().split_inclusive(|byte| *byte == b'\n').map(<[u8]>::len).max().unwrap_or(0) as u64
}
