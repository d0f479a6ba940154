//! One fault, one finding. A fault can fail under several signatures, which are its forms, and this
//! decides which belong together. It goes by data alone, so shards merge as a whole run groups.

use crate::{
    Anomaly, FAR_OFFSET, FailureClass, FailureCount, Finding, LandmarkKind, Place, SHORT_SIZE, Signature, Site,
    UNTRACED, Witness, leaders,
};
use serde::{Deserialize, Serialize};

/// A witness of lines that stays this long when it is shrunk has a fault that takes a size.
const LONG_WITNESS_BYTES: u64 = 512;

/// Another way in which a finding's fault shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Form {
    /// Where it was first seen.
    pub case: String,
    pub signature: Signature,
}

/// A row's failures of one class, with the row's case.
pub type Failures<'a> = (&'a str, &'a FailureCount);

/// The findings that account for `failures`, which come in the order of the run. They are yet to be [`joined`].
///
/// `explain` is given the classes that nothing accounts for yet, and makes a finding of the first if it can.
pub fn findings_of<E>(
    failures: &[Failures],
    mut explain: impl FnMut(&[&FailureClass]) -> Result<Option<Finding>, E>,
) -> Result<Vec<Finding>, E> {
    let mut open = leaders(&Vec::from_iter(failures.iter().map(|(_, count)| &count.class)));
    // Those that are likely to be forms of another come last.
    open.sort_by_cached_key(|class| {
        (causes(class, failures).next().is_some(), class.cuts == 2, class.needs.contains(SHORT_SIZE))
    });
    let mut findings: Vec<Finding> = Vec::new();
    while !open.is_empty() {
        let explained = explain(&open)?;
        open.remove(0);
        let Some(mut finding) = explained else { continue };
        // A form may bring in further ones, which were passed over before it.
        while let Some(class) =
            open.iter().find(|class| !finding.accounts_for(class) && finding.has_form(class, failures))
        {
            let (case, _) = first_of(class, failures);
            // One form stands for the fault at short sizes, whatever else the inputs hold.
            let mut shorter = finding.signature.clone();
            shorter.needs.insert(SHORT_SIZE.into());
            let signature = if shorter.covers(class) { shorter } else { class.signature() };
            finding.forms.push(Form { case: case.to_string(), signature });
        }
        open.retain(|class| !finding.accounts_for(class));
        findings.push(finding);
    }
    Ok(findings)
}

/// The first row with failures of this class. The simplest cases come first, so that is where it is seen most plainly.
fn first_of<'a>(class: &FailureClass, failures: &[Failures<'a>]) -> Failures<'a> {
    *failures.iter().find(|(_, count)| count.class == *class).expect("each class is that of some failures")
}

/// The classes that spoil the same reads as this one, if that is so for most of its first failures.
fn causes<'a>(class: &FailureClass, failures: &[Failures<'a>]) -> impl Iterator<Item = &'a FailureClass> {
    let (_, first) = first_of(class, failures);
    first.beside.iter().filter(|_| 2 * first.plans_beside > first.plans)
}

/// Whether `class` differs from `signature` only as the failures of one fault do.
fn is_variation(signature: &Signature, class: &FailureClass) -> bool {
    let Signature { anomaly, cuts, family, site, needs, .. } = signature;
    // To a reader, the start of a delimiter and a false start of one look the same.
    let kind =
        |site: &Site| if site.landmark == LandmarkKind::Prefix { LandmarkKind::Delimiter } else { site.landmark };
    let touches = |place: Place| class.sites.iter().any(|other| other.place == place && kind(other) == kind(site));
    let has_a_further_cut = (*cuts, class.cuts) == (1, 2) && touches(site.place);
    let is_a_byte_further = *cuts == class.cuts && site.place == Place::Inside && touches(Place::End);
    let is_named_otherwise = match (*anomaly.min(&class.anomaly), *anomaly.max(&class.anomaly)) {
        // A surplus record counts as a duplicate if it happens to equal another.
        (Anomaly::Duplicated, Anomaly::Invented) => true,
        // Part of a record counts as invented, and as altered if the rest is missing.
        (Anomaly::Altered, Anomaly::Invented) => signature.is_particular(),
        _ => false,
    };
    let is_at_the_same_place = if site.place == Place::Away { class.sites.is_empty() } else { touches(site.place) };
    let is_otherwise_the_same = *cuts != UNTRACED
        && (*cuts, *family, needs) == (class.cuts, class.family, &class.needs)
        && is_at_the_same_place;
    // A number that overflows there garbles a read in whatever way its value leads to.
    let is_as_far = needs.contains(FAR_OFFSET)
        && needs.is_subset(&class.needs)
        && (*cuts == class.cuts || *anomaly == class.anomaly);
    let is_alike = (*anomaly, *family) == (class.anomaly, class.family) && needs.is_subset(&class.needs);
    (is_named_otherwise && is_otherwise_the_same) || is_as_far || (is_alike && (has_a_further_cut || is_a_byte_further))
}

/// A split size below the longest record is a fault of its own, unless the same particular input fails above it too.
fn is_only_shorter(signature: &Signature, class: &FailureClass) -> bool {
    signature.is_particular() && class.needs.contains(SHORT_SIZE) && signature.covers(class)
}

/// Makes each finding whose witness shows another's fault a form of that one.
pub fn joined(mut findings: Vec<Finding>) -> Vec<Finding> {
    // Where either could lead, the one that does the worse harm does.
    findings.sort_by_key(|finding| finding.anomaly);
    loop {
        let pairs = (0..findings.len()).rev().flat_map(|form| (0..findings.len()).map(move |lead| (form, lead)));
        let mut others = pairs.filter(|(form, lead)| form != lead);
        let Some((form, lead)) = others.find(|(form, lead)| findings[*form].is_form_of(&findings[*lead])) else {
            return findings;
        };
        let Finding { case, signature, forms, .. } = findings[form].clone();
        for form in [Form { case, signature }].into_iter().chain(forms) {
            if !findings[lead].signatures().any(|known| *known == form.signature) {
                findings[lead].forms.push(form);
            }
        }
        findings.remove(form);
    }
}

impl Finding {
    /// Its own signature, and those of its other forms.
    pub fn signatures(&self) -> impl Iterator<Item = &Signature> {
        [&self.signature].into_iter().chain(self.forms.iter().map(|form| &form.signature))
    }

    pub fn accounts_for(&self, class: &FailureClass) -> bool {
        self.signatures().any(|signature| signature.accounts_for(class))
    }

    /// Whether failures of `class` can be told to be this fault without a witness of their own.
    fn has_form(&self, class: &FailureClass, failures: &[Failures]) -> bool {
        self.signatures().any(|signature| is_variation(signature, class) || is_only_shorter(signature, class))
            || causes(class, failures).any(|cause| self.accounts_for(cause))
    }

    /// Whether its shrunk witness shows that it is the fault of `other`.
    pub fn is_form_of(&self, other: &Finding) -> bool {
        let class = self.signature.class();
        self.anomaly != Anomaly::Unstable
            && (self.plainer.iter().chain([&class]).any(|class| other.accounts_for(class))
                || other.signatures().any(|signature| is_only_shorter(signature, &class))
                || self.has_file_of(other)
                || self.has_error_of(other)
                || self.has_edge_of(other))
    }

    /// Whether both shrink to one file, and go wrong there alike.
    fn has_file_of(&self, other: &Finding) -> bool {
        let (ours, theirs) = (&self.witness, &other.witness);
        // One variant of a reader may throw on the very plan in which another goes wrong in silence.
        let is_same_plan =
            self.reader != other.reader && (ours.cut, ours.split_size) == (theirs.cut, theirs.split_size);
        ours.content.is_some()
            && (&ours.content, &ours.options, ours.injection) == (&theirs.content, &theirs.options, theirs.injection)
            && (self.anomaly == other.anomaly || is_same_plan)
    }

    /// Whether one reader fails on both in the same words. A hang or a crash costs too much to shrink far, so there
    /// the witnesses tell little and its class is enough.
    fn has_error_of(&self, other: &Finding) -> bool {
        let failure = |witness: &Witness| witness.reads.iter().find_map(|read| read.failure.clone());
        let (Some(ours), Some(theirs)) = (failure(&self.witness), failure(&other.witness)) else { return false };
        let is_alike = match ours.anomaly.is_hang_or_crash() {
            true => (ours.anomaly, ours.class) == (theirs.anomaly, theirs.class),
            false => !ours.message.is_empty() && ours == theirs,
        };
        is_alike && (&self.reader, self.signature.cuts) == (&other.reader, other.signature.cuts)
    }

    /// A fault at the edge of a buffer or a batch moves with each range's start, and garbles what lies there.
    /// Among repeated lines, that can look like a change of order.
    fn has_edge_of(&self, other: &Finding) -> bool {
        let is_at_an_edge = |Finding { input_bytes, signature, anomaly, .. }: &Finding| {
            *input_bytes >= LONG_WITNESS_BYTES
                && signature.family == LandmarkKind::Delimiter
                && !signature.needs.contains(FAR_OFFSET)
                && (anomaly.changes_records() || *anomaly == Anomaly::Reordered)
        };
        is_at_an_edge(self)
            && is_at_an_edge(other)
            && other.signature.needs.is_subset(&self.signature.needs)
            && ([other.anomaly, Anomaly::Reordered].contains(&self.anomaly) || self.case == other.case)
    }
}
