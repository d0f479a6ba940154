//! How the cases at production sizes write rows.

use crate::cases::production::{LineStyle, any_buffer, batch, cut_at};
use crate::options::{CSV_COMMENT, CSV_HEADER, CSV_SKIP};
use crate::{Format, Generator, Input};

pub struct Csv;

impl LineStyle for Csv {
    const FRAME: (&str, &str) = ("k,", "\r\n");
    const TERMINATOR: &str = "\r\n";
    const DELICATE: &str = "\"é\"\",\", v\r\n";
    const TEARS: &[usize] = &[2, 4, 8, 11];

    fn input(bytes: Vec<u8>) -> Input {
        Input::new(Format::Csv, "input.csv", bytes)
    }
}

pub struct Jsonl;

impl LineStyle for Jsonl {
    const FRAME: (&str, &str) = ("{\"v\":\"", "\"}\r\n");
    const TERMINATOR: &str = "\r\n";
    const DELICATE: &str = "{\"v\":\"é\\u00e9\"}\r\n";
    const TEARS: &[usize] = &[7, 9, 17, 18];

    fn input(bytes: Vec<u8>) -> Input {
        Input::new(Format::Jsonl, "input.jsonl", bytes)
    }
}

/// What only an option brings: a comment at a buffer's edge, and a header or skipped lines before full buffers and batches.
pub const OPTIONS_AT_EDGES: Generator =
    Generator::large("options-at-edges", "comments and a header at those sizes", |_| {
        let mut commented = any_buffer::<Csv>("#c,\r\nk,v\r\n", 64 << 10);
        // Each offset lies inside a long comment in one of the two.
        let unit = format!("#{}\r\nk,v\r\n", "c".repeat(491));
        commented.extend([1, 250].map(|shift| {
            let text = format!("k,{}\r\n{}", "h".repeat(shift), unit.repeat((1 << 20) / unit.len() + 16));
            Csv::input(text.clone().into()).aimed_at([cut_at(&text, &[shift + 9])])
        }));
        let commented = commented.into_iter().map(|input| input.with_option(CSV_COMMENT, "#"));
        let skipped = [batch::<Csv>(65_536).with_option(CSV_HEADER, true), batch::<Csv>(4096).with_option(CSV_SKIP, 2)];
        commented.chain(skipped).collect()
    });
