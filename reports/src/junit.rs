//! JUnit XML, for the test tab of a CI system: a suite for each subject and a test for each row.

use crate::text::{self, Style};
use crate::{closing, story};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use splitcheck_oracles::text::{counted, printable, slug};
use splitcheck_oracles::{Finding, Outcome, Results, Row, Status, Verdict};
use std::collections::BTreeMap;

/// Whatever fails the run fails a test here, so that the XML and the exit code agree.
pub fn report(results: &Results) -> String {
    let style = Style::default();
    let mut suites: BTreeMap<String, TestSuite> = BTreeMap::new();
    let mut add = |suite: &str, class: &str, mut test: TestCase| {
        // Consumers split a class name into packages at its dots.
        let [package, class] = [suite, class].map(|name| slug(name).replace('.', "_"));
        test.set_classname(format!("splitcheck.{package}.{class}"));
        suites.entry(printable(suite)).or_insert_with_key(|name| TestSuite::new(name.as_str())).add_test_case(test);
    };

    let mut shown = vec![Vec::new(); results.results.len()];
    for finding in &results.findings {
        let gates =
            |row: &Row| row.verdict == if finding.status == Status::Known { Verdict::Known } else { Verdict::Fail };
        let rows: Vec<_> = finding.rows.iter().filter(|row| results.results.get(**row).is_some_and(gates)).collect();
        rows.iter().enumerate().for_each(|(nth, row)| shown[**row].push((finding, nth == 0)));
        if rows.is_empty() {
            let name = story::joined([&finding.signature.to_string(), &printable(&finding.reader)], " ");
            add(&finding.subject, "snapshots", TestCase::new(name, status_of(&[(finding, true)])));
        }
    }
    for (row, findings) in results.results.iter().zip(shown) {
        add(&row.subject, &row.corpus, test_of(row, &findings));
    }
    for (index, difference) in results.differences.iter().enumerate() {
        let headline = story::difference_headline(difference);
        let status = failed(NonSuccessKind::Failure, "difference", &headline, &text::difference(difference, style));
        add(
            "splitcheck",
            "differences",
            TestCase::new(format!("{} {}", index + 1, printable(&difference.case)), status),
        );
    }
    if results.interrupted || (results.results.is_empty() && results.outcome() == Outcome::Unchecked) {
        let status = failed(NonSuccessKind::Error, "inconclusive", &closing::conclusion(results).1, "");
        add("splitcheck", "run", TestCase::new("finished", status));
    }

    let mut report = Report::new("splitcheck");
    report.add_test_suites(suites.into_values());
    let xml = report.to_string().expect("a String accepts any write");
    // Jenkins's schema allows this count on each suite, but not on the root, where it comes first.
    xml.replacen(&format!(" skipped=\"{}\"", report.skipped), "", 1)
}

fn test_of(row: &Row, findings: &[(&Finding, bool)]) -> TestCase {
    let notes = printable(&row.notes.join(" "));
    let message = story::joined([&row.verdict.to_string(), &notes], ": ");
    let status = match row.verdict {
        _ if !findings.is_empty() => status_of(findings),
        Verdict::Pass | Verdict::Unsplittable => TestCaseStatus::success(),
        Verdict::Known | Verdict::Refused | Verdict::Unchecked => skipped(&message, ""),
        Verdict::Inconclusive => failed(NonSuccessKind::Error, "inconclusive", &message, ""),
        Verdict::Fail => failed(NonSuccessKind::Failure, "fail", &message, ""),
    };
    let mut test = TestCase::new(printable(&story::joined([&row.case, &row.reader], " ")), status);
    let work =
        format!("{}, {} of {}", row.verdict, counted(row.counts.reads, "read"), counted(row.counts.inputs, "input"));
    test.set_system_out(story::joined([&work, &row.covered.to_string(), &notes], "; "));
    test
}

/// Each finding is told in full under the first row that shows it, and in brief under the others.
fn status_of(findings: &[(&Finding, bool)]) -> TestCaseStatus {
    let tell = |(finding, first): &(&Finding, bool)| {
        if *first { text::finding(finding, Style::default()) } else { text::brief(finding, Style::default()) }
    };
    let body = findings.iter().map(tell).collect::<Vec<_>>().join("\n");
    let (finding, _) = findings[0];
    match finding.status {
        Status::Known => skipped(&story::headline(finding), &body),
        _ => failed(NonSuccessKind::Failure, &finding.anomaly.to_string(), &story::headline(finding), &body),
    }
}

fn failed(kind: NonSuccessKind, class: &str, message: &str, body: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(class).set_message(message).set_description(body);
    status
}

fn skipped(message: &str, body: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(message).set_description(body);
    status
}
