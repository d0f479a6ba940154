//! Finds where bytes repeat one unit, as the large generated inputs do.

/// The longest unit that is looked for.
const MAX_PERIOD: usize = 8192;
/// A unit must be seen this often in a row to count.
const MIN_COUNT: usize = 3;
/// A shorter run is not worth a piece of its own.
const MIN_PIECE_BYTES: usize = 512;

/// `count` copies of the `period` bytes at `start`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub start: usize,
    pub period: usize,
    pub count: usize,
}

impl Run {
    /// The run that covers the middle of `bytes`, if there is one.
    pub fn through_middle(bytes: &[u8]) -> Option<Self> {
        let length = (bytes.len() / 2).min(MIN_COUNT * MAX_PERIOD);
        let from = (bytes.len() - length) / 2;
        let period = shortest_period(&bytes[from..from + length]).filter(|period| MIN_COUNT * period <= length)?;
        let is_repeated = |at: &usize| bytes[*at] == bytes[at + period];
        let start = from - (0..from).rev().take_while(is_repeated).count();
        let end = from + period + (from..bytes.len() - period).take_while(is_repeated).count();
        Some(Self { start, period, count: (end - start) / period })
    }

    fn end(self) -> usize {
        self.start + self.period * self.count
    }

    /// `bytes` with only `count` copies of the unit.
    pub fn shortened(self, bytes: &[u8], count: usize) -> Vec<u8> {
        [&bytes[..self.start + self.period * count.min(self.count)], &bytes[self.end()..]].concat()
    }
}

/// By the failure function of Knuth, Morris and Pratt: the length less that of the longest border.
fn shortest_period(bytes: &[u8]) -> Option<usize> {
    let mut borders = vec![0; bytes.len()];
    for at in 1..bytes.len() {
        let mut border = borders[at - 1];
        while border > 0 && bytes[at] != bytes[border] {
            border = borders[border - 1];
        }
        borders[at] = border + usize::from(bytes[at] == bytes[border]);
    }
    borders.last().map(|border| bytes.len() - border)
}

/// `bytes` as units, each with how often it is repeated.
pub fn pieces(bytes: &[u8]) -> Vec<(&[u8], usize)> {
    let (mut runs, mut pieces, mut done) = (Vec::new(), Vec::new(), 0);
    add_runs(bytes, 0, &mut runs);
    for run in runs {
        pieces.extend([(&bytes[done..run.start], 1), (&bytes[run.start..][..run.period], run.count)]);
        done = run.end();
    }
    pieces.push((&bytes[done..], 1));
    pieces.retain(|(unit, _)| !unit.is_empty());
    pieces
}

/// Adds the runs of `bytes`, which lie at `offset`, in order.
fn add_runs(bytes: &[u8], offset: usize, runs: &mut Vec<Run>) {
    if bytes.len() >= MIN_PIECE_BYTES {
        let run = Run::through_middle(bytes).filter(|run| run.period * run.count >= MIN_PIECE_BYTES);
        let (before, after) = run.map_or((bytes.len() / 2, bytes.len() / 2), |run| (run.start, run.end()));
        add_runs(&bytes[..before], offset, runs);
        runs.extend(run.map(|run| Run { start: offset + run.start, ..run }));
        add_runs(&bytes[after..], offset + after, runs);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn pieces_give_the_bytes_back_and_are_small_where_they_repeat() {
        for seed in 0..200 {
            let mut random = Random::new("repeats", seed);
            let parts = (0..random.within(0..=3)).map(|_| {
                let unit = random.string(b"ab\n", 1..=40);
                [random.bytes(0..=20), unit.repeat(random.pick(&[0, 2, 20_000]))].concat()
            });
            let bytes = Vec::from_iter(parts).concat();
            let pieces = pieces(&bytes);
            assert_eq!(Vec::from_iter(pieces.iter().map(|(unit, times)| unit.repeat(*times))).concat(), bytes);
            assert!(pieces.iter().map(|(unit, _)| unit.len()).sum::<usize>() < 4000, "seed {seed}");
        }
    }
}
