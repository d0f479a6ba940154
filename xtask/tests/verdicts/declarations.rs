//! What a reader says that it takes, lacks and refuses, and its other readers and variants.

use super::subjects::{declaring, ranges};
use crate::support::folder::{Folder, check, lines};
use crate::support::ran::Ran;
use serde_json::json;

/// Three inputs, of which one has CRLF.
const ONE_CRLF: &str = "--corpus csv/plain";

#[test]
fn inputs_with_a_feature_that_the_reader_lacks_are_left_out_and_counted() {
    let ran = check(&declaring(json!({"lacks": ["crlf"]}), "throws-on-crlf"), ONE_CRLF);
    ran.exits(0).counts(&[("checked", 2), ("not-taken", 1)]);
}

#[test]
fn a_reader_may_add_to_what_it_refuses() {
    let ran = check(&ranges("throws-on-crlf"), &format!(r#"{ONE_CRLF} --declare 'refuses=["crlf"]'"#));
    ran.exits(0).counts(&[("checked", 2), ("refused", 1)]);
}

#[test]
fn leave_to_refuse_is_no_leave_to_be_wrong() {
    check(&declaring(json!({"refuses": ["crlf"]}), "loses-after-crlf"), ONE_CRLF).finds("lost");
}

#[test]
fn inputs_with_an_option_that_the_reader_does_not_take_are_left_out() {
    let with_and_without_a_header = "--corpus csv/quotes";
    let taking =
        |options| check(&declaring(json!({"options": options}), "throws-on-options"), with_and_without_a_header);
    taking(json!([])).exits(0).counts(&[("checked", 1), ("not-taken", 1)]);
    taking(json!(["csv.header"])).finds("error");
}

#[test]
fn a_reader_that_takes_none_of_what_it_is_given_does_not_pass() {
    for declaration in [json!({"formats": ["avro"]}), json!({"lacks": ["crlf"]})] {
        check(&declaring(declaration, "sound"), "--corpus text/crlf").exits(2);
    }
    check(&declaring(json!({"formats": ["lines"]}), "sound"), "--corpus text/crlf").exits(0);
}

#[test]
fn a_feature_may_be_declared_unsplittable() {
    let declaration = json!({"reads": "splits", "unsplittable": ["crlf"]});
    let subject = declaring(declaration, &format!("sound minimum={}", u64::MAX));
    check(&subject, "--corpus text/crlf").exits(0).counts(&[("unsplittable", 2)]);
    check(&subject, "--corpus text/lf").proves_nothing();
}

#[test]
fn each_named_reader_is_judged_apart() {
    let subject = declaring(json!({"readers": {"sound": {}, "loses": {}}}), "sound");
    let ran = check(&subject, "--corpus text/lf");
    assert_eq!(ran.finds("lost")["reader"], "loses");
    assert_eq!(verdicts_by_reader(&ran), [("loses", "fail"), ("sound", "pass")]);
}

#[test]
fn a_named_reader_has_a_declaration_of_its_own() {
    let readers = json!({"sound": {}, "throws-on-crlf": {"lacks": ["crlf"]}});
    let ran = check(&declaring(json!({"readers": readers}), "sound"), ONE_CRLF);
    ran.exits(0).counts(&[("checked", 5), ("not-taken", 1)]);
}

#[test]
fn variants_are_run_beside_the_defaults() {
    let subject = declaring(json!({"variants": {"hasty": {"reader": "loses"}}}), "sound");
    let ran = check(&subject, "--corpus text/lf");
    assert!(ran.finds("lost")["reader"].as_str().unwrap().contains("hasty"), "{}", ran.said);
    assert_eq!(ran.verdicts(), ["fail", "pass"].into());
}

#[test]
fn hints_about_sizes_are_taken() {
    let hints = json!({"buffer-sizes": [4096], "batch-sizes": [8192], "default-split-size": 1 << 27});
    check(&declaring(hints, "sound"), "--corpus text/lf").exits(0);
}

#[test]
fn a_mistyped_declaration_is_named() {
    for (declare, mistake) in [("min-split=4096", "min-split"), (r#"'lacks=["cr-lf"]'"#, "cr-lf")] {
        let ran = check(&ranges("sound"), &format!("--corpus text/lf --declare {declare}")).exits(2);
        assert!(ran.says(mistake), "{}", ran.said);
    }
}

fn verdicts_by_reader(ran: &Ran) -> Vec<(&str, &str)> {
    let mut pairs: Vec<_> =
        ran.rows().iter().map(|row| (row["reader"].as_str().unwrap(), row["verdict"].as_str().unwrap())).collect();
    pairs.sort();
    pairs
}

#[test]
fn no_size_below_a_declared_minimum_is_asked_for_even_to_read_an_input_whole() {
    let flags = "--corpus text/bom --corpus text/lf --corpus text/empty-file";
    for reads in ["splits", "jobs"] {
        let subject = |reader| declaring(json!({"reads": reads}), &format!("{reader} declines-under=8 reports-pieces"));
        assert!(check(&subject("sound"), flags).findings().is_empty());
        check(&subject("sound"), &format!("{flags} --declare min-split-size=8")).exits(0);
        check(&subject("loses"), &format!("{flags} --declare min-split-size=8")).finds("lost");
    }
    let ran = check(&declaring(json!({"reads": "splits"}), "sound declines-under=4096"), flags).proves_nothing();
    assert!(ran.says("Declare its min-split-size"), "{}", ran.said);
}

#[test]
fn a_splitter_that_cuts_larger_files_is_not_excused_by_saying_never() {
    let subject = |words| declaring(json!({"reads": "splits", "cuts": "never"}), words);
    check(&subject("loses minimum=1048576"), "--corpus text/lf").finds("lost");
    check(&subject("loses aligns=1048576"), "--corpus text/lf").proves_nothing();
}

#[test]
fn a_number_of_lines_is_never_too_short_for_a_record() {
    let declaration = json!({"reads": "jobs", "size-unit": "lines", "declines-short-sizes": true});
    let folder = Folder::with("wide.txt", lines(30, 100));
    folder.check(&declaring(declaration, "sound rejects-short reports-pieces"), "--file wide.txt").finds("error");
}

#[test]
fn a_reader_may_not_refuse_what_it_says_that_it_handles() {
    let (folder, subject) = (Folder::with("latin.txt", b"caf\xe9\r\nb\r\n"), ranges("throws-on-crlf"));
    folder.check(&subject, "--file latin.txt").proves_nothing();
    folder.check(&subject, "--file latin.txt --declare handles=[invalid-utf8]").finds("error");
}
