//! The user's changes to the rules of judgement.

use serde::Deserialize;

/// Overrides of the rules that a subject would be judged by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Overrides {
    /// What the records are compared with.
    pub truth: Option<Truth>,
    /// Whether keys count.
    pub keys: Option<Keys>,
    /// Judge records as a multiset.
    pub unordered: bool,
}

/// What a subject's records are compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Truth {
    /// What was written. The default for a subject with a dialect.
    Written,
    /// Its own unsplit read. The default for any other.
    Unsplit,
}

/// Whether keys count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Keys {
    /// All do, except positions inside compressed input.
    Strict,
    /// None does.
    Off,
}
