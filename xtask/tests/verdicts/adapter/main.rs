//! An adapter round the line readers of `readers.rs`: `adapter DECLARATION READER [TRAIT]...`.
//!
//! The declaration is sent as it is given, so a test can make it true or false. `cutter.rs` lists the traits.
//! A reader named in `O`, by the option `reader` or by the variable `READER` takes the place of the argument. The
//! variable lets a test change a subject between runs, as a user would change their code.

mod cutter;
mod readers;
mod wire;

use cutter::Cutter;
use readers::{Piece, Reader};
use wire::{Opened, Wire};

/// A reply that does not end in `D`.
enum Stop {
    Failed(&'static str),
    Declined,
}

fn main() {
    let [_, declaration, default_reader, traits @ ..] = &std::env::args().collect::<Vec<_>>()[..] else {
        panic!("give DECLARATION READER [TRAIT]...");
    };
    let default_reader = std::env::var("READER").unwrap_or(default_reader.clone());
    let cutter = Cutter::new(traits);
    let mut wire = Wire::greet(declaration);
    let mut input = Opened::default();
    while let Some(request) = wire.request() {
        if request == b'O' {
            input = wire.opened();
            continue;
        }
        let named = Some(&input.reader).filter(|name| !name.is_empty()).or(input.options.get("reader"));
        let reader = Reader::named(named.unwrap_or(&default_reader));
        match answer(request, &mut wire, &input, &cutter, &reader) {
            Ok(()) => wire.send(b'D', &[], &[]),
            Err(Stop::Failed(class)) => wire.send(b'E', &[class.as_bytes(), b"the reader gave up"], &[]),
            Err(Stop::Declined) => wire.send(b'Q', &[b"a line is longer than this size"], &[]),
        }
        wire.flush();
    }
}

fn answer(request: u8, wire: &mut Wire, input: &Opened, cutter: &Cutter, reader: &Reader) -> Result<(), Stop> {
    let pieces = match request {
        b'R' => vec![Piece { file: wire.number() as usize, start: wire.number(), end: wire.number() }],
        _ => cutter.cut(input, wire.number())?,
    };
    if request == b'S' {
        if cutter.has("says-unsplittable") {
            wire.send(b'U', &[], &[]);
        }
        pieces.iter().for_each(|piece| wire.send(b'S', &[b""], &[1, piece.file as u64, piece.start, piece.end]));
        return Ok(());
    }
    for piece in &pieces {
        reader.read(input, *piece, &mut |record| wire.send(b'V', &[record], &[]))?;
    }
    if request == b'J' && cutter.has("reports-pieces") {
        wire.send(b'N', &[], &[pieces.len() as u64]);
    }
    Ok(())
}
