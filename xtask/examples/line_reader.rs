//! A reader for `exec:`, with faults to switch on: `line_reader FILE START END`.
//!
//! The tests change its faults through the variable `FAULTS`, as a user would change their code.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, path, start, end] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give FILE START END".into());
    };
    let (start, end): (u64, u64) = (start.parse()?, end.parse()?);
    let has = |fault| std::env::var("FAULTS").is_ok_and(|faults| faults.contains(fault));
    if has("needs-a-schema") {
        return Err(format!("no schema for {path}").into());
    }
    let mut file = BufReader::new(File::open(path)?);
    let mut offset = file.seek(SeekFrom::Start(start.saturating_sub(1)))?;
    if start > 0 {
        offset += file.skip_until(b'\n')? as u64;
    }
    // A line belongs to the range that holds its first byte.
    for line in file.split(b'\n') {
        let line = line?;
        let overruns = has("inclusive-end")
            || (has("empty-at-end") && line.is_empty())
            || (has("tags-at-end") && line.starts_with(b"<"));
        if offset >= end + u64::from(overruns) {
            break;
        }
        if !(has("drops-short-ranges") && end - start == 1) {
            let record = if has("upper-case") { line.to_ascii_uppercase() } else { line.clone() };
            let source = if has("names-its-file") { path.as_bytes() } else { b"" };
            io::stdout().write_all(&[source, &record, b"\n"].concat())?;
        }
        offset += line.len() as u64 + 1;
    }
    Ok(())
}
