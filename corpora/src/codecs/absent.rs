//! A build without the cargo feature `codecs`. Reading compressed data is an error that names the
//! feature. Writing it panics likewise, and the cases that would write any are left out.

pub mod bgzf {
    use crate::codecs::MISSING;
    use std::io;

    pub const MAX_MEMBER_BYTES: usize = 0;

    pub fn encode(_: &[impl AsRef<[u8]>], _: bool) -> Vec<u8> {
        panic!("{MISSING}")
    }

    pub fn read_member(_: impl io::BufRead) -> io::Result<Vec<u8>> {
        Err(io::Error::other(MISSING))
    }
}

pub mod gzip {
    use crate::codecs::{MISSING, bzip2::Streams};
    use std::io;

    pub fn encode(_: &[impl AsRef<[u8]>]) -> Vec<u8> {
        panic!("{MISSING}")
    }

    pub fn reader(_: impl io::BufRead) -> io::Result<impl io::Read> {
        Err::<io::Empty, _>(io::Error::other(MISSING))
    }

    pub(crate) fn members(_: crate::Cursor<'_>) -> io::Result<Streams<'_>> {
        Err(io::Error::other(MISSING))
    }
}

pub mod methods {
    use crate::codecs::{MISSING, Method};
    use std::io;

    pub(crate) fn compress(_: Method, _: &[u8]) -> Vec<u8> {
        panic!("{MISSING}")
    }

    pub(crate) fn decompress(_: Method, _: &[u8]) -> io::Result<Vec<u8>> {
        Err(io::Error::other(MISSING))
    }

    pub fn bzip2_stream(_: u32, _: &[impl AsRef<[u8]>]) -> Vec<u8> {
        panic!("{MISSING}")
    }

    pub fn read_bzip2_stream(_: &[u8]) -> io::Result<Option<Vec<u8>>> {
        Err(io::Error::other(MISSING))
    }
}
