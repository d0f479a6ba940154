//! The features that `text/crossed` and `delimited/crossed` combine.

use crate::Format;
use crate::cases::crossed::Effect::*;
use crate::cases::crossed::{Item, Menu};
use crate::options::DELIMITER;

const MULTI_BYTE: Item = Item::common(Record("é@𝄞".as_bytes()));
const LATER_BOM: Item = Item::common(Record("\u{feff}@".as_bytes()));
const LATIN_1: Item = Item::rare(Record(b"\xff@\xe9"));

pub const TEXT: Menu = Menu {
    format: Format::Lines,
    file_name: "input.txt",
    plain: b"%@",
    items: &[
        Item::common(Terminator("\n")),
        Item::common(Terminator("\r\n")),
        Item::rare(Terminator("\r")),
        Item::rare(Terminator("\r\r\n")),
        Item::common(Record(b"")),
        Item::common(Record(b" @\t")),
        Item::common(EndedBy(b"@", "\n")),
        Item::rare(EndedBy(b"@", "\r")),
        MULTI_BYTE,
        LATER_BOM,
        LATIN_1,
        Item::common(Bom),
        Item::common(Unterminated),
    ],
};

const fn delimiter(text: &'static str) -> Item {
    Item::common(Terminator(text)).with_option(DELIMITER, text)
}

pub const DELIMITED: Menu = Menu {
    items: &[
        delimiter("<|>"),
        delimiter("|"),
        delimiter("\r\n"),
        delimiter("aab"),
        Item::common(Record(b"")),
        // A false start of the delimiter last in a record and alone, and a false end first.
        Item::common(Record(b"@(")),
        Item::common(Record(b"(")),
        Item::common(Record(b")@")),
        Item::common(Record(b"\n@\r")),
        MULTI_BYTE,
        LATER_BOM,
        Item::common(Bom),
        Item::common(Unterminated),
    ],
    ..TEXT
};
