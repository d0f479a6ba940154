//! Pads a witness until its cut falls at a split size that real jobs use.

use crate::{Error, Input};
use splitcheck_corpora::{Content, options};

/// A padded witness is held in memory.
const MAX_PADDED_BYTES: u64 = 4 << 30;

/// The witness between filler records, so that its `cut` lies at `size` and Hadoop's splitter cuts there.
pub(super) fn padded(input: &Input, cut: u64, size: u64) -> Result<Input, Error> {
    let file = &input.files[0];
    if !input.is_plain_lines() || input.files.len() > 1 || file.content.len() > MAX_PADDED_BYTES / 4 {
        return Err(Error::Setup("only a witness of uncompressed lines can be padded to a split size".into()));
    }
    let terminator = options::terminator(&input.options);
    let filler = (b'0'..=u8::MAX).find(|byte| !terminator.contains(byte)).unwrap_or(b'0');
    let before = size
        .checked_sub(cut)
        .filter(|before| (*before == 0 || *before >= terminator.len() as u64) && size <= MAX_PADDED_BYTES);
    let before = before.ok_or_else(|| {
        Error::Setup(format!(
            "the witness's cut is at {cut}; give a split size from {} to 4G",
            cut + terminator.len() as u64
        ))
    })?;
    let records = |length: usize| {
        // The first record takes up the remainder.
        let record = [&[filler; 4000][..], terminator].concat();
        let mut bytes = record.repeat(length.div_ceil(record.len()));
        let excess = bytes.len() - length;
        bytes.drain(..excess);
        let torn = terminator.len().saturating_sub(record.len() - excess);
        bytes[..if torn > 0 { terminator.len() - torn } else { 0 }].fill(filler);
        bytes
    };
    let witness = file.content.slice(0, file.content.len()).map_err(Error::at(file.name.as_ref()))?;
    // A last split under a tenth of the size would be joined to the one before.
    let bytes = [records(before as usize), witness, terminator.into(), records((size / 8) as usize + terminator.len())]
        .concat();
    Ok(input.with_content(Content::Memory(bytes.into())))
}
