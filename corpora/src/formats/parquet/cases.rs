//! Parquet files. Most have row groups of only tens of bytes.

use super::cells::{Entry, field_of};
use super::writer::{Codec, FileOffset, Layout, Table};
use crate::cases::{Corpus, Generator};
use crate::{Format, Input, Random, row};
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::SchemaDescriptor;
use splitcheck_oracles::Record;

pub const CORPUS: Corpus = Corpus {
    name: "parquet",
    about: "Parquet row groups, and the footers that real writers have made",
    generators: &[
        Generator::seeded("two-groups", "two row groups, with dictionaries and without", |random| {
            [false, true].map(|has_dictionaries| flat(random, &[2, 3], Layout { has_dictionaries, ..plain() })).into()
        }),
        Generator::seeded("no-rows", "no row group, and one row", |random| {
            vec![flat(random, &[], plain()), flat(random, &[1], plain())]
        }),
        Generator::seeded("tiny-groups", "many row groups of one row", |random| vec![flat(random, &[1; 12], plain())]),
        Generator::seeded("uneven-groups", "large ones between tiny ones", |random| {
            vec![flat(random, &[1, 60, 2, 25, 1], plain())]
        }),
        Generator::seeded("empty-groups", "row groups with no rows: first, between and last", |random| {
            vec![flat(random, &[0, 2, 0, 3, 0], Layout { has_dictionaries: true, ..plain() })]
        }),
        Generator::seeded("nested", "lists, structs and nulls", nested),
        Generator::seeded("codecs", "Snappy, gzip, Zstandard and LZ4", |random| {
            [Codec::Snappy, Codec::Gzip, Codec::Zstd, Codec::Lz4]
                .map(|codec| flat(random, &[3, 8, 2], Layout { codec, ..plain() }))
                .into()
        }),
        Generator::seeded("padding", "zeros between row groups", |random| {
            vec![flat(random, &[2, 1, 3], Layout { padding: 150, ..plain() })]
        }),
        Generator::seeded("indexes", "bloom filters and page indexes between row groups", |random| {
            vec![flat(
                random,
                &[2, 4, 3],
                Layout { has_bloom_filters: true, has_page_indexes: true, padding: 256, ..plain() },
            )]
        }),
        Generator::seeded("absent-offsets", "no file_offset", |random| with_offsets(random, FileOffset::Absent)),
        Generator::seeded("zero-offsets", "a file_offset of zero", |random| with_offsets(random, FileOffset::Zero)),
        Generator::seeded("late-offsets", "a file_offset at the first column's end", |random| {
            with_offsets(random, FileOffset::Late)
        }),
        Generator::seeded("stale-offsets", "the first row group's file_offset in each", |random| {
            with_offsets(random, FileOffset::Stale)
        }),
        Generator::seeded("zero-dictionary-offsets", "a dictionary offset of zero where there is none", |random| {
            vec![flat(random, &[3, 2, 4], Layout { has_zero_dictionary_offsets: true, ..plain() })]
        }),
        Generator::seeded("one-large-group", "one row group of several pages and batches", |random| {
            vec![flat(random, &[20_001], Layout { codec: Codec::Snappy, ..plain() })]
        }),
    ],
};

const FLAT: &str = "message record { required binary word (STRING); required int64 id; }";
const NESTED: &str = "message record {
    required int64 id;
    optional binary word (STRING);
    optional group tags (LIST) { repeated group list { optional int32 element; } }
    optional group place { optional double height; }
}";

fn plain() -> Layout {
    Layout::default()
}

fn table(schema: &str) -> Table {
    Table { schema: parse_message_type(schema).expect("the schema is valid").into(), metadata: None }
}

/// A row group of each of these sizes. `fields` is given each row's number.
fn input(
    table: &Table,
    sizes: &[usize],
    layout: Layout,
    mut fields: impl FnMut(usize) -> Vec<Option<Vec<u8>>>,
) -> Input {
    let mut rows = (0..).map(|number| {
        let mut encoded = Vec::new();
        row::encode(fields(number), &mut encoded);
        Record::keyless(encoded)
    });
    let groups = Vec::from_iter(sizes.iter().map(|size| Vec::from_iter(rows.by_ref().take(*size))));
    Input::new(Format::Parquet, "input.parquet", table.file(layout, &groups)).with_written(groups.concat())
}

fn flat(random: &mut Random, sizes: &[usize], layout: Layout) -> Input {
    input(&table(FLAT), sizes, layout, |number| vec![Some(random.letters(1..=8)), Some(number.to_string().into())])
}

/// The first column is so large that a midpoint reckoned from its end lies beyond the footer.
fn with_offsets(random: &mut Random, file_offset: FileOffset) -> Vec<Input> {
    let fields = |number: usize| vec![Some(random.letters(300..=340)), Some(number.to_string().into())];
    vec![input(&table(FLAT), &[5, 2, 4], Layout { file_offset, ..plain() }, fields)]
}

fn nested(random: &mut Random) -> Vec<Input> {
    let table = table(NESTED);
    let leaves = SchemaDescriptor::new(table.schema.clone());
    let fields = |number: usize| {
        let entry = |leaf: usize, repetition, definition, text: String| {
            let value = (definition == leaves.column(leaf).max_def_level()).then(|| text.into_bytes());
            Entry { repetition, definition, value }
        };
        // A null list, an empty one, and lists with a null among their elements.
        let tags = match number % 4 {
            definition @ (0 | 1) => vec![entry(2, 0, definition as i16, String::new())],
            length => (0..length)
                .map(|at| entry(2, (at > 0).into(), if at == 1 { 2 } else { 3 }, (number + at).to_string()))
                .collect(),
        };
        let height = vec![entry(3, 0, (number % 3) as i16, format!("{number}.5"))];
        let word = (!random.one_in(3)).then(|| random.letters(0..=6));
        vec![
            Some(number.to_string().into()),
            word,
            field_of(&leaves.column(2), tags),
            field_of(&leaves.column(3), height),
        ]
    };
    vec![input(&table, &[4, 1, 6], plain(), fields)]
}
