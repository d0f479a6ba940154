//! `java.util.Random`, as its documentation specifies it, to replay the seeds of Hadoop's tests.

const MULTIPLIER: u64 = 0x5_deec_e66d;
const MASK: u64 = (1 << 48) - 1;

pub struct JavaRandom(u64);

impl JavaRandom {
    pub fn new(seed: u64) -> Self {
        Self((seed ^ MULTIPLIER) & MASK)
    }

    /// `nextInt(bound)`, for a bound that is not a power of two.
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            self.0 = self.0.wrapping_mul(MULTIPLIER).wrapping_add(0xb) & MASK;
            let bits = self.0 >> 17;
            if bits - bits % bound + (bound - 1) <= i32::MAX as u64 {
                return bits % bound;
            }
        }
    }
}
