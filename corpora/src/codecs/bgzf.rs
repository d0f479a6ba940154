//! BGZF: gzip whose members each give their own size, so that a reader can find one from any offset.

use flate2::GzBuilder;
use flate2::bufread::GzDecoder;
use std::io::{self, BufRead, Read, Write};

/// The most that bgzip puts in a member, so that it fits 64 KiB even if it does not compress.
pub const MAX_MEMBER_BYTES: usize = 0xff00;

/// A member for each of `members`, or more if one is too large, and an empty one last.
pub fn encode(members: &[impl AsRef<[u8]>], is_stored: bool) -> Vec<u8> {
    let level = if is_stored { flate2::Compression::none() } else { flate2::Compression::default() };
    let mut file = Vec::new();
    for data in members.iter().map(AsRef::as_ref) {
        match data {
            [] => file.extend(member(b"", Default::default())),
            _ => data.chunks(MAX_MEMBER_BYTES).for_each(|data| file.extend(member(data, level))),
        }
    }
    if members.last().is_none_or(|last| !last.as_ref().is_empty()) {
        file.extend(member(b"", Default::default()));
    }
    file
}

fn member(data: &[u8], level: flate2::Compression) -> Vec<u8> {
    let mut encoder = GzBuilder::new().extra(*b"BC\x02\0\0\0").operating_system(255).write(Vec::new(), level);
    let mut member = encoder.write_all(data).and_then(|()| encoder.finish()).expect("a Vec accepts any write");
    let size = u16::try_from(member.len() - 1).expect("the data was cut to fit");
    // Readers compare the whole header, in which the extra flags are always zero.
    member[8] = 0;
    member[16..18].copy_from_slice(&size.to_le_bytes());
    member
}

/// What the gzip member holds at which `source` stands, which is left at its end.
pub fn read_member(source: impl BufRead) -> io::Result<Vec<u8>> {
    let (mut data, most) = (Vec::new(), crate::decoding::MAX_BLOCK_BYTES);
    if GzDecoder::new(source).take(most as u64).read_to_end(&mut data)? == most {
        return Err(io::Error::other("a gzip member among those of BGZF holds more than the limit of 256 MiB"));
    }
    Ok(data)
}
