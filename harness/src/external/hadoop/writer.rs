//! `--output-format`: inputs that the user's own OutputFormat writes from seeded records.

use crate::external::process::Process;
use crate::external::remote::Remote;
use crate::external::wire::{self, Requests};
use crate::run::neighbours::Neighbours;
use crate::subject::Writer;
use crate::{Error, Input, Job, Staged};
use splitcheck_corpora::{File, Format, Random};
use splitcheck_oracles::text::printable;
use splitcheck_oracles::{Options, Record};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};
use walkdir::{DirEntry, WalkDir};

/// How many records each input has, and how long they are. The last passes the 100 KiB that a
/// SequenceFile has between sync markers, several times over.
const SHAPES: [(usize, RangeInclusive<usize>); 3] = [(5, 0..=4), (150, 0..=24), (1500, 0..=600)];

pub(super) fn new(class: &str, remote: Remote, options: &Options) -> Arc<Writer> {
    let (class, options) = (printable(class), options.clone());
    Arc::new(move |seed| {
        let mut random = Random::new("output-format", seed);
        let input = |(count, lengths): (usize, RangeInclusive<usize>)| {
            let mut record = |index: usize| {
                let number = index.to_string().into_bytes();
                Record::new(number.clone(), [b"r", &number[..], &random.letters(lengths.clone())].concat())
            };
            write(&class, &remote, &options, (0..count).map(&mut record).collect())
        };
        SHAPES.into_iter().map(input).collect()
    })
}

fn write(class: &str, remote: &Remote, options: &Options, records: Vec<Record>) -> Result<Input, Error> {
    // An input of one empty file carries the options, and gives the output a temporary folder.
    let staged = Staged::new(Input { options: options.clone(), ..Input::new(Format::Unknown, "empty", []) });
    let folder = staged.folder()?.join("output");
    let request = |_, request: &mut Requests| {
        let _ = fs::remove_dir_all(&folder);
        request.tag(b'W').bytes(folder.as_os_str().as_encoded_bytes()).number(records.len() as u64);
        records.iter().for_each(|record| _ = request.bytes(&record.key).bytes(&record.value));
    };
    let mut error = None;
    let reply = |_, child: &mut Process| {
        let tag = wire::tag(child)?;
        wire::ending(child, tag).map(|ending| error = ending.err())
    };
    let broken = remote.exchange(Job { staged: &staged, injection: Default::default() }, [1, 0], request, reply)?;
    if let Some(failure) = broken.map(|(_, failure)| failure).or(error) {
        let cause = printable(&format!("{}: {}", failure.class, failure.message));
        return Err(Error::Setup(format!(
            "{class} failed to write ({cause}); set what it needs with -D, or use --file"
        )));
    }
    let (files, side_files) = data_and_side_files(&folder).map_err(Error::at(&folder))?;
    if files.is_empty() {
        return Err(Error::Setup(format!("{class} wrote no file in its output folder; give a sample with --file")));
    }
    Ok(Input { side_files, options: options.clone(), ..Input::of_files(Format::Unknown, files) }.with_written(records))
}

/// The files under `folder`, by their paths in it. Indexes, and what Hadoop hides, are side files.
fn data_and_side_files(folder: &Path) -> io::Result<(Vec<File>, Vec<File>)> {
    let (mut data, mut side_files) = (Vec::new(), Vec::new());
    let is_checksum = |entry: &DirEntry| entry.path().extension().is_some_and(|suffix| suffix == "crc");
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    for entry in entries.filter(|entry| entry.file_type().is_file() && !is_checksum(entry)) {
        let path = entry.path();
        let name = path.strip_prefix(folder).expect("the walk stays in its folder").to_string_lossy();
        let file = File::new(name, fs::read(path)?);
        let is_data = !file.is_hidden() && !Neighbours::of(path).is_index(path);
        if is_data { &mut data } else { &mut side_files }.push(file);
    }
    Ok((data, side_files))
}
