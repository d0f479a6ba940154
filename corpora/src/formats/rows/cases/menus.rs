//! The features that `csv/crossed` and `jsonl/crossed` combine.

use crate::Format;
use crate::cases::crossed::Effect::*;
use crate::cases::crossed::{Item, Menu};
use crate::options::{CSV_COMMENT, CSV_HEADER, CSV_MULTILINE, CSV_SKIP, CSV_SKIP_FOOTER, ENCODING};

const LF: Item = Item::common(Terminator("\n"));
const CRLF: Item = Item::common(Terminator("\r\n"));
const CR: Item = Item::rare(Terminator("\r"));
const CR_CR_LF: Item = Item::rare(Terminator("\r\r\n"));
const BLANK: Item = Item::common(Ignored(b""));
const UTF_16: Item = Item::rare(Utf16).with_option(ENCODING, "UTF-16LE");

pub const CSV: Menu = Menu {
    format: Format::Csv,
    file_name: "input.csv",
    plain: b"%,@",
    items: &[
        LF,
        CRLF,
        CR,
        CR_CR_LF,
        BLANK,
        Item::common(Record(b"%,")),
        Item::common(Record(b",@")),
        Item::common(Record(br#""@,%","@,""#)),
        Item::common(Record(br#"%,"@""""#)),
        Item::common(Record(b"%, @ ")),
        Item::common(Record("%,é@日".as_bytes())),
        // Its second line looks like a row.
        Item::rare(Record(br#"%,"@$7,x""#)).with_option(CSV_MULTILINE, "true"),
        Item::rare(Record(b"@")),
        Item::rare(Record(b"%,@,x")),
        Item::rare(Record("\u{feff}%,@".as_bytes())),
        Item::rare(Ignored(br#"#@""#)).with_option(CSV_COMMENT, "#"),
        Item::rare(Opening(b"title")).with_option(CSV_SKIP, "1"),
        Item::rare(Opening(b"id,name")).with_option(CSV_HEADER, "true"),
        Item::rare(Closing(b"9,end")).with_option(CSV_SKIP_FOOTER, "1"),
        Item::rare(OneColumn),
        UTF_16,
        Item::common(Bom),
        Item::common(Unterminated),
    ],
};

pub const JSONL: Menu = Menu {
    format: Format::Jsonl,
    file_name: "input.jsonl",
    plain: br#"{"v":"@"}"#,
    items: &[
        LF,
        CRLF,
        CR,
        CR_CR_LF,
        BLANK,
        Item::common(Record(br#"{"v":""}"#)),
        Item::common(Record(br#"{"v":null}"#)),
        Item::common(Record(br#"{"v":"}\n{\"@\\"}"#)),
        Item::common(Record(br#" {"v": "@"} "#)),
        Item::common(Record("{\"v\":\"é@\u{2028}𝄞\"}".as_bytes())),
        Item::rare(Record(br#"{"v":"@","w":{"v":[%]}}"#)),
        Item::rare(Record("\u{feff}{\"v\":\"@\"}".as_bytes())),
        UTF_16,
        Item::common(Bom),
        Item::common(Unterminated),
    ],
};
