//! How failures are told apart.

use crate::{Anomaly, LandmarkKind, Place, Site};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

/// The number of cuts of a failure that could not be put down to one or two, as when the subject
/// is judged only on its own splits.
pub const UNTRACED: u8 = 3;

/// The needs that stand for an injection.
pub const SHORT_READS: &str = "short-reads";
pub const SMALL_BUFFER: &str = "small-buffer";
/// The need of a job that fails at a size below its input's longest record.
pub const SHORT_SIZE: &str = "short-size";
/// The need of a failure in a sparse file of gigabytes.
pub const FAR_OFFSET: &str = "far-offset";
/// The need of a failure in CSV or JSON Lines. A fault of a parser then takes in none of a plain line reader.
pub const ROWS: &str = "rows";

fn is_injected(needs: &BTreeSet<String>) -> bool {
    needs.contains(SHORT_READS) || needs.contains(SMALL_BUFFER)
}

/// What identifies a finding. It is coarse on purpose.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    pub anomaly: Anomaly,
    /// How many cuts it takes: 0 if the unsplit read is wrong, 1, 2, or [`UNTRACED`].
    pub cuts: u8,
    /// The kind of landmark that the input's format is split on.
    pub family: LandmarkKind,
    pub site: Site,
    /// The options and the kinds of injection that it takes, and for a whole job the features of the input.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub needs: BTreeSet<String>,
    /// The class of the exception, for an error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exception: Option<String>,
}

/// Failures that look alike. One failure can fit several signatures, since a cut can touch two
/// landmarks and a plan can have two cuts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FailureClass {
    pub anomaly: Anomaly,
    pub cuts: u8,
    pub family: LandmarkKind,
    /// Where the cuts touch landmarks, if they do.
    pub sites: BTreeSet<Site>,
    /// Whether the one cut is on the file's first landmark, where the file's start can stand in for a second.
    pub at_first_landmark: bool,
    pub needs: BTreeSet<String>,
    pub exception: Option<String>,
}

/// The failing plans of one class in one row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailureCount {
    pub class: FailureClass,
    pub plans: u64,
    /// The sum of a hash of each failing plan with its output.
    #[serde(with = "crate::text::hex_word")]
    pub digest: u64,
    /// Other classes that spoil the same reads in some of the row's inputs, and how many of the plans are in those.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub beside: BTreeSet<FailureClass>,
    #[serde(default)]
    pub plans_beside: u64,
}

impl FailureCount {
    pub fn new(class: FailureClass, plans: u64) -> Self {
        Self { class, plans, digest: 0, beside: BTreeSet::new(), plans_beside: 0 }
    }

    /// Adds more plans of the same class.
    pub fn add(&mut self, more: Self) {
        (self.plans, self.plans_beside) = (self.plans + more.plans, self.plans_beside + more.plans_beside);
        self.digest = self.digest.wrapping_add(more.digest);
        self.beside.extend(more.beside);
    }
}

impl Signature {
    /// The class of failures that have just this signature.
    pub(crate) fn class(&self) -> FailureClass {
        let Self { anomaly, cuts, family, site, needs, exception } = self.clone();
        let sites = BTreeSet::from_iter(Some(site).filter(|site| site.place != Place::Away));
        FailureClass { anomaly, cuts, family, sites, at_first_landmark: false, needs, exception }
    }

    /// Whether it covers `class`, and that is no fault of its own. Engines take other paths for a
    /// record that is longer than a split.
    pub fn accounts_for(&self, class: &FailureClass) -> bool {
        self.covers(class) && self.needs.contains(SHORT_SIZE) == class.needs.contains(SHORT_SIZE)
    }

    /// Whether it takes more of its input than a format.
    pub(crate) fn is_particular(&self) -> bool {
        self.needs.iter().any(|need| need != ROWS)
    }

    /// Whether it takes short reads or a small buffer.
    pub fn needs_injection(&self) -> bool {
        is_injected(&self.needs)
    }

    /// Whether this fault accounts for `class`. A fault that shows away from any landmark also
    /// shows on them, one that needs no option also shows with it, and any that depends on cuts
    /// may be behind an untraced failure.
    pub fn covers(&self, class: &FailureClass) -> bool {
        let same_place = match class.cuts {
            // An injection puts a refill anywhere, so the same fault then shows anywhere.
            _ if is_injected(&class.needs) && (!is_injected(&self.needs) || self.cuts == 0) => true,
            UNTRACED => self.cuts > 0,
            cuts => {
                (self.cuts == cuts || (self.cuts == 2 && class.at_first_landmark))
                    && (self.site.place == Place::Away || class.sites.contains(&self.site))
            }
        };
        (self.anomaly, self.family, &self.exception) == (class.anomaly, class.family, &class.exception)
            && self.needs.is_subset(&class.needs)
            && same_place
    }
}

impl FailureClass {
    fn signature_at(&self, site: Site) -> Signature {
        Signature {
            anomaly: self.anomaly,
            cuts: self.cuts,
            family: self.family,
            site,
            needs: self.needs.clone(),
            exception: self.exception.clone(),
        }
    }

    /// The signature of a finding that this class leads.
    pub fn signature(&self) -> Signature {
        self.signature_at(self.sites.first().copied().unwrap_or(Site { place: Place::Away, landmark: self.family }))
    }

    /// The index of the one of `signatures` that these failures are counted under: their own, or
    /// else the most particular that covers them.
    pub fn claimant<'a>(&self, signatures: impl IntoIterator<Item = (usize, &'a Signature)>) -> Option<usize> {
        let own = self.signature();
        let covering = signatures.into_iter().filter(|(_, signature)| signature.covers(self));
        let remoteness = |signature: &'a Signature| {
            (*signature != own, !signature.accounts_for(self), Reverse(signature.needs.len()), signature)
        };
        covering.min_by_key(|(_, signature)| remoteness(signature)).map(|(index, _)| index)
    }

    /// Whether the reader fails with an error on the whole input, with nothing injected.
    pub fn is_unreadable(&self) -> bool {
        self.anomaly == Anomaly::Error && self.cuts == 0 && !is_injected(&self.needs)
    }

    /// Whether this class accounts for `other` whichever of its sites is the true one. The
    /// relation is transitive, which is why shards can be grouped apart and merged.
    fn dominates(&self, other: &FailureClass) -> bool {
        // These two spare the making of signatures for nearly every pair.
        self.anomaly == other.anomaly
            && self.needs.is_subset(&other.needs)
            && self != other
            && (!self.at_first_landmark || other.at_first_landmark || other.cuts != 1)
            && self.signature().accounts_for(other)
            && self.sites.iter().all(|site| self.signature_at(*site).covers(other))
    }
}

/// The classes that no other accounts for, one a signature.
/// `classes` come in the order of their first failures, and keep it.
pub fn leaders<'a>(classes: &[&'a FailureClass]) -> Vec<&'a FailureClass> {
    let distinct: BTreeSet<_> = classes.iter().collect();
    let mut named = BTreeSet::new();
    let undominated = |class: &&FailureClass| !distinct.iter().any(|other| other.dominates(class));
    classes.iter().copied().filter(undominated).filter(|class| named.insert(class.signature())).collect()
}

/// A name fit for a file, such as `duplicated-at-marker-start-two-cuts`.
impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Site { place, landmark } = self.site;
        let [landmark, family] = [landmark, self.family].map(|kind| crate::text::slug(&kind.to_string()));
        write!(f, "{}", self.anomaly)?;
        match place {
            _ if self.cuts == 0 => write!(f, "-unsplit-with-{landmark}s"),
            _ if self.cuts == UNTRACED => write!(f, "-when-split-with-{landmark}s"),
            Place::Away => write!(f, "-between-{landmark}s"),
            Place::Inside => write!(f, "-inside-{landmark}"),
            Place::Start => write!(f, "-at-{landmark}-start"),
            Place::End => write!(f, "-at-{landmark}-end"),
        }?;
        if landmark != family {
            write!(f, "-with-{family}s")?;
        }
        if self.cuts == 2 {
            write!(f, "-two-cuts")?;
        }
        self.needs.iter().chain(&self.exception).try_for_each(|name| {
            let last_word = name.rsplit(['.', '$']).next().unwrap_or(name);
            write!(f, "-{}", crate::text::slug(last_word).to_lowercase())
        })
    }
}
