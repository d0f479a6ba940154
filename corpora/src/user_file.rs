//! A user's own files as inputs.

use crate::formats::{OTHER_CODECS, avro, sequencefile};
use crate::{Compression, Content, File, Format, Input, options};
use splitcheck_oracles::Options;
use splitcheck_oracles::text::slug;
use std::io;
use std::path::Path;

/// Files up to this size are read into memory once.
const MAX_IN_MEMORY: u64 = 16 << 20;
/// How much of a file is searched for a NUL, which shows that it is not text.
const SNIFFED_BYTES: u64 = 8192;

/// What [`options::FORMAT`] can say.
const FORMATS: [(&str, Format); 9] = [
    ("text", Format::Lines),
    ("typedbytes", Format::TypedBytes),
    ("sequencefile", Format::SequenceFile),
    ("fixed", Format::Fixed),
    ("avro", Format::Avro),
    ("csv", Format::Csv),
    ("jsonl", Format::Jsonl),
    ("whole-file", Format::WholeFile),
    ("unknown", Format::Unknown),
];

/// The file at `path` as an input, and the corpus whose readers it goes to. The error for a file whose
/// content does not fit its name is of the kind `InvalidData`.
pub fn user_input(path: &Path, options: &Options) -> io::Result<(&'static str, Input)> {
    let file = user_file(path)?;
    let format = match options.get(options::FORMAT) {
        Some(name) => FORMATS.iter().find(|format| format.0 == name).map(|format| format.1).ok_or_else(|| {
            options::invalid(options::FORMAT, name, &format!("one of {}", FORMATS.map(|format| format.0).join(", ")))
        })?,
        None => identify(&file, options)?,
    };
    let corpus = corpus(format, &file, options);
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
    let (suffix, set) = (suffixes.pop().unwrap_or_default(), |key| options.contains_key(key));
    let misnamed = |content, suffix| {
        let advice = format!("it is {content} data, but readers go by the name, which does not end in {suffix}");
        Err(io::Error::new(io::ErrorKind::InvalidData, advice))
    };
    let csv_options = [options::CSV_HEADER, options::CSV_COMMENT, options::CSV_SKIP, options::CSV_MULTILINE];
    Ok(match start[..] {
        _ if start.starts_with(&sequencefile::MAGIC) => Format::SequenceFile,
        _ if start.starts_with(&avro::MAGIC) => Format::Avro,
        [0x1f, 0x8b, 8, ..] if compression != Compression::Gzip => return misnamed("gzip", ".gz"),
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, 0x59, 0x26, ..] if compression != Compression::Bzip2 => {
            return misnamed("bzip2", ".bz2");
        }
        _ if OTHER_CODECS.contains(&suffix) => Format::Unknown,
        _ if set(options::RECORD_LENGTH) => Format::Fixed,
        _ if suffix == "tb" => Format::TypedBytes,
        _ if set(options::ENCODING) && ["json", "jsonl", "ndjson"].contains(&suffix) => Format::Jsonl,
        _ if set(options::ENCODING) || csv_options.into_iter().any(set) => Format::Csv,
        _ if compression == Compression::None && !set(options::DELIMITER) && start.contains(&0) => Format::Unknown,
        _ => Format::Lines,
    })
}

fn corpus(format: Format, file: &File, options: &Options) -> &'static str {
    match (format, Compression::of(&file.name)) {
        (Format::Lines, Compression::Gzip) => "gzip",
        (Format::Lines, Compression::Bzip2) => "bzip2",
        (Format::Lines, _) if options.contains_key(options::DELIMITER) => "delimited",
        _ => FORMATS.iter().find(|known| known.1 == format).expect("every format is listed").0,
    }
}
