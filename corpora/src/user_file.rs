//! A user's own files as inputs.

use crate::{Compression, Content, File, Format, Input, codecs, options};
use splitcheck_oracles::Options;
use splitcheck_oracles::text::slug;
use std::io;
use std::path::Path;

/// Files up to this size are read into memory once.
const MAX_IN_MEMORY: u64 = 16 << 20;
/// How much of a file is searched for a NUL, which shows that it is not text.
const SNIFFED_BYTES: u64 = 8192;

/// What a format is shown of a user's file, to say whether it is its own.
pub(crate) struct Sample<'a> {
    /// The first bytes, as they are stored.
    pub start: &'a [u8],
    /// The name's last suffix in lower case, not counting that of the compression.
    pub suffix: &'a str,
    pub compression: Compression,
    pub options: &'a Options,
}

/// Why a format takes a file for its own, strongest first. The format with the strongest clue gets the file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Clue {
    MagicBytes,
    UnknownCodec,
    RequiredOption,
    Suffix,
    OtherOption,
    BinaryContent,
    LastResort,
}

/// The file at `path` as an input, and the corpus whose readers it goes to. The error for a file whose
/// content does not fit its name is of the kind `InvalidData`.
pub fn user_input(path: &Path, options: &Options) -> io::Result<(&'static str, Input)> {
    let file = user_file(path)?;
    let format = match options.get(options::FORMAT) {
        Some(name) => Format::ALL.iter().copied().find(|format| format.name() == name).ok_or_else(|| {
            let names: Vec<_> = Format::ALL.iter().map(|format| format.name()).collect();
            options::invalid(options::FORMAT, name, &format!("one of {}", names.join(", ")))
        })?,
        None => identify(&file, options)?,
    };
    if format.compression(&file.name) != Compression::None {
        codecs::require()?;
    }
    let corpus = (format.profile().corpus)(format.compression_of(&file), options);
    Ok((corpus, Input { options: options.clone(), ..Input::of_files(format, vec![file]) }))
}

/// The file at `path`, under its own name if engines can read that.
pub fn user_file(path: &Path) -> io::Result<File> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file, so it cannot be read by ranges"));
    }
    let content = match metadata.len() {
        0..=MAX_IN_MEMORY => Content::Memory(std::fs::read(path)?.into()),
        length => Content::Disk { path: std::path::absolute(path)?, length },
    };
    Ok(File { name: readable_name(path), content })
}

/// Engines hide names that start with `_` or `.`, and trip on colons, commas and glob characters.
/// Such a name is simplified, but its suffix, which picks the codec, stays.
fn readable_name(path: &Path) -> String {
    let trips = |letter: char| letter.is_control() || ":,*?[]{}\\".contains(letter);
    let is_readable = |name: &&str| !name.starts_with(['_', '.']) && !name.contains(trips);
    if let Some(name) = path.file_name().and_then(|name| name.to_str()).filter(is_readable) {
        return name.into();
    }
    let part = |part: Option<&std::ffi::OsStr>| slug(&part.unwrap_or_default().to_string_lossy());
    let (stem, suffix) = (part(path.file_stem()), part(path.extension()));
    let stem = if stem.is_empty() { "input".into() } else { stem };
    if suffix.is_empty() { stem } else { format!("{stem}.{suffix}") }
}

fn identify(file: &File, options: &Options) -> io::Result<Format> {
    let (start, compression) = (file.content.slice(0, SNIFFED_BYTES)?, Compression::of(&file.name));
    let name = file.name.to_ascii_lowercase();
    let mut suffixes = name.split('.').skip(1).collect::<Vec<_>>();
    if compression != Compression::None {
        suffixes.pop();
    }
    let sample = Sample { start: &start, suffix: suffixes.pop().unwrap_or_default(), compression, options };
    let claims = Format::ALL.iter().filter_map(|format| Some((format.implementation().recognise(&sample)?, *format)));
    let (clue, format) = claims.min_by_key(|claim| claim.0).expect("any file can be read as lines");
    if clue != Clue::MagicBytes {
        compression.check_name(&start)?;
    }
    Ok(format)
}
