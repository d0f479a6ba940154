//! What the terminal shows. Every function returns whole lines.

mod drawing;
mod layout;

pub use layout::{Style, table};

use crate::closing::{self, Note};
use crate::story::{self, Facts};
use crate::summary::Summary;
use layout::{BOLD, PLAIN, hanging, labelled, tone, wrapped};
use splitcheck_oracles::text::{counted, grouped, printable};
use splitcheck_oracles::{Difference, Finding, Results, Status, Verdict, Witness};

/// A report shortens its findings to stay within this many lines.
const MOST_LINES: usize = 99;
/// A run that passes fits this many lines, so notes that would not are left to `--verbose`.
const MOST_PASSING_LINES: usize = 22;
const MOST_NOTES: usize = 8;
const MOST_KNOWN: usize = 20;
const MOST_LISTED_READS: u64 = 6;
const MOST_DETAILS: usize = 20;

/// The findings, then the summary, so that the verdict is what stays on the screen.
pub fn report(results: &Results, style: Style) -> String {
    let (known, open): (Vec<_>, Vec<_>) = results.findings.iter().partition(|each| each.status == Status::Known);
    let mut tail = String::new();
    if !known.is_empty() {
        let lines = known.iter().map(|each| known_line(each, style));
        tail += &(at_most(MOST_KNOWN, lines, "known finding", style) + "\n");
    }
    if !results.results.is_empty() {
        tail += &(layout::grid(Summary::of(results).table(style.verbose), style) + "\n");
    }
    let (verdict, sentence) = closing::conclusion(results);
    let word = verdict.to_string();
    let last = wrapped(&format!("{word}: {sentence}"), style).replacen(&word, &style.paint(tone(verdict), &word), 1);
    tail += &notes(results, MOST_PASSING_LINES.saturating_sub(tail.lines().count() + last.lines().count()), style);
    tail += &last;

    let findings = open.iter().map(|each| (finding(each, style), brief(each, style)));
    let differences = results.differences.iter().map(|each| (difference(each, style), difference_title(each, style)));
    let room = if style.verbose { usize::MAX } else { MOST_LINES.saturating_sub(tail.lines().count()) };
    fitted(findings.chain(differences).collect(), room, style) + &tail
}

/// Those that ask for something to be done, and as many others as fit `room` lines.
fn notes(results: &Results, mut room: usize, style: Style) -> String {
    let (notes, mut text) = (closing::notes(results), String::new());
    for (index, Note { words, is_routine }) in notes.iter().enumerate() {
        let (note, left) = (hanging("note: ", words, style), notes.len() - index);
        let fits = note.lines().count() + usize::from(left > 1) <= room;
        if !style.verbose && (index == MOST_NOTES || (*is_routine && !fits)) {
            return text + &wrapped(&format!("--verbose shows {}.", counted(left as u64, "more note")), style);
        }
        room = room.saturating_sub(note.lines().count());
        text += &note;
    }
    text
}

/// As many in full as leave room for the rest in brief. The first is always in full.
fn fitted(forms: Vec<(String, String)>, room: usize, style: Style) -> String {
    let height = |text: &str| text.lines().count();
    // Three lines are kept back to say what is left out.
    let mut room = room.saturating_sub(3);
    let mut briefs: usize = forms.iter().map(|(_, brief)| height(brief)).sum();
    let (mut text, mut shortened) = (String::new(), 0);
    for (index, (full, brief)) in forms.iter().enumerate() {
        briefs -= height(brief);
        let before = height(&text);
        if index == 0 || (shortened == 0 && height(full) + briefs < room) {
            text += &format!("{full}\n");
        } else if height(brief) <= room {
            text += brief;
            shortened += 1;
        } else {
            let more = grouped((forms.len() - index) as u64);
            return text + &wrapped(&format!("... and {more} more. --verbose shows them."), style) + "\n";
        }
        room = room.saturating_sub(height(&text) - before);
    }
    if shortened > 0 {
        text += &(wrapped("--verbose shows each of these in full, with the command that replays it.", style) + "\n");
    }
    text
}

fn at_most(most: usize, items: impl ExactSizeIterator<Item = String>, noun: &str, style: Style) -> String {
    let rest = match items.len().saturating_sub(most) {
        0 => String::new(),
        more => wrapped(&format!("... and {}", counted(more as u64, &format!("more {noun}"))), style),
    };
    items.take(most).chain([rest]).collect()
}

/// One finding in full, with its drawing and the commands to type next.
pub fn finding(finding: &Finding, style: Style) -> String {
    title(finding, style) + &finding_body(finding, style)
}

pub(crate) fn finding_body(finding: &Finding, style: Style) -> String {
    let Facts { setting, fault, before, remarks } = story::finding_facts(finding);
    let (above, below) = ([setting, fault].concat(), [Vec::from_iter(before), remarks].concat());
    let commands: String = finding.commands.iter().map(command).collect();
    let (witness, mut drawing) = (&finding.witness, labelled(&story::wanted_and_got(&finding.witness), style));
    // One read of a file that is printed whole leaves nothing to draw.
    if witness.total_reads != 1 || (witness.content.is_none() && drawing.is_empty()) {
        drawing += &match drawing::draw(witness, style) {
            drawn if drawn.is_empty() && witness.total_reads <= MOST_LISTED_READS => {
                listing(read_lines(witness), "  reads   ", style)
            }
            drawn => drawn,
        };
    }
    [labelled(&above, style), drawing, labelled(&below, style), commands].concat()
}

fn title(finding: &Finding, style: Style) -> String {
    let verdict = if matches!(finding.status, Status::New | Status::Changed) { Verdict::Fail } else { Verdict::Known };
    layout::title(&story::headline(finding), &story::culprit(&finding.subject, &finding.reader), tone(verdict), style)
}

/// Never wrapped, so that it can be copied.
fn command((label, command): &(String, String)) -> String {
    format!("  {:7} {}\n", printable(label), printable(command))
}

/// One finding's heading, file and setting.
pub fn brief(finding: &Finding, style: Style) -> String {
    let mut setting = story::finding_facts(finding).setting;
    let left_out = if finding.witness.content.is_some() { ["default", "pieces", "file"] } else { ["default"; 3] };
    setting.retain(|(label, _)| !left_out.contains(label));
    title(finding, style) + &labelled(&setting, style)
}

fn known_line(finding: &Finding, style: Style) -> String {
    let culprit = story::culprit(&finding.subject, &finding.reader);
    layout::title(&story::headline(finding), &culprit, PLAIN, style)
}

fn difference_title(difference: &Difference, style: Style) -> String {
    layout::title(&story::difference_headline(difference), "", tone(Verdict::Fail), style)
}

/// One difference in full: the plan, and what each subject made of it.
pub fn difference(difference: &Difference, style: Style) -> String {
    difference_title(difference, style) + &difference_body(difference, style)
}

pub(crate) fn difference_body(difference: &Difference, style: Style) -> String {
    let mut text = labelled(&story::difference_facts(difference), style);
    let details = difference.details.iter().map(|line| hanging("  ", &printable(line), style));
    text += &at_most(MOST_DETAILS, details, "line", style);
    for (subject, witness) in &difference.sides {
        let name = story::joined([subject, &witness.summary], ": ");
        text += &style.paint(BOLD, &hanging("  ", &printable(&name), style));
        text += &listing(read_lines(witness), "    ", style);
    }
    text
}

/// What should have been read, then what each range returned.
pub fn reads(witness: &Witness, style: Style) -> String {
    let expected = (!witness.expected.is_empty()).then(|| ("expected".into(), story::stretches(&witness.expected)));
    listing(expected.into_iter().chain(read_lines(witness)).collect(), "  ", style)
}

fn read_lines(witness: &Witness) -> Vec<(String, String)> {
    let lines = witness.reads.iter().map(|read| (printable(&read.label), story::returned(read)));
    let rest = witness.total_reads.saturating_sub(witness.reads.len() as u64);
    lines.chain((rest > 0).then(|| ("...".into(), format!("and {}", counted(rest, "more read"))))).collect()
}

/// `margin` starts the first line, and as many spaces the others.
fn listing(lines: Vec<(String, String)>, margin: &str, style: Style) -> String {
    let width = lines.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0).min(style.width / 2);
    let (margins, indent) = ([margin].into_iter().chain(std::iter::repeat("")), margin.len());
    let line = |((label, text), margin): (&(String, String), &str)| {
        hanging(&format!("{margin:indent$}{label:width$}  "), text, style)
    };
    lines.iter().zip(margins).map(line).collect()
}
