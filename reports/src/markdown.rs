//! A report for a pull request or a job's summary page.
//!
//! Other people's text goes only in code, where no markup, link or mention is recognised.

use crate::closing;
use crate::story;
use crate::summary::{Summary, Table};
use crate::text::{self, Style};
use splitcheck_oracles::text::grouped;
use splitcheck_oracles::{Results, Status};

/// GitHub takes a comment of at most 65,536 characters.
const MOST_BYTES: usize = 60_000;

pub fn report(results: &Results) -> String {
    let style = Style::default();
    let (verdict, sentence) = closing::conclusion(results);
    let mut page = format!("## splitcheck\n\n**{verdict}**: {}\n", inline(&sentence));
    let mut findings: Vec<_> = results.findings.iter().collect();
    findings.sort_by_key(|finding| finding.status == Status::Known);

    let table = (!results.results.is_empty()).then(|| table(&Summary::of(results).table(true)));
    let findings = findings.iter().map(|finding| match finding.status {
        Status::Known => {
            let body = fenced(&text::finding(finding, style));
            format!("<details><summary>known: {}</summary>\n\n{body}\n</details>\n", finding.signature)
        }
        _ => {
            let culprit = story::culprit(&finding.subject, &finding.reader);
            section(&format!("{} in {culprit}", story::headline(finding)), &text::finding_body(finding, style))
        }
    });
    let differences = results.differences.iter();
    let differences =
        differences.map(|each| section(&story::difference_headline(each), &text::difference_body(each, style)));
    let notes = closing::notes(results);
    let notes = notes.iter().map(|note| format!("- {}\n", inline(&note.words)));

    let mut left_out = 0;
    for part in table.into_iter().chain(differences).chain(findings).chain(notes) {
        if page.len() + part.len() < MOST_BYTES {
            page += &format!("\n{part}");
        } else {
            left_out += 1;
        }
    }
    if left_out > 0 {
        page += &format!("\nLeft out for length: {} more. The HTML and JSON reports have them.\n", grouped(left_out));
    }
    page
}

fn section(heading: &str, body: &str) -> String {
    format!("### {}\n\n{}", inline(heading), fenced(body))
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let row = |row: &Vec<String>| line(row.iter().map(|cell| inline(cell).replace('|', "\\|")).collect());
    let rule = (0..table.header.len()).map(|column| if table.is_numeric(column) { "--:" } else { "---" }.into());
    [row(&table.header), line(rule.collect())].into_iter().chain(table.rows.iter().map(row)).collect()
}

/// More backticks than any run in `text`.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

fn fenced(lines: &str) -> String {
    let fence = fence(lines, 3);
    format!("{fence}text\n{lines}{fence}\n")
}

/// One printable line, with each run of words that Markdown might act on set as code.
fn inline(line: &str) -> String {
    let words: Vec<_> = line.trim().split(' ').collect();
    let runs = words.chunk_by(|left, right| is_inert(left) == is_inert(right)).map(|run| {
        let text = run.join(" ");
        if is_inert(run[0]) {
            return text;
        }
        let (code, stop) = text.split_at(stem(&text).len());
        let (fence, pad) = (fence(code, 1), if code.contains('`') { " " } else { "" });
        format!("{fence}{pad}{code}{pad}{fence}{stop}")
    });
    runs.collect::<Vec<_>>().join(" ")
}

/// Letters and digits, with only such punctuation as starts no markup, link, emoji or list.
fn is_inert(word: &str) -> bool {
    let stem = stem(word);
    let is_list_number = word.ends_with('.') && stem.parse::<u32>().is_ok();
    let is_plain = stem.chars().all(|c| c.is_alphanumeric() || c == '-' || c == ',') && !stem.starts_with('-');
    is_plain && !is_list_number
}

/// Without the punctuation that ends a clause.
fn stem(text: &str) -> &str {
    text.strip_suffix(['.', ',', ':', ';']).unwrap_or(text)
}
