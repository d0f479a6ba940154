//! Where a row group lies, which is all that decides its owner.

use splitcheck_oracles::Range;

pub(super) const MAGIC: &[u8] = b"PAR1";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowGroup {
    /// Its place in the footer.
    pub index: usize,
    /// From the first page of its first column, for the size of all its columns.
    pub bytes: Range,
    pub rows: u64,
    /// Where the footer says that it starts, which real writers have got wrong.
    pub file_offset: Option<i64>,
}

impl RowGroup {
    pub fn midpoint(&self) -> u64 {
        self.bytes.start + self.bytes.len() / 2
    }
}
