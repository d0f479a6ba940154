//! Folders in which each file is one record.

use crate::cases::{Corpus, Generator};
use crate::codecs::gzip;
use crate::{File, Format, Input, Random};
use splitcheck_oracles::Record;

pub const CORPUS: Corpus = Corpus {
    name: "whole-file",
    about: "folders of binary files, each one record",
    generators: &[
        Generator::seeded("binary-files", "small files: two alike, one of lines, one gzipped", binary_files)
            .with_codecs(),
        Generator::seeded("empty-and-hidden", "empty files, and names that start with _ or .", empty_and_hidden),
        Generator::seeded("large-file", "a file of several 64 KiB buffers among small ones", |random| {
            let sizes = [("a.bin", 1..=9), ("b.bin", 200_000..=210_000), ("c.bin", 1..=9)];
            folder(sizes.map(|(name, sizes)| (name, random.bytes(sizes))))
        }),
    ],
};

fn folder<const N: usize>(contents: [(&str, Vec<u8>); N]) -> Vec<Input> {
    let files: Vec<_> = contents.iter().map(|(name, bytes)| File::new(*name, &bytes[..])).collect();
    let shown = files.iter().zip(contents).filter(|(file, _)| !file.is_hidden());
    let written = shown.map(|(_, (name, bytes))| Record::new(name, bytes)).collect();
    vec![Input::of_files(Format::WholeFile, files).with_written(written)]
}

fn binary_files(random: &mut Random) -> Vec<Input> {
    let twin = random.bytes(5..=20);
    folder([
        ("a.bin", twin.clone()),
        ("b.bin", twin),
        ("c.txt", random.string(b"ab\r\n", 10..=20)),
        ("d.gz", gzip::encode(&[random.letters(5..=9)])),
        ("e", random.bytes(1..=1)),
    ])
}

fn empty_and_hidden(random: &mut Random) -> Vec<Input> {
    let sizes =
        [(".hidden", 4), ("_SUCCESS", 0), ("_notes", 3), ("a.bin", 0), ("b.bin", 9), ("c.bin", 0), ("d.bin", 5)];
    folder(sizes.map(|(name, size)| (name, random.bytes(size..=size))))
}
