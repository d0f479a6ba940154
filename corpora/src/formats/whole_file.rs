//! Files that are each one record: the name is the key, and the content the value.

use super::{Facts, Visitor};
use crate::{Dialect, File};
use splitcheck_oracles::Key;
use std::io;

pub(super) fn decode(file: &File, dialect: &Dialect, visitor: &mut dyn Visitor) -> io::Result<Facts> {
    let length = file.content.len();
    if !file.is_hidden() && (length > 0 || dialect.empty_files) {
        let content = file.content.wire().bytes(length as i64)?;
        visitor.record(Key::Bytes(file.name.as_bytes()), &content, 0);
    }
    Ok(Facts { layout: "1 file".into(), decoded_bytes: length, ..Facts::default() })
}
