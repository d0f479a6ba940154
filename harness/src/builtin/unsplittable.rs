//! The reference reader of files that can only be read from their start. One range owns every
//! record, so it runs the whole-file decoder.

use crate::subject::{Sink, Source};
use splitcheck_corpora::{Dialect, Visitor};
use splitcheck_oracles::{Key, Range};
use std::io;

pub(super) fn read(file: &mut Source, range: Range, sink: &mut Sink) -> io::Result<()> {
    if range.start > 0 {
        return Err(io::Error::other("this file can only be read from its start"));
    }
    let format = file.job().0.input().format;
    format.decode(file.file(), file.options(), &Dialect::HADOOP, &mut Pushing(sink)).map(drop)
}

struct Pushing<'a>(&'a mut Sink);

impl Visitor for Pushing<'_> {
    fn record(&mut self, key: Key, value: &[u8], _at: u64) {
        self.0.push_keyed(key, value);
    }
}
