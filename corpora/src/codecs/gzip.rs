//! gzip files of one member or several.

use super::blocks::Container;
use crate::Cursor;
use crate::decoding::corrupt;
use flate2::bufread::{GzDecoder, MultiGzDecoder};
use flate2::write::GzEncoder;
use splitcheck_oracles::{Landmark, LandmarkKind};
use std::io::{self, BufRead, Read, Write};

const CHUNK: u64 = 256 * 1024;

/// One member for each of `members`.
pub fn encode(members: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let member = |file, data: &[u8]| {
        let mut encoder = GzEncoder::new(file, flate2::Compression::default());
        encoder.write_all(data).and_then(|()| encoder.finish()).expect("a Vec accepts any write")
    };
    members.iter().fold(Vec::new(), |file, data| member(file, data.as_ref()))
}

/// What the members hold, from where `source` stands to its end.
pub fn reader(source: impl BufRead) -> io::Result<impl Read> {
    Ok(MultiGzDecoder::new(source))
}

pub(super) fn members(file: Cursor) -> io::Result<impl Container> {
    Ok(Members::new(file))
}

struct Members<'a> {
    /// `None` after the last member.
    decoder: Option<GzDecoder<Cursor<'a>>>,
    start: u64,
    announced: bool,
}

impl<'a> Members<'a> {
    fn new(file: Cursor<'a>) -> Self {
        Self { start: file.position(), decoder: Some(GzDecoder::new(file)), announced: false }
    }
}

impl Container for Members<'_> {
    fn next(&mut self, data: &mut Vec<u8>, landmarks: &mut Vec<Landmark>) -> io::Result<Option<u64>> {
        let (Some(mut decoder), start) = (self.decoder.take(), self.start) else { return Ok(None) };
        if !std::mem::replace(&mut self.announced, true) {
            landmarks.push(Landmark::new(LandmarkKind::Member, start, 0));
        }
        let amount = decoder.by_ref().take(CHUNK).read_to_end(data).map_err(|cause| match cause.kind() {
            io::ErrorKind::UnexpectedEof => corrupt(start, "the gzip member is truncated"),
            _ => corrupt(start, format_args!("the gzip member is corrupt: {cause}")),
        })?;
        if amount as u64 == CHUNK {
            self.decoder = Some(decoder);
        } else if !decoder.get_mut().fill_buf()?.is_empty() {
            *self = Self::new(decoder.into_inner());
        }
        Ok(Some(start))
    }
}
