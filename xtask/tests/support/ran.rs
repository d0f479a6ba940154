//! What a command did, and the assertions that many tests make of it.

use serde_json::Value;
use std::collections::BTreeSet;

pub struct Ran {
    pub code: i32,
    /// Standard output and standard error.
    pub said: String,
    pub report: Value,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.said);
        self
    }

    /// Exit 2 for want of evidence, which a mistyped flag would not give.
    #[track_caller]
    pub fn proves_nothing(self) -> Self {
        assert!(self.code == 2 && self.verdicts().contains("inconclusive"), "exit {}\n{}", self.code, self.said);
        self
    }

    /// Either a finding of this anomaly or `inconclusive` is right.
    #[track_caller]
    pub fn does_not_pass(self, anomaly: &str) {
        if self.code == 1 {
            self.finds(anomaly);
        } else {
            self.proves_nothing();
        }
    }

    /// Exit 1, with a finding of this anomaly, which is returned.
    #[track_caller]
    pub fn finds(&self, anomaly: &str) -> &Value {
        assert_eq!(self.code, 1, "{}", self.said);
        let Some(finding) = self.findings().iter().find(|finding| finding["anomaly"] == anomaly) else {
            panic!("no finding is {anomaly}\n{}", self.said);
        };
        finding
    }

    /// Whether the phrase was printed, however it is wrapped.
    pub fn says(&self, phrase: &str) -> bool {
        self.said.split_whitespace().collect::<Vec<_>>().join(" ").contains(phrase)
    }

    pub fn findings(&self) -> &[Value] {
        self.list("findings")
    }

    pub fn rows(&self) -> &[Value] {
        self.list("results")
    }

    /// The distinct values of one key of the rows.
    pub fn column(&self, key: &str) -> BTreeSet<&str> {
        self.rows().iter().map(|row| row[key].as_str().unwrap()).collect()
    }

    pub fn verdicts(&self) -> BTreeSet<&str> {
        self.column("verdict")
    }

    /// The sum of one count over the rows.
    pub fn total(&self, key: &str) -> u64 {
        self.rows().iter().filter_map(|row| row[key].as_u64()).sum()
    }

    /// How many inputs had this outcome.
    pub fn inputs(&self, outcome: &str) -> u64 {
        self.rows().iter().filter_map(|row| row["outcomes"][outcome].as_u64()).sum()
    }

    /// Asserts that the inputs had these outcomes and no others.
    #[track_caller]
    pub fn counts(self, outcomes: &[(&str, u64)]) -> Self {
        let named = self.rows().iter().filter_map(|row| row["outcomes"].as_object()).flat_map(|each| each.keys());
        let counted: BTreeSet<_> = named.map(|outcome| (outcome.as_str(), self.inputs(outcome))).collect();
        assert_eq!(counted, outcomes.iter().copied().collect(), "{}", self.said);
        self
    }

    /// Asserts that each finding's witnesses show the anomaly that heads it.
    #[track_caller]
    pub fn shows_what_it_names(&self) {
        assert!(!self.findings().is_empty(), "{}", self.said);
        for finding in self.findings() {
            let anomaly = finding["anomaly"].as_str().unwrap();
            for witness in [&finding["witness"], &finding["original"]].into_iter().filter(|each| !each.is_null()) {
                assert!(shows(witness, anomaly), "no {anomaly} in {witness}\n{}", self.said);
            }
        }
    }

    fn list(&self, key: &str) -> &[Value] {
        self.report[key].as_array().map_or(&[], Vec::as_slice)
    }
}

/// Whether both the summary and the drawn records or reads are of this anomaly.
fn shows(witness: &Value, anomaly: &str) -> bool {
    let summary_has = |words: &str| witness["summary"].as_str().unwrap().contains(words);
    let marks = |mark: &str| witness["expected"].as_array().unwrap().iter().any(|stretch| stretch["mark"] == mark);
    let fails = witness["reads"].as_array().unwrap().iter().any(|read| read["failure"]["anomaly"] == anomaly);
    match anomaly {
        "lost" => summary_has("never read") && marks("lost"),
        "duplicated" => (summary_has("read twice") || summary_has("more than once")) && marks("repeated"),
        "error" | "hang" | "crash" => fails,
        _ => witness["affected"].as_u64() > Some(0) && !summary_has("exactly once"),
    }
}

/// Whether a finding's signature has this need.
pub fn needs(finding: &Value, need: &str) -> bool {
    finding["signature"]["needs"].as_array().is_some_and(|needs| needs.iter().any(|each| each == need))
}

/// The split size that a finding names for the input on which it was first seen.
pub fn size_first_seen(finding: &Value) -> Option<u64> {
    finding[if finding["original"].is_null() { "witness" } else { "original" }]["split_size"].as_u64()
}
