//! What Hadoop streaming's `loadtb` and `dumptb` do: typed bytes into a SequenceFile, and
//! SequenceFiles or text out as typed bytes. Both hold one record or block at a time.

use super::sequencefile::{self, DEFAULT_CODEC, DEFAULT_SYNC_INTERVAL, Header, Mode, Writer};
use super::typedbytes::{self as typed, sized};
use super::{lines, writable};
use crate::codecs::{self, UNDECODED_SUFFIXES};
use crate::decoding::{MAX_BLOCK_BYTES, corrupt};
use crate::wire::{Wire, inside, int};
use crate::{Compression, Dialect, File, Visitor};
use splitcheck_oracles::text::printable;
use splitcheck_oracles::{Key, Options, Record};
use std::cell::OnceCell;
use std::io::{self, BufRead, BufReader, Read, Write};

/// The type code of a Writable that has none of its own.
const OTHER_WRITABLE: u8 = 50;

/// The classes that a MapWritable knows without being told, from id -127 up.
const MAP_CLASSES: [&str; 15] = [
    "ArrayWritable",
    "BooleanWritable",
    "BytesWritable",
    "FloatWritable",
    "IntWritable",
    "LongWritable",
    "MapWritable",
    "MD5Hash",
    "NullWritable",
    "ObjectWritable",
    "SortedMapWritable",
    "Text",
    "TwoDArrayWritable",
    "VIntWritable",
    "VLongWritable",
];

/// Copies a stream of typed bytes into a SequenceFile with `loadtb`'s default settings.
pub fn load(stream: impl BufRead, marker: [u8; 16], out: impl Write) -> io::Result<()> {
    codecs::require()?;
    let header = Header::new(writable::TYPED_BYTES, writable::TYPED_BYTES, Mode::Record(DEFAULT_CODEC), marker);
    let mut writer = Writer::new(&header, DEFAULT_SYNC_INTERVAL, out)?;
    let (mut wire, mut record, mut at) = (Wire::stream(stream), Record::default(), 0);
    while typed::read_record(&mut wire, &mut record)? {
        let value = writable::bytes(&record.value);
        if value.len() > MAX_BLOCK_BYTES {
            return Err(corrupt(at, "the value is too large to be decompressed again"));
        }
        writer.append(&writable::bytes(&record.key), &value)?;
        at = wire.offset();
    }
    writer.finish()?.flush()
}

/// Writes a SequenceFile's records as typed bytes. Any other file is text: offsets and lines.
pub fn dump(file: &File, out: &mut impl Write) -> io::Result<()> {
    if !file.content.slice(0, 3)?.starts_with(&sequencefile::MAGIC[..3]) {
        return dump_lines(file, out);
    }
    let mut wire = file.content.wire();
    let (header, mut after_sync) = (Header::read(&mut wire)?, false);
    let mut write = |key: &[u8], value: &[u8], at| {
        let key = whole_writable(&header.key_class, key).map_err(inside(at, "record's key"))?;
        let value = whole_writable(&header.value_class, value).map_err(inside(at, "record's value"))?;
        out.write_all(&key).and_then(|()| out.write_all(&value))
    };
    while header.read_to_sync(&mut wire, after_sync, &mut write)?.is_some() {
        after_sync = true;
    }
    Ok(())
}

fn dump_lines(file: &File, out: &mut impl Write) -> io::Result<()> {
    if let Some((_, suffix)) = file.name.rsplit_once('.').filter(|(_, suffix)| UNDECODED_SUFFIXES.contains(suffix)) {
        return Err(io::Error::other(format!("text compressed as .{suffix} is not decoded here; decompress it first")));
    }
    let failed = OnceCell::new();
    let decoded = Compression::of(&file.name).decode(file, &mut TypedLines { out, failed: &failed }, |data, lines| {
        lines::decode(
            &mut BufReader::new(UntilFailure { data, failed: &failed }),
            &Options::new(),
            &Dialect::HADOOP,
            lines,
        )
    });
    failed.into_inner().map_or(decoded.map(drop), Err)
}

struct TypedLines<'a, W> {
    out: &'a mut W,
    failed: &'a OnceCell<io::Error>,
}

impl<W: Write> Visitor for TypedLines<'_, W> {
    fn record(&mut self, key: Key, line: &[u8], _at: u64) {
        if let (Key::Position(offset), None) = (key, self.failed.get())
            && let Err(error) = self.out.write_all(&[&[typed::LONG][..], &offset.to_be_bytes(), &string(line)].concat())
        {
            self.failed.get_or_init(|| error);
        }
    }
}

/// A visitor cannot stop its decoder, so the data ends once a write has failed.
struct UntilFailure<'a> {
    data: &'a mut dyn BufRead,
    failed: &'a OnceCell<io::Error>,
}

impl Read for UntilFailure<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.failed.get().is_some() { Err(io::ErrorKind::Other.into()) } else { self.data.read(buffer) }
    }
}

/// Hadoop passes a Text through a Java string, which replaces what is not UTF-8.
fn string(text: &[u8]) -> Vec<u8> {
    sized(typed::STRING, String::from_utf8_lossy(text).as_bytes())
}

fn other_writable(class: &str, serialized: &[u8]) -> Vec<u8> {
    sized(OTHER_WRITABLE, &[&writable::bytes(class.as_bytes()), serialized].concat())
}

fn whole_writable(class: &str, serialized: &[u8]) -> io::Result<Vec<u8>> {
    let mut data = Wire::of(serialized);
    match known_writable(class, &mut data, 0)? {
        Some(value) => data.finish().map(|()| value),
        None => Ok(other_writable(class, serialized)),
    }
}

/// The next Writable as a typed value, or `None` if only its class knows where it ends.
fn known_writable(class: &str, data: &mut Wire<&[u8]>, depth: usize) -> io::Result<Option<Vec<u8>>> {
    data.within_depth(depth)?;
    let coded = |code: u8, payload: &[u8]| [&[code], payload].concat();
    let fixed = writable::fixed_size(class).map(|size| data.slice(size as i64)).transpose()?;
    Ok(Some(match (class.strip_prefix(writable::PACKAGE).unwrap_or_default(), fixed) {
        _ if class == writable::TYPED_BYTES => data.int().and_then(|length| data.bytes(length))?,
        ("BytesWritable", _) => sized(typed::BYTES, data.int().and_then(|length| data.slice(length))?),
        ("Text", _) => string(data.vlong().and_then(|length| data.slice(length))?),
        ("VIntWritable", _) => coded(typed::INT, &(data.vlong()? as i32).to_be_bytes()),
        ("VLongWritable", _) => coded(typed::LONG, &data.vlong()?.to_be_bytes()),
        ("MapWritable" | "SortedMapWritable", _) => map(data, depth)?,
        ("ByteWritable", Some(payload)) => coded(typed::BYTE, payload),
        ("BooleanWritable", Some(payload)) => vec![typed::BOOL, u8::from(payload != [0])],
        ("IntWritable", Some(payload)) => coded(typed::INT, payload),
        ("LongWritable", Some(payload)) => coded(typed::LONG, payload),
        ("FloatWritable", Some(payload)) => coded(typed::FLOAT, payload),
        ("DoubleWritable", Some(payload)) => coded(typed::DOUBLE, payload),
        (_, Some(payload)) => other_writable(class, payload),
        (_, None) => return Ok(None),
    }))
}

fn map(data: &mut Wire<&[u8]>, depth: usize) -> io::Result<Vec<u8>> {
    let stock = MAP_CLASSES.iter().map(|name| [writable::PACKAGE, name].concat());
    let mut classes: Vec<(u8, String)> = (-127i8 as u8..).zip(stock).collect();
    for _ in 0..data.byte()? {
        let (id, length) = (data.byte()?, u16::from_be_bytes(data.array()?));
        classes.push((id, String::from_utf8_lossy(data.slice(length.into())?).into()));
    }
    let entries = data.int()?;
    let mut value = [&[typed::MAP][..], &int(data.count(entries)? as usize)].concat();
    for _ in 0..2 * entries {
        let (at, id) = (data.offset(), data.byte()?);
        let class = classes.iter().find(|class| class.0 == id).ok_or_else(|| corrupt(at, "a class id is unknown"))?;
        let unknown = || corrupt(at, format_args!("a map holds a {}, whose layout is unknown", printable(&class.1)));
        value.extend(known_writable(&class.1, data, depth + 1)?.ok_or_else(unknown)?);
        if value.len() > MAX_BLOCK_BYTES {
            return Err(corrupt(at, "the map is too large"));
        }
    }
    Ok(value)
}
