//! Small documents, each with one thing that a search for tags can get wrong.

use crate::cases::records::BUFFER_SIZES;
use crate::cases::{Corpus, Generator};
use crate::options::{XML_ENCODING, XML_END, XML_START};
use crate::{Format, Input, Random};
use splitcheck_oracles::{Plan, Record};

pub const CORPUS: Corpus = Corpus {
    name: "xml",
    about: "elements between a start and an end tag",
    generators: &[
        Generator::seeded("minified", "nothing between the elements", |random| {
            vec![books(random, "<all>[<book>#</book>][<book></book>][<book><id>#</id></book>][<book>#</book>]</all>")]
        }),
        Generator::seeded("indented", "an element on several lines, which end in LF or CRLF", |random| {
            let template = "<all>\n  [<book>\n    <id>#</id>\n  </book>]\n\n\t[<book>#</book>]\n</all>\n";
            vec![books(random, template), books(random, &template.replace('\n', "\r\n"))]
        }),
        Generator::seeded("attributes", "after a space, a tab or a newline, and with `>` in a value", |random| {
            let plain = "[<book>#</book>]";
            let others = "[<book id=\"#\">#</book>] [<book\n\ta='\">' b=\"&lt;\">#</book>][<book\tid='#' ></book>]";
            vec![books(random, &format!("<all v=\"1\">{plain}{others}{plain}</all>"))]
        }),
        Generator::seeded("lookalikes", "names that start or end like that of the records", |random| {
            let template = "<books><bookmark>#</bookmark>[<book><bookmark/><boo>#</boo></book>]<b/>\
                [<book>book> &lt;book>#</book>]<ebook>#</ebook><book-id>#</book-id>[<book>#</book>]</books>";
            vec![books(random, template)]
        }),
        Generator::seeded("multi-byte", "characters of two, three and four bytes, in text and in names", |random| {
            let template = "<all>[<book>é#</book>]€[<book>#𝄞</book>]𝄞[<book>語#</book>]é[<book>#</book>]</all>";
            let in_names = "<本棚>[<本é>#</本é>]<本è>#</本è>[<本é>語#</本é>] [<本é>#</本é>]</本棚>";
            vec![books(random, template), document(random, "本é", in_names)]
        }),
        Generator::seeded("nesting", "records at several depths, with children of other names", |random| {
            let template = "<all><a>[<book><a><b>#</b></a></book>]<a>[<book>#<b>#</b>#</book>]</a></a>\
                [<book>#</book>]</all>";
            vec![books(random, template)]
        }),
        Generator::seeded("self-closing", "records and children with no end tag", |random| {
            let template = "<all>[<book id=\"#\"/>][<book>#</book>][<book/>] [<book id=\"#\"><a/></book>]\
                [<book />][<book><a b=\"#\"/></book>]</all>";
            vec![books(random, template)]
        }),
        Generator::seeded("prolog", "a declaration, a DOCTYPE and a byte order mark", |random| {
            let body = "<all>[<book>#</book>]\n[<book>#</book>]</all>\n";
            let prologs = [
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!DOCTYPE all {<!ELEMENT all ANY><!-- it's # -->}>\n",
                "\u{feff}<?xml version=\"1.0\"?><?style href=\"#\"?>",
            ];
            prologs.map(|prolog| books(random, &format!("{prolog}{body}"))).into()
        }),
        Generator::seeded("comments", "comments and CDATA that hold tags of other names", |random| {
            let template = "<all><!-- <a># -->[<book><!{CDATA{<b>#}}></book>][<book>#<!--</b>--></book>]</all><!--#-->";
            vec![books(random, template)]
        }),
        Generator::seeded("latin-1", "ISO-8859-1, with bytes that would start a character in UTF-8", |random| {
            let template = "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\
                <all>[<book>#é</book>]ð[<book>Ã©#</book>]Ã[<book>#</book>]</all>";
            let encode = |text: &str| text.chars().map(|character| character as u8).collect();
            vec![encoded(random, "book", template, encode).with_option(XML_ENCODING, "ISO-8859-1")]
        }),
        Generator::seeded("same-name", "elements inside others of the same name", |random| {
            let template = "<all>[<book>#<book>#</book></book>][<book><a><book id=\"#\"><book/></book></a></book>]\
                [<book>#</book>]</all>";
            vec![books(random, template)]
        }),
        Generator::seeded("quoted-tags", "comments and CDATA that hold the records' own tags", |random| {
            let templates = [
                "<all>[<book>#</book>]<!-- <book>#</book> -->[<book>#<!--</book>--></book>][<book>#</book>]</all>",
                "<all>[<book><!{CDATA{</book><book>#}}></book>]<!{CDATA{<book>}}>[<book>#</book>]</all>",
            ];
            templates.map(|template| books(random, template)).into()
        }),
        Generator::seeded("buffer-edges", "end and start tags across the edges of common buffers", |random| {
            let edges = ["<", "</", "</book", "</book>", "</book><", "</book><book"];
            edges.map(|before_edge| across_buffer_edges(random, before_edge.len())).into()
        }),
    ],
};

fn books(random: &mut Random, template: &str) -> Input {
    document(random, "book", template)
}

fn document(random: &mut Random, name: &str, template: &str) -> Input {
    encoded(random, name, template, |text| text.into())
}

/// In a template each record stands in square brackets, `#` is a word that differs from all others, and
/// braces stand for XML's own square brackets.
fn encoded(random: &mut Random, name: &str, template: &str, encode: fn(&str) -> Vec<u8>) -> Input {
    let (mut bytes, mut records, mut words) = (Vec::new(), Vec::new(), 0);
    for (index, part) in template.split(['[', ']']).enumerate() {
        let start = bytes.len();
        for (position, text) in part.replace('{', "[").replace('}', "]").split('#').enumerate() {
            if position > 0 {
                words += 1;
                bytes.extend(words.to_string().bytes());
                bytes.extend(random.letters(0..=3));
            }
            bytes.extend(encode(text));
        }
        if index % 2 == 1 {
            records.push(Record::keyless(&bytes[start..]));
        }
    }
    input(name, bytes, records)
}

fn input(name: &str, bytes: Vec<u8>, records: Vec<Record>) -> Input {
    Input::new(Format::Xml, "input.xml", bytes)
        .with_option(XML_START, format!("<{name}>"))
        .with_option(XML_END, format!("</{name}>"))
        .with_written(records)
}

/// `</book><book>` starts this many bytes before the edge of each common buffer. The plans suit both kinds of
/// reader: those whose buffers start at the file's start, and at the range's.
fn across_buffer_edges(random: &mut Random, before_edge: usize) -> Input {
    const LONGEST_TEXT: usize = 3000;
    let (mut bytes, mut records) = (b"<all>".to_vec(), Vec::new());
    let mut push = |bytes: &mut Vec<u8>, text_length: usize| {
        let text = format!("{:x<text_length$}", records.len());
        let element = format!("<book>{text}</book>");
        bytes.extend(element.bytes());
        records.push(Record::keyless(element.as_bytes()));
    };
    for end_tag in BUFFER_SIZES.map(|edge| edge - before_edge) {
        while bytes.len() + LONGEST_TEXT + 100 < end_tag {
            push(&mut bytes, random.within(LONGEST_TEXT / 2..=LONGEST_TEXT));
        }
        let text_length = end_tag - bytes.len() - "<book>".len();
        push(&mut bytes, text_length);
    }
    (0..3).for_each(|_| push(&mut bytes, random.within(3..=6)));
    bytes.extend(b"</all>");

    let (length, edges) = (bytes.len() as u64, BUFFER_SIZES.map(|edge| edge as u64));
    let mut plans: Vec<_> = edges.iter().map(|edge| vec![0, *edge, length]).collect();
    for start in edges[..3].iter().map(|size| edges[3] - size) {
        plans.extend([vec![0, start, length], vec![0, start, edges[3], length]]);
    }
    input("book", bytes, records).with_plans(plans.into_iter().map(Plan::Bounds))
}
