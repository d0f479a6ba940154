//! Readers that each carry the mechanism of one bug. They test the harness, which never looks at
//! their names, and show what each kind of finding looks like.

use super::late_handover::LateHandover;
use super::model::{ExtraRecord, Model};
use super::model_feed::{BlockRules, FirstBlock};
use super::{Reference, built_in, cut_bugs, parquet, row_bugs, sync_bugs, xml_bugs};
use crate::subject::{Reader, StockSplitter, Subject};
use splitcheck_corpora::{Dialect, Feature};
use splitcheck_oracles::Anomaly;

/// A subject with one fault.
pub struct KnownBug {
    /// Its upstream ticket, or a plain name where it models a kind of fault.
    pub id: &'static str,
    /// What it does wrong.
    pub mechanism: &'static str,
    /// What a check should report.
    pub anomaly: Anomaly,
    pub(super) subject: fn() -> Subject,
}

/// Hadoop before 2.7.5 placed a block by the end of its marker.
const BY_MARKER_END: BlockRules = BlockRules {
    seek_back: 10,
    passes_over: |marker, start| marker.end < start,
    opened_at: |marker| marker.end,
    entered_at: |marker| marker.end + 1,
    first_block: FirstBlock::AtZero,
};

const KEYLESS: Dialect = Dialect { offset_keys: false, ..Dialect::HADOOP };

/// Every `known-bug:ID`.
pub static KNOWN_BUGS: &[KnownBug] = &[
    KnownBug {
        id: "HADOOP-11445",
        mechanism: "both neighbours pass over a bzip2 block whose marker ends at the cut",
        anomaly: Anomaly::Lost,
        subject: || with_blocks(BlockRules { passes_over: |marker, start| marker.end <= start, ..BY_MARKER_END }),
    },
    KnownBug {
        id: "HADOOP-13270",
        mechanism: "a range that opens on a marker at its own end reads that block, and so does the next",
        anomaly: Anomaly::Duplicated,
        subject: || with_blocks(BlockRules { first_block: FirstBlock::BySeekingBack, ..BY_MARKER_END }),
    },
    KnownBug {
        id: "HADOOP-14919",
        mechanism: "seeks back 6 bytes, though an unaligned marker touches 7",
        anomaly: Anomaly::Lost,
        subject: || with_blocks(BlockRules { seek_back: 6, opened_at: BY_MARKER_END.entered_at, ..BY_MARKER_END }),
    },
    KnownBug {
        id: "HADOOP-15206",
        mechanism: "a range that starts in the bzip2 header claims the first block",
        anomaly: Anomaly::Duplicated,
        subject: || with_blocks(BlockRules { first_block: FirstBlock::AlsoFromHeader, ..BlockRules::SOUND }),
    },
    KnownBug {
        id: "HADOOP-18400",
        mechanism: "opening on a block reports a position one lower than running into it",
        anomaly: Anomaly::Duplicated,
        subject: || with_blocks(BlockRules { opened_at: |marker| marker.start, ..BlockRules::SOUND }),
    },
    KnownBug {
        id: "HADOOP-18321",
        mechanism: "any refill after a CR asks for one more record",
        anomaly: Anomaly::Duplicated,
        subject: || modelled(Model { after_blocks: ExtraRecord::AfterAnyRefill, ..Model::SOUND }),
    },
    KnownBug {
        id: "MAPREDUCE-5656",
        mechanism: "looking past a CR into the next block ends the range a record early",
        anomaly: Anomaly::Lost,
        subject: || modelled(Model { after_blocks: ExtraRecord::Never, ..Model::SOUND }),
    },
    KnownBug {
        id: "MAPREDUCE-5948",
        mechanism: "stops after finishing a delimiter that the cut divides",
        anomaly: Anomaly::Lost,
        subject: || modelled(Model { after_delimiter: ExtraRecord::Never, ..Model::SOUND }),
    },
    KnownBug {
        id: "MAPREDUCE-6549",
        mechanism: "reads one more record after a partial match, even a false one",
        anomaly: Anomaly::Duplicated,
        subject: || modelled(Model { after_delimiter: ExtraRecord::AfterPartialMatch, ..Model::SOUND }),
    },
    KnownBug {
        id: "MAPREDUCE-5862",
        mechanism: "discarding the leading fragment stops at the range's length",
        anomaly: Anomaly::Invented,
        subject: || modelled(Model { discard_is_bounded: true, ..Model::SOUND }),
    },
    KnownBug {
        id: "HADOOP-13192",
        mechanism: "after a mismatch only the current byte is retried",
        anomaly: Anomaly::Altered,
        subject: || modelled(Model { retries_one_byte: true, ..Model::SOUND }),
    },
    KnownBug {
        id: "IMPALA-1578",
        mechanism: "CR ends one range's line, and LF the next line",
        anomaly: Anomaly::Invented,
        subject: || modelled(Model { last_cr_is_final: true, ..Model::SOUND }),
    },
    KnownBug {
        id: "BEAM-29146",
        mechanism: "when a buffer ends in CR, the next record's offset is one too low",
        anomaly: Anomaly::Duplicated,
        subject: || {
            modelled(Model { refill_drops_lf: true, as_beam: true, ..Model::SOUND })
                .with_dialect(KEYLESS)
                .with_splitter(StockSplitter::Beam)
        },
    },
    KnownBug {
        id: "MAPREDUCE-4782",
        mechanism: "the splitter moves each start back a byte, except that of a short last split",
        anomaly: Anomaly::Lost,
        subject: || built_in(Reference, &["text"]).with_splitter(cut_bugs::LastSplitUnmoved),
    },
    KnownBug {
        id: "MAPREDUCE-2094",
        mechanism: "gzip is cut, and each range reads it from the top",
        anomaly: Anomaly::Duplicated,
        subject: || {
            built_in(cut_bugs::reads_gzip_from_the_top, &["gzip"])
                .with_splitter(cut_bugs::CutsAnything)
                .with_dialect(KEYLESS)
        },
    },
    KnownBug {
        id: "DATAFUSION-12328",
        mechanism: "the splitter aligns cuts to LF, while the reader uses a custom delimiter",
        anomaly: Anomaly::Altered,
        subject: || {
            let mut subject = built_in(cut_bugs::reads_exactly_its_range, &["delimited"])
                .with_splitter(cut_bugs::AlignsToLineFeeds)
                .with_dialect(Dialect::PLAIN);
            subject.declaration.lacks_options.push(splitcheck_corpora::options::MAX_LINE_LENGTH.into());
            subject
        },
    },
    KnownBug {
        id: "HADOOP-6196",
        mechanism: "a search for a sync from inside the header finds the header's own marker",
        anomaly: Anomaly::Error,
        subject: || built_in(sync_bugs::searches_the_header, &["sequencefile"]),
    },
    KnownBug {
        id: "IMPALA-7360",
        mechanism: "the test for the range's end comes after a sync, not before it",
        anomaly: Anomaly::Lost,
        subject: || built_in(sync_bugs::tests_end_after_sync, &["sequencefile"]),
    },
    KnownBug {
        id: "SPARK-46633",
        mechanism: "an Avro block with no records ends the range",
        anomaly: Anomaly::Lost,
        subject: || built_in(sync_bugs::stops_at_empty_block, &["avro"]),
    },
    KnownBug {
        id: "TRINO-18273",
        mechanism: "each range skips a header line",
        anomaly: Anomaly::Lost,
        subject: || of_rows(row_bugs::skips_header_in_each_range),
    },
    KnownBug {
        id: "FLINK-10134",
        mechanism: "only the first range knows that the file is in UTF-16",
        anomaly: Anomaly::Altered,
        subject: || of_rows(row_bugs::forgets_the_encoding),
    },
    KnownBug {
        id: "POLARS-19078",
        mechanism: "lines inside a quoted field are taken for rows if they look like rows",
        anomaly: Anomaly::Altered,
        subject: || of_rows(row_bugs::guesses_where_rows_start).with_splitter(cut_bugs::CutsAnything),
    },
    KnownBug {
        id: "SPARK-XML-171",
        mechanism: "the range's end is not tested where a start tag directly follows an end tag",
        anomaly: Anomaly::Duplicated,
        subject: || built_in(xml_bugs::tests_end_between_tags, &["xml"]),
    },
    KnownBug {
        id: "SPARK-XML-398",
        mechanism: "bytes in the buffer count as read, so the range ends up to 8 KiB early",
        anomaly: Anomaly::Lost,
        subject: || built_in(xml_bugs::counts_buffered_bytes, &["xml"]),
    },
    KnownBug {
        id: "SPARK-XML-450",
        mechanism: "a character decoded ahead counts as read, so a start tag on the range's last byte is missed",
        anomaly: Anomaly::Lost,
        subject: || built_in(xml_bugs::counts_the_held_character, &["xml"]),
    },
    KnownBug {
        id: "SPARK-36696",
        mechanism: "a row group's midpoint is reckoned from its file_offset, which may lie so late that no range holds it",
        anomaly: Anomaly::Lost,
        subject: || built_in(parquet::trusts_file_offset, &["parquet"]),
    },
    KnownBug {
        id: "PARQUET-2078",
        mechanism: "a split's row groups are looked up by their file_offset, which may be stale",
        anomaly: Anomaly::Lost,
        subject: || built_in(parquet::looks_up_by_file_offset, &["parquet"]),
    },
    KnownBug {
        id: "ICEBERG-RUST-2614",
        mechanism: "every range that overlaps a row group reads it",
        anomaly: Anomaly::Duplicated,
        subject: || built_in(parquet::reads_what_it_overlaps, &["parquet"]),
    },
    KnownBug {
        id: "DISQ-34",
        mechanism: "a range also reads the BGZF member that starts at its end",
        anomaly: Anomaly::Duplicated,
        subject: || built_in(cut_bugs::includes_its_end, &["bgzf"]),
    },
    KnownBug {
        id: "int-overflow",
        mechanism: "the range's end is kept in 32 bits, so past 2^31 nothing is read",
        anomaly: Anomaly::Lost,
        subject: || built_in(cut_bugs::ends_in_32_bits, &["text"]).with_dialect(Dialect::PLAIN),
    },
    KnownBug {
        id: "late-handover",
        mechanism: "a dynamic split hands over the record that was just returned",
        anomaly: Anomaly::Duplicated,
        subject: || built_in(LateHandover, &["text"]).with_dialect(Dialect::PLAIN).with_handover(),
    },
];

fn of_rows(reader: impl Reader + 'static) -> Subject {
    lacking(&[Feature::Gzip, Feature::Bzip2], built_in(reader, &["csv", "jsonl"]))
}

fn with_blocks(blocks: BlockRules) -> Subject {
    modelled(Model { blocks, ..Model::SOUND })
}

fn modelled(model: Model) -> Subject {
    // No reader of this shape is right with such delimiters, whatever its parameters.
    lacking(&[Feature::SelfOverlappingDelimiter], built_in(model, &["text", "delimited", "gzip", "bzip2"]))
}

fn lacking(features: &[Feature], mut subject: Subject) -> Subject {
    subject.declaration.lacks = features.into();
    subject
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_is_right_without_its_bugs() {
        crate::check::Check::new(modelled(Model::SOUND)).seeds(0..3).assert_exactly_once();
    }
}
