//! XML that the generators do not write, and what the shrinker makes of a document.

use crate::{bytes_of, decoded};
use splitcheck_corpora::codecs::gzip;
use splitcheck_corpora::draft::{Draft, Level};
use splitcheck_corpora::{Case, Feature, Format, Input, options};
use splitcheck_oracles::Range;

fn books(name: &str, document: impl Into<Vec<u8>>) -> Input {
    Input::new(Format::Xml, name, document)
        .with_option(options::XML_START, "<book>")
        .with_option(options::XML_END, "</book>")
}

fn draft(input: &Input) -> Draft {
    Draft::of(input, Range::new(0, u64::MAX)).unwrap().unwrap()
}

fn text(draft: &Draft) -> String {
    String::from_utf8_lossy(&bytes_of(&draft.encode())).into()
}

#[test]
fn a_log_of_elements_needs_no_root_and_may_be_compressed() {
    let log = "<book>1</book >\n<book a='/>'/>";
    for input in [books("a.xml", log), books("a.xml.gz", gzip::encode(&[log]))] {
        for input in [draft(&input).encode(), input] {
            let values: Vec<_> = decoded(&input).unwrap().into_iter().map(|record| record.value).collect();
            assert_eq!(values, log.lines().map(str::as_bytes).collect::<Vec<_>>());
        }
    }
}

#[test]
fn errors_say_where_and_why() {
    let sound = || books("a.xml", "<book/>");
    for (input, expected) in [
        (books("a.xml", "<a><book></a>"), "at byte 9: the end tag matches no start tag"),
        (books("a.xml", "<a><book/>"), "at byte 10: the file ends inside <a>"),
        (books("a.xml", "<a><!-->"), "at byte 3: the file ends inside markup"),
        (books("a.xml", "<a b='<book>'/>"), "at byte 0: the tag holds a `<`"),
        (books("a.xml", "<a>".repeat(501)), "at byte 1500: elements nest deeper than the limit"),
        (sound().with_option(options::XML_START, "<books>"), "not the start tag for xmlinput.end"),
        (sound().with_option(options::XML_ENCODING, "UTF-16"), "not UTF-8, or"),
    ] {
        let error = decoded(&input).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn only_the_records_own_tags_need_context() {
    let needs_context = |document: &str| books("a.xml", document).has_any(&Feature::NEED_CONTEXT).unwrap();
    assert!(!needs_context("<books><book><bookmark/><!-- <books> --></book></books>"));
    for document in ["<book><book/></book>", "<?a <book b?>", "<!DOCTYPE a [<!ENTITY b '</book>'>]>"] {
        assert!(needs_context(document), "{document}");
    }
}

#[test]
fn shrinking_keeps_the_root_and_removes_tags_in_pairs_and_references_whole() {
    let draft = draft(&books("a.xml", "<all v='1'><book>é&lt;</book></all>"));
    let without = |at| text(&draft.without(Level::Units, at..at + 1).unwrap());
    assert_eq!(
        (0..draft.count(Level::Units)).map(without).collect::<Vec<_>>(),
        ["<all v='1'><book>&lt;</book></all>", "<all v='1'><book>é</book></all>", "<all v='1'>é&lt;</all>"]
    );
    assert_eq!(text(&draft.simpler()[1]), "<r><book>é&lt;</book></r>");
}

#[test]
fn a_part_of_a_document_keeps_its_root_and_whole_records() {
    let input = &"xml/buffer-edges".parse::<Case>().unwrap().inputs()[0];
    let part = Draft::of(input, Range::new(30_000, 30_001)).unwrap().unwrap();
    let records = decoded(&part.encode()).unwrap();
    assert!(text(&part).starts_with("<all><book>") && records.len() == 3);
    assert!(input.written.as_ref().unwrap().windows(3).any(|some| some == records));
}

#[test]
fn filler_keeps_only_the_structure_and_the_records_name() {
    let document =
        "<!DOCTYPE s><?s s?><sec s='ü' t=\"s\"><books/><book>s &amp;<![CDATA[s<book>]]></book><!--s--></sec>";
    assert_eq!(
        text(&draft(&books("a.xml", document)).with_filler()),
        "<!--xxxxx--><?x x?><xxx a='é' b=\"x\"><bookx/><book>x xxxxx<![CDATA[x<book>]]></book><!--x--></xxx>"
    );
}
