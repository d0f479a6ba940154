//! Inputs that the subject writes itself, from seeded records.

use super::user_files::Neighbours;
use crate::error::Error;
use crate::subject::{Job, Staged, Subject};
use splitcheck_corpora::{File, Format, Input, Random};
use splitcheck_oracles::{Options, Record};
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::{fs, io};
use walkdir::WalkDir;

/// How many records each input has, and how long they are. The last passes the 100 KiB that a
/// SequenceFile has between sync markers, several times over.
const SHAPES: [(usize, RangeInclusive<usize>); 3] = [(5, 0..=4), (150, 0..=24), (1500, 0..=600)];

pub(super) fn inputs(subject: &Subject, options: &Options, seed: u64) -> Result<Vec<Input>, Error> {
    let mut random = Random::new("output-format", seed);
    let input = |(count, lengths): (usize, RangeInclusive<usize>)| {
        let record = |index: usize| {
            let number = index.to_string().into_bytes();
            Record::new(number.clone(), [b"r", &number[..], &random.letters(lengths.clone())].concat())
        };
        write(subject, options, (0..count).map(record).collect())
    };
    SHAPES.into_iter().map(input).collect()
}

fn write(subject: &Subject, options: &Options, records: Vec<Record>) -> Result<Input, Error> {
    // An input of one empty file carries the options, and gives the output a temporary folder.
    let staged = Staged::new(Input { options: options.clone(), ..Input::new(Format::Unknown, "empty", []) });
    let folder = staged.folder()?.join("output");
    subject.reader.write(Job { staged: &staged, injection: Default::default() }, &records, &folder)?;
    let (files, side_files) = data_and_side_files(&folder).map_err(Error::at(&folder))?;
    if files.is_empty() {
        return Err(Error::Setup("the writer left no file in its output folder; give a sample with --file".into()));
    }
    Ok(Input { side_files, options: options.clone(), ..Input::of_files(Format::Unknown, files) }.with_written(records))
}

/// The files under `folder`, by their paths in it. Indexes and hidden files are side files.
fn data_and_side_files(folder: &Path) -> io::Result<(Vec<File>, Vec<File>)> {
    let (mut data, mut side_files, mut listed) = (Vec::new(), Vec::new(), HashMap::new());
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter(|_| folder.exists()) {
        let path = entry?.into_path();
        if path.is_file() && path.extension().is_none_or(|suffix| suffix != "crc") {
            let name = path.strip_prefix(folder).expect("the walk stays in its folder").to_string_lossy();
            let neighbours = listed.entry(path.with_file_name("")).or_insert_with(|| Neighbours::of(&path));
            let file = File::new(name, fs::read(&path)?);
            if file.is_hidden() || neighbours.is_index(&path) { &mut side_files } else { &mut data }.push(file);
        }
    }
    Ok((data, side_files))
}
