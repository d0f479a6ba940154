//! Which of Hadoop's own classes read which corpora.

use super::InputFormat;
use super::install::Installation;
use super::readers::Readers;
use crate::subject::Reach;
use crate::{Declaration, Dialect, Feature, Input, Projection, Settings, SizeUnit, Subject};
use splitcheck_corpora::formats::{avro, sequencefile, writable};
use splitcheck_corpora::{File, Format, options};
use std::path::PathBuf;
use std::sync::Arc;

pub(super) const TEXT: [&str; 2] =
    ["org.apache.hadoop.mapreduce.lib.input.TextInputFormat", "org.apache.hadoop.mapred.TextInputFormat"];
/// The last Avro that runs on Java 8, and the codecs that it leaves to the user to supply.
const AVRO_ARTIFACTS: [&str; 4] = [
    "org.apache.avro:avro-mapred:1.11.5",
    "org.xerial.snappy:snappy-java:1.1.10.4",
    "org.tukaani:xz:1.9",
    "com.github.luben:zstd-jni:1.5.6-4",
];
const MAX_SIZE: &str = "mapreduce.input.fileinputformat.split.maxsize";
pub(super) const MIN_SIZE: &str = "mapreduce.input.fileinputformat.split.minsize";
pub(super) const LINES_PER_SPLIT: &str = "mapreduce.input.lineinputformat.linespermap";

/// One class in the `mapreduce` API, and its like in `mapred`.
struct Pair {
    classes: [&'static str; 2],
    corpora: &'static [&'static str],
    understands: fn(&Input) -> bool,
    reach: Reach,
    projection: Projection,
    size_settings: [&'static str; 2],
    ordered: bool,
    records: Records,
}

/// What is compared of a key and a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Records {
    /// The bytes that they hold, with those that were written.
    Raw,
    /// Their serialized form, with that which the file stores.
    Stored,
    /// What they hold, with the reader's own unsplit read.
    Decoded,
}

const LINES: Pair = Pair {
    classes: TEXT,
    corpora: &["text", "delimited", "gzip", "bzip2"],
    understands: |input| input.format == Format::Lines,
    reach: Reach::OwnFormats,
    projection: Projection::Whole,
    size_settings: [MAX_SIZE, MIN_SIZE],
    ordered: true,
    records: Records::Raw,
};
const TEXT_ONLY: Pair = Pair { corpora: &["text"], reach: Reach::Generated, understands: is_dense_text, ..LINES };

const PAIRS: &[Pair] = &[
    LINES,
    Pair {
        classes: [
            "org.apache.hadoop.mapreduce.lib.input.NLineInputFormat",
            "org.apache.hadoop.mapred.lib.NLineInputFormat",
        ],
        // Its splitter counts lines by the default terminators, whatever its reader is told.
        understands: |input| is_dense_text(input) && !input.options.contains_key(options::DELIMITER),
        size_settings: [LINES_PER_SPLIT; 2],
        ..TEXT_ONLY
    },
    Pair {
        classes: [
            "org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat",
            "org.apache.hadoop.mapred.KeyValueTextInputFormat",
        ],
        // The dialect knows no separator but the tab, and these readers no other delimiter.
        understands: |input| is_dense_text(input) && input.options.is_empty(),
        projection: Projection::KeyTabValue,
        ..TEXT_ONLY
    },
    Pair {
        classes: [
            "org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat",
            "org.apache.hadoop.mapred.lib.CombineTextInputFormat",
        ],
        size_settings: [MAX_SIZE; 2],
        ordered: false,
        ..TEXT_ONLY
    },
    Pair {
        classes: [
            "org.apache.hadoop.mapreduce.lib.input.FixedLengthInputFormat",
            "org.apache.hadoop.mapred.FixedLengthInputFormat",
        ],
        corpora: &["fixed"],
        understands: |input| input.format == Format::Fixed,
        ..LINES
    },
    SEQUENCE_FILE,
    Pair {
        understands: |input| input.format == Format::SequenceFile && !writes_back_the_same(input),
        records: Records::Decoded,
        ..SEQUENCE_FILE
    },
];

const SEQUENCE_FILE: Pair = Pair {
    classes: [
        "org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat",
        "org.apache.hadoop.mapred.SequenceFileInputFormat",
    ],
    corpora: &["typedbytes", "sequencefile", "beam-row"],
    understands: |input| input.format == Format::SequenceFile && writes_back_the_same(input),
    records: Records::Stored,
    ..LINES
};
const AVRO: Pair = Pair {
    classes: ["org.apache.avro.mapreduce.AvroKeyInputFormat", "org.apache.avro.mapred.AvroInputFormat"],
    corpora: &["avro"],
    understands: |input| input.format == Format::Avro && writes_back_the_same(input),
    records: Records::Stored,
    ..LINES
};
const AVRO_PAIRS: &[Pair] = &[
    AVRO,
    Pair {
        understands: |input| input.format == Format::Avro && !writes_back_the_same(input),
        records: Records::Decoded,
        ..AVRO
    },
];

/// Whether a record that is decoded and encoded again must have the bytes that the file stores.
/// Generators see to that. In other files a map may come back in another order, for one.
fn writes_back_the_same(input: &Input) -> bool {
    let simple_writable = |class: &str| {
        let is_vint = matches!(class.strip_prefix(writable::PACKAGE), Some("VIntWritable" | "VLongWritable"));
        is_vint
            || writable::fixed_size(class).is_some()
            || [writable::TEXT, writable::BYTES, writable::TYPED_BYTES].contains(&class)
    };
    let simple_schema = |schema: &[u8]| {
        let is_record =
            serde_json::from_slice(schema).is_ok_and(|schema: serde_json::Value| schema["type"] == "record");
        // The last makes Avro's readers return another Java type, such as `byte[]` or `BigDecimal`.
        let lossy = ["\"map\"", "\"array\"", "\"java-class\""];
        is_record && lossy.iter().all(|kind| memchr::memmem::find(schema, kind.as_bytes()).is_none())
    };
    let is_simple = |file: &File| {
        let mut wire = file.content.wire();
        let simple = match input.format {
            Format::Avro => avro::Header::read(&mut wire).map(|header| simple_schema(header.schema())),
            _ => sequencefile::Header::read(&mut wire)
                .map(|header| simple_writable(&header.key_class) && simple_writable(&header.value_class)),
        };
        // With a dialect, the decoder will say what is wrong with the header.
        simple.unwrap_or(true)
    };
    input.written.is_some() || input.files.iter().all(is_simple)
}

fn is_dense_text(input: &Input) -> bool {
    input.format == Format::Lines && !input.is_sparse()
}

pub(super) fn subjects(
    hadoop: &Arc<Installation>,
    readers: &Readers,
    declaration: &Declaration,
    settings: &Settings,
) -> Vec<Subject> {
    let mut subjects: Vec<_> = PAIRS.iter().flat_map(|pair| pair.subjects(readers, declaration)).collect();
    let is_avro_mapred = |jar: &PathBuf| jar.to_string_lossy().contains("avro-mapred");
    let (hadoop, has_avro) = (Arc::clone(hadoop), hadoop.classpath.iter().any(is_avro_mapred));
    if has_avro || hadoop.resolved {
        // Only these children have Avro's jars, ahead of the older ones that Hadoop brings.
        let readers = Readers::new(readers.pool.name(), settings, move || {
            hadoop.command(&if has_avro { Vec::new() } else { hadoop.resolve(&AVRO_ARTIFACTS)? })
        });
        subjects.extend(AVRO_PAIRS.iter().flat_map(|pair| pair.subjects(&readers, declaration)));
    }
    subjects
}

impl Pair {
    fn subjects(&self, readers: &Readers, declaration: &Declaration) -> [Subject; 2] {
        [0, 1].map(|api| {
            let class = self.classes[api];
            let reader = if self.records == Records::Stored { format!("{class} as-stored") } else { class.into() };
            let decoded = self.records == Records::Decoded;
            let simple_name = class.rsplit('.').next().unwrap_or(class);
            let declaration = Declaration {
                handles: vec![Feature::Gzip, Feature::Bzip2],
                dialect: (!decoded).then_some(Dialect { projection: self.projection, ..Dialect::HADOOP }),
                unordered: !self.ordered,
                size_setting: Some(self.size_settings[api].into()),
                size_unit: Some(if self.size_settings[api] == LINES_PER_SPLIT {
                    SizeUnit::Lines
                } else {
                    SizeUnit::Bytes
                }),
                corpora: Declaration::of_corpora(self.corpora).corpora,
                ..declaration.clone()
            };
            Subject {
                reader_name: format!(
                    "{}{simple_name}{}",
                    ["", "mapred."][api],
                    if decoded { " (decoded)" } else { "" }
                ),
                input_format: Some(InputFormat { class: class.into(), mapred: api == 1 }),
                reach: self.reach,
                understands: self.understands,
                ..readers.subject(&reader, declaration)
            }
        })
    }
}
