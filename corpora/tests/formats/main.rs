//! Every format, against real writers' files, its generators and damaged input.

mod beam_rows;
mod drafts;
mod fields;
mod generated;
mod hostile;
mod lines;
mod real_files;
mod registry;
mod round_trips;
mod row;
mod user_files;
mod xml;

use splitcheck_corpora::{Case, DecodeError, Dialect, Format, Input};
use splitcheck_oracles::Record;
use std::path::{Path, PathBuf};

fn decoded(input: &Input) -> Result<Vec<Record>, DecodeError> {
    let mut records = Vec::new();
    input.decode(&Dialect::HADOOP, &mut records).map(|_| records)
}

fn bytes_of(input: &Input) -> Vec<u8> {
    input.files[0].content.slice(0, u64::MAX).unwrap()
}

/// Every generated input that is neither plain lines nor of a production size.
fn generated(seed: u64) -> impl Iterator<Item = (Case, Input)> {
    let cases = Case::all(seed).filter(|case| !["text", "delimited", "gzip", "bzip2"].contains(&case.corpus.name));
    cases
        .filter(|case| !case.generator.is_large)
        .flat_map(|case| case.inputs().into_iter().map(move |input| (case, input)))
}

fn golden(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/golden").join(name)
}

fn is_binary(format: Format) -> bool {
    matches!(format, Format::SequenceFile | Format::Avro | Format::TypedBytes)
}
