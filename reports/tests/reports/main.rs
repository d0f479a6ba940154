//! Every format, on results made by hand.

mod hostile;
mod samples;
#[cfg(unix)]
mod tools;

use splitcheck_oracles::{Injection, Outcome, Results, Status, Verdict};
use splitcheck_reports::text::{self, Style};
use splitcheck_reports::{Format, html, json, junit, markdown};
use std::path::Path;

fn plain(results: &Results) -> String {
    text::report(results, Style::default())
}

#[test]
fn each_format_shows_a_pass_a_finding_and_a_comparison() {
    for (name, results) in
        [("pass", samples::pass()), ("finding", samples::finding()), ("comparison", samples::comparison())]
    {
        insta::assert_snapshot!(format!("{name}-text"), plain(&results));
        insta::assert_snapshot!(format!("{name}-markdown"), markdown::report(&results));
        insta::assert_snapshot!(format!("{name}-junit"), junit::report(&results));
        insta::assert_snapshot!(format!("{name}-json"), json::write(&results));
        let page = html::report(&results);
        let body = page.split_once("</head>").unwrap().1;
        insta::assert_snapshot!(format!("{name}-html"), body.replace("><div", ">\n<div").replace("><h", ">\n<h"));
    }
}

#[test]
fn replay_lists_each_range() {
    let finding = &samples::finding().findings[0];
    let both = [&finding.witness, finding.original.as_ref().unwrap()].map(|each| text::reads(each, Style::default()));
    insta::assert_snapshot!(both.join("\n"));
}

#[test]
fn a_finding_says_what_it_takes() {
    let mut finding = samples::finding().findings.remove(0);
    finding.witness.options.insert("textinputformat.record.delimiter".into(), "\r\n".into());
    finding.witness.injection = Injection { short_reads: Some(1), buffer: Some(4) };
    (finding.split_size, finding.split_setting) = (None, None);
    let told = text::finding(&finding, Style { width: 200, ..Style::default() });
    assert!(told.contains(r"delimiter=$'\r\n', short reads of at most 1 byte, a buffer of 4 bytes"), "{told}");
    assert!(told.contains("no split size makes these cuts, but 2749 shows") && !told.contains("unsplit"), "{told}");
    (finding.original, finding.map) = (None, Default::default());
    assert!(text::finding(&finding, Style { width: 200, ..Style::default() }).contains("no split size reaches this"));

    finding.signature.cuts = 0;
    let told = text::finding(&finding, Style::default());
    assert!(told.contains("when the file is read whole") && !told.contains("no split size"), "{told}");
}

#[test]
fn the_summary_claims_no_more_landmarks_than_were_tried() {
    let mut results = samples::pass();
    results.results[0].covered = "39 of 2257 landmarks".to_string().try_into().unwrap();
    results.results[2].covered = "1 of 1006 landmarks".to_string().try_into().unwrap();
    let report = text::report(&results, Style { verbose: true, ..Style::default() });
    assert!(report.contains("3,782  some landmarks, short reads\n"), "{report}");
    assert!(report.contains("1,891  1 of 1,006 landmarks\n"), "{report}");
}

#[test]
fn a_finding_with_no_bytes_to_draw_lists_its_reads() {
    let mut finding = samples::finding().findings.remove(0);
    finding.witness.excerpt = None;
    let told = text::finding(&finding, Style::default());
    assert!(told.contains("\n  reads   [0,13)   \"a\"\n          [13,26)  \"b\" (duplicated)\n"), "{told}");
}

#[test]
fn a_matrix_of_long_names_turns_to_fit() {
    let mut results = Results::new("");
    for subject in ["known-bug:HADOOP-6196", "known-bug:MAPREDUCE-4782", "known-bug:late-handover"] {
        results.results.extend(["sequencefile/a@0", "text/a@0"].map(|case| samples::row(subject, case, Verdict::Pass)));
    }
    let report = plain(&results);
    assert!(report.starts_with("subject ") && report.lines().all(|line| line.len() <= 100), "{report}");
}

#[test]
fn a_known_finding_takes_only_its_heading_and_is_skipped_in_junit() {
    let known = samples::known();
    let report = plain(&known);
    assert!(report.starts_with("known: A line is read twice"), "{report}");
    assert_eq!(report.lines().nth(2), Some(""));
    let xml = junit::report(&known);
    assert!(xml.contains("<skipped message=\"known") && !xml.contains("<failure"), "{xml}");
}

#[test]
fn junit_is_green_exactly_when_the_run_holds() {
    let changes: [fn(&mut Results); 8] = [
        |_| (),
        |results| results.interrupted = true,
        |results| results.results[0].verdict = Verdict::Inconclusive,
        |results| results.results[0].verdict = Verdict::Refused,
        |results| results.findings[0].status = Status::Changed,
        |results| (results.findings[0].status, results.findings[0].rows) = (Status::Fixed, Vec::new()),
        |results| results.differences = samples::comparison().differences,
        |results| *results = Results::new("nothing"),
    ];
    for change in changes {
        let mut results = samples::known();
        change(&mut results);
        let xml = junit::report(&results);
        assert_eq!(
            xml.contains("failures=\"0\" errors=\"0\">\n    <testsuite "),
            results.outcome() == Outcome::Holds,
            "{xml}"
        );
    }
}

#[test]
fn text_fits_the_terminal_and_keeps_commands_whole() {
    for width in 0..130 {
        for results in [samples::pass(), samples::finding(), samples::known(), samples::comparison()] {
            let report = text::report(&results, Style { width, ..Style::default() });
            let commands = results.findings.iter().filter(|each| each.status == Status::New).flat_map(|f| &f.commands);
            commands.into_iter().for_each(|(_, command)| assert!(report.contains(command)));
            let too_long = |line: &&str| line.len() > width && !line.starts_with("  replay");
            assert!(width < 60 || report.lines().find(too_long).is_none(), "at {width}:\n{report}");
        }
    }
}

#[test]
fn colour_changes_nothing_else() {
    for results in [samples::pass(), samples::finding(), samples::comparison()] {
        let coloured = text::report(&results, Style { colour: true, ..Style::default() });
        let mut parts = coloured.split('\x1b');
        let stripped =
            parts.next().unwrap().to_string() + &parts.map(|part| part.split_once('m').unwrap().1).collect::<String>();
        assert_ne!(coloured, stripped);
        assert_eq!(stripped, plain(&results));
    }
}

#[test]
fn ten_thousand_failing_plans_stay_readable() {
    for findings in [1, 4, 12, 50, 2000] {
        let results = samples::huge(findings);
        let report = plain(&results);
        assert!(report.lines().count() < 100, "{report}");
        assert!(report.contains("  replay  splitcheck replay"), "{report}");
        assert!(markdown::report(&results).len() < 65_536);
        let page = html::report(&results);
        assert!(page.len() < 2_000_000, "{findings} findings take {} bytes", page.len());
        for link in page.split("href=\"#").skip(1) {
            assert!(page.contains(&format!("id=\"{}\"", link.split('"').next().unwrap())));
        }
    }
}

#[test]
fn json_comes_back_as_it_was_written() {
    for results in [samples::pass(), samples::comparison(), samples::hostile()] {
        let saved = json::write(&results);
        assert_eq!(json::read(&saved).as_ref(), Ok(&results));
        assert_eq!(json::read(&format!("\u{feff}{}", saved.replace('\n', "\r\n"))), Ok(results));
    }
}

#[test]
fn bad_json_is_refused_with_its_cause() {
    let good = json::write(&samples::finding());
    let mut dangling = samples::finding();
    dangling.findings[0].rows = vec![7];
    for (text, cause) in [
        ("{\"version\": 2, \"results\": 0}", "is version 2"),
        ("{\"name\": \"x\"}", "not a splitcheck JSON report"),
        ("<testsuites/>", "not a splitcheck JSON report"),
        (&good[..good.len() / 2], "cut short"),
        (&good.replace("\"fail\"", "\"\\u001b\""), "damaged: unknown variant `\\u{1b}`"),
        (&json::write(&dangling), "results[7]"),
    ] {
        let error = json::read(text).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_extension_picks_the_format() {
    let format = |name: &str| Format::of(Path::new(name));
    let formats = ["a.b/r.json", "r.md", "R.XML", "r.html"].map(|name| format(name).unwrap());
    assert_eq!(formats, [Format::Json, Format::Markdown, Format::Junit, Format::Html]);
    assert!(format("r.txt").unwrap_err().ends_with(".json, .md, .xml, .html"));
    assert!(format("json").is_err());
}

#[test]
fn the_manual_names_each_key_of_the_json() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/reports.md")).unwrap();
    let report: serde_json::Value = serde_json::from_str(&json::write(&samples::hostile())).unwrap();
    for part in ["", "/results/0", "/findings/0", "/findings/0/witness", "/findings/0/map", "/differences/0"] {
        for key in report.pointer(part).unwrap().as_object().unwrap().keys() {
            assert!(manual.contains(&format!("`{key}`")) || manual.contains(&format!("`{key}[]`")), "{part}/{key}");
        }
    }
}
