//! The words in which every format tells a finding or a difference. All that leaves here is printable.

use splitcheck_oracles::text::{counted, escape, grouped, printable, quoted};
use splitcheck_oracles::{Difference, DifferenceKind, Failure, Finding, Mark, Read, Status, Stretch, Witness};
use std::collections::{BTreeMap, BTreeSet};

/// The label of the whole file as a string, which must stay on one line to be pasted.
pub const CONTENT: &str = "content";

/// A one-word label, and what it says.
pub type Fact = (&'static str, String);

/// `A line that starts on a cut is read twice`, after its status if it is not new.
pub fn headline(finding: &Finding) -> String {
    // A report of 0.1.0 has no headings.
    let heading = printable(if finding.heading.is_empty() { &finding.witness.summary } else { &finding.heading });
    match finding.status {
        Status::New => heading,
        Status::Known => format!("known: {heading}"),
        Status::Changed => format!("changed: {heading}"),
        Status::Fixed => format!("fixed: {heading}"),
    }
}

/// `hadoop:3.3.4, TextInputFormat`.
pub fn culprit(subject: &str, reader: &str) -> String {
    printable(&joined([subject, reader], ", "))
}

pub struct Facts {
    /// The input, and how it is cut and read.
    pub setting: Vec<Fact>,
    /// What went wrong, and where.
    pub fault: Vec<Fact>,
    /// The failure before it was shrunk.
    pub before: Option<Fact>,
    pub remarks: Vec<Fact>,
}

pub fn finding_facts(finding: &Finding) -> Facts {
    let Finding { witness, original, case, .. } = finding;
    let file = format!("{}, {} {case}", file(witness), if original.is_some() { "shrunk from" } else { "from" });
    let splits = match (&finding.split_setting, finding.split_size) {
        _ if finding.signature.cuts == 0 => "none needed: it happens when the file is read whole".to_string(),
        (Some(setting), _) => setting.clone(),
        (None, Some(size)) => format!("split size {size}"),
        (None, None) if finding.status == Status::Fixed => ranges(witness),
        (None, None) => {
            let in_original = original.as_ref().and_then(|original| original.split_size);
            let size = match in_original.or(finding.map.sizes_failed.last().map(|sizes| sizes.end - 1)) {
                Some(size) => format!("no split size makes these cuts, but {size} shows the fault in {case}"),
                None => "no split size reaches this in this file".into(),
            };
            joined([&ranges(witness), &size], "; ")
        }
    };
    let failed = witness.reads.iter().find_map(|read| read.failure.as_ref());
    let untold = failed.filter(|failure| !witness.record.contains(&printable(&failure.in_words())));
    let error = untold.map(Failure::in_words).unwrap_or_default();
    let story = if failed.is_some() && untold.is_none() { "error" } else { "record" };
    let seen = (finding.failing_plans > 0).then(|| format!(", in {}", counted(finding.failing_plans, "plan")));
    let anomaly = ("anomaly", format!("{}{}", finding.anomaly, seen.unwrap_or_default()));
    let notes = finding.notes.iter().map(|note| ("note", note.clone()));
    Facts {
        setting: told([
            ("default", finding.at_defaults.clone().unwrap_or_default()),
            ("file", file),
            (CONTENT, witness.content.clone().unwrap_or_default()),
            ("splits", splits),
            ("pieces", pieces(witness)),
            ("needs", needs(witness)),
        ]),
        fault: told([(story, witness.record.clone()), ("error", error), ("cut", cut(witness))]),
        before: original.as_ref().map(|original| ("origin", format!("before shrinking, {}", in_one_line(original)))),
        remarks: told([anomaly, ("also", forms(finding))].into_iter().chain(notes)),
    }
}

/// `duplicated in delimited/multi-byte@0; altered in bzip2/tiny-blocks@0`.
fn forms(finding: &Finding) -> String {
    let mut cases = BTreeMap::<_, BTreeSet<_>>::new();
    finding.forms.iter().for_each(|form| _ = cases.entry(form.signature.anomaly).or_default().insert(&form.case[..]));
    let tell = |(anomaly, cases)| format!("{anomaly} in {}", Vec::from_iter::<BTreeSet<_>>(cases).join(", "));
    let forms = Vec::from_iter(cases.into_iter().map(tell)).join("; ");
    if forms.is_empty() { forms } else { format!("this fault shows in other forms: {forms}") }
}

fn seen(plans: u64) -> Option<Fact> {
    (plans > 0).then(|| ("seen", format!("in {}", counted(plans, "plan"))))
}

/// The input and the plan, which both sides of a difference share.
pub fn difference_facts(difference: &Difference) -> Vec<Fact> {
    let facts = match difference.sides.first() {
        Some((_, witness)) => vec![
            ("file", format!("{}, from {}", file(witness), difference.case)),
            ("splits", witness.split_size.map_or_else(|| ranges(witness), |size| format!("split size {size}"))),
            ("needs", needs(witness)),
            ("cut", cut(witness)),
        ],
        None => vec![("case", difference.case.clone())],
    };
    told(facts.into_iter().chain(seen(difference.plans)))
}

pub fn difference_headline(difference: &Difference) -> String {
    let kind = match difference.kind {
        DifferenceKind::Content => "content",
        DifferenceKind::Ownership => "ownership",
        DifferenceKind::Wrong => "wrong",
        DifferenceKind::Pin => "pin",
    };
    format!("{kind}: {}", printable(&difference.summary))
}

fn told(facts: impl IntoIterator<Item = Fact>) -> Vec<Fact> {
    facts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(label, text)| (label, printable(&text))).collect()
}

/// `61 bytes, 2 bzip2 blocks`.
pub fn file(witness: &Witness) -> String {
    printable(&joined([&counted(witness.input_bytes, "byte"), &witness.layout], ", "))
}

fn cut(witness: &Witness) -> String {
    witness.cut_place.clone().or(witness.cut.map(|cut| cut.to_string())).unwrap_or_default()
}

fn ranges(witness: &Witness) -> String {
    let labels: Vec<_> = witness.reads.iter().map(|read| read.label.as_str()).collect();
    match witness.total_reads.saturating_sub(labels.len() as u64) {
        0 => labels.join(" "),
        more => format!("{} and {} more", labels.join(" "), grouped(more)),
    }
}

/// The options and the injection without which the failure may not show.
fn needs(witness: &Witness) -> String {
    // As a shell takes it, since `-D` reads a backslash as itself.
    let options = if witness.settings.is_empty() { &witness.options } else { &witness.settings };
    let options = options.iter().map(|(key, value)| match value.contains(char::is_control) {
        true => format!("{key}=$'{}'", escape(value.as_bytes())),
        false => format!("{key}={value}"),
    });
    let bytes = |size: u32| counted(size.into(), "byte");
    let short_reads = witness.injection.short_reads.map(|size| format!("short reads of at most {}", bytes(size)));
    let buffer = witness.injection.buffer.map(|size| format!("a buffer of {}", bytes(size)));
    options.chain(short_reads).chain(buffer).collect::<Vec<_>>().join(", ")
}

/// `128,524 records are read twice at cut 203426, split size 2749, in 599,307 bytes`.
pub fn in_one_line(witness: &Witness) -> String {
    let cut = witness.cut.map(|cut| format!(" at cut {cut}")).unwrap_or_default();
    let size = witness.split_size.map(|size| format!(", at split size {size}")).unwrap_or_default();
    printable(&format!("{}{cut}{size}, in {}", witness.summary, counted(witness.input_bytes, "byte")))
}

/// What became of a record, unless it was read rightly.
pub fn fate(mark: Mark) -> Option<&'static str> {
    match mark {
        Mark::Right => None,
        Mark::Lost => Some("lost"),
        Mark::Repeated => Some("duplicated"),
        Mark::Foreign => Some("wrong"),
        Mark::Moved => Some("reordered"),
    }
}

/// `"a", "b" to "d" (3 records, lost)`.
pub fn stretches(stretches: &[Stretch]) -> String {
    let tell = |stretch: &Stretch| {
        let count = if stretch.count > 1 { counted(stretch.count, "record") } else { String::new() };
        match joined([&count, fate(stretch.mark).unwrap_or_default()], ", ") {
            remark if remark.is_empty() => printable(&stretch.text),
            remark => format!("{} ({remark})", printable(&stretch.text)),
        }
    };
    stretches.iter().map(tell).collect::<Vec<_>>().join(", ")
}

/// The records that the plan should give and those that it gave, if the witness has all its reads.
pub fn wanted_and_got(witness: &Witness) -> Vec<Fact> {
    let list = |stretches: Vec<&Stretch>| {
        let unmarked = Vec::from_iter(stretches.into_iter().map(|each| Stretch { mark: Mark::Right, ..each.clone() }));
        if unmarked.is_empty() { "nothing".into() } else { self::stretches(&unmarked) }
    };
    let is_shown = |read: &Read| read.records.iter().map(|stretch| stretch.count).sum::<u64>() == read.count;
    let returned = witness.reads.iter().map(|read| read.count).sum::<u64>();
    let is_whole = witness.reads.iter().all(|read| read.failure.is_none() && is_shown(read))
        && witness.total_reads == witness.reads.len() as u64
        && (returned > 0 || !witness.expected.is_empty());
    if !is_whole {
        return Vec::new();
    }
    let got = witness.reads.iter().flat_map(|read| &read.records).collect();
    told([("wanted", list(witness.expected.iter().collect())), ("got", list(got))])
}

/// A job's cuts cannot be seen, so this is where its size would put them: `"a\r" | "\nb"`.
fn pieces(witness: &Witness) -> String {
    let is_job = |_: &u64| witness.content.is_some() && matches!(&witness.reads[..], [read] if read.range.is_none());
    let (Some(size), Some(file)) = (witness.split_size.filter(is_job), &witness.excerpt) else { return String::new() };
    let pieces = Vec::from_iter(file.bytes.chunks(size.max(1) as usize).map(quoted));
    let is_whole_text = file.bytes.len() as u64 == witness.input_bytes && str::from_utf8(&file.bytes).is_ok();
    if is_whole_text && pieces.len() > 1 {
        format!("{}, if each has {}", pieces.join(" | "), counted(size, "byte"))
    } else {
        String::new()
    }
}

/// All that one read gave.
pub fn returned(read: &Read) -> String {
    let shown = read.records.iter().fold(0, |sum: u64, stretch| sum.saturating_add(stretch.count));
    let rest = match read.count.saturating_sub(shown) {
        0 => String::new(),
        all if shown == 0 => counted(all, "record"),
        more => format!("and {} more", grouped(more)),
    };
    let records = joined([&stretches(&read.records), &rest], ", ");
    match &read.failure {
        Some(failed) => {
            joined([&records, &format!("{}: {}", failed.anomaly, printable(&failed.in_words()))], ", then ")
        }
        None if records.is_empty() => "nothing".to_string(),
        None => records,
    }
}

/// Each byte in at most two characters: as itself among text, and in hex among binary.
pub fn glyphs(bytes: &[u8]) -> Vec<String> {
    let is_text = bytes.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace());
    let glyph = |byte: &u8| match byte {
        b'\n' | b'\r' | b'\t' if is_text => byte.escape_ascii().to_string(),
        b'!'..=b'~' if is_text => char::from(*byte).to_string(),
        _ => format!("{byte:02x}"),
    };
    bytes.iter().map(glyph).collect()
}

/// The parts that are not empty.
pub fn joined<const N: usize>(parts: [&str; N], separator: &str) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}
