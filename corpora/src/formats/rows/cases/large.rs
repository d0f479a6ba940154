//! How the cases at production sizes write rows.

use crate::cases::production::LineStyle;
use crate::{Format, Input};

pub struct Csv;

impl LineStyle for Csv {
    const FRAME: (&str, &str) = ("k,", "\r\n");
    const DELICATE: &str = "k,\"é\"\",\"\r\n";
    const TEARS: &[usize] = &[4, 6, 10];

    fn input(bytes: Vec<u8>) -> Input {
        Input::new(Format::Csv, "input.csv", bytes)
    }
}

pub struct Jsonl;

impl LineStyle for Jsonl {
    const FRAME: (&str, &str) = ("{\"v\":\"", "\"}\r\n");
    const DELICATE: &str = "{\"v\":\"é\"}\r\n";
    const TEARS: &[usize] = &[7, 11, 12];

    fn input(bytes: Vec<u8>) -> Input {
        Input::new(Format::Jsonl, "input.jsonl", bytes)
    }
}
