//! The results themselves, from which every other report can be rebuilt.

use serde::Deserialize;
use splitcheck_oracles::text::printable;
use splitcheck_oracles::{Counts, InputOutcome, Outcomes, REPORT_VERSION, Results, Row};

pub fn write(results: &Results) -> String {
    serde_json::to_string_pretty(results).expect("results hold only what JSON can") + "\n"
}

/// The inverse of [`write`]. An error is a clause that can follow the file's name.
pub fn read(text: &str) -> Result<Results, String> {
    /// Read on its own first, since another version may differ in every other key.
    #[derive(Deserialize)]
    #[serde(expecting = "an object")]
    struct Report {
        version: u64,
    }

    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let explain = |what: &str, error: serde_json::Error| {
        let what = if error.is_eof() { "the report is cut short" } else { what };
        format!("{what}: {}", printable(&error.to_string()))
    };
    let Report { version } = serde_json::from_str(text).map_err(|e| explain("not a splitcheck JSON report", e))?;
    if version != u64::from(REPORT_VERSION) {
        return Err(format!(
            "the report is version {version}, and this splitcheck reads version {REPORT_VERSION}: \
             use the release that wrote it"
        ));
    }
    let mut results: Results = serde_json::from_str(text).map_err(|e| explain("the report is damaged", e))?;
    results.results.iter_mut().filter(|row| row.outcomes == Outcomes::default()).for_each(add_outcomes);
    let rows = results.results.len();
    match results.findings.iter().flat_map(|finding| &finding.rows).find(|row| **row >= rows) {
        Some(row) => Err(format!("the report is damaged: a finding refers to results[{row}], which is not there")),
        None => Ok(results),
    }
}

/// A row that splitcheck 0.1.0 wrote has only counts. Its outcomes are what those tell.
fn add_outcomes(row: &mut Row) {
    let Counts { inputs, records, empty_inputs, cut_inputs, unsplittable_inputs, refused_inputs, .. } = row.counts;
    let read = if records == 0 { InputOutcome::NoRecords } else { InputOutcome::NeverCut };
    row.outcomes.add(read, inputs);
    row.outcomes.change(read, InputOutcome::Empty, empty_inputs);
    row.outcomes.change(read, InputOutcome::Refused, refused_inputs);
    row.outcomes.change(InputOutcome::NeverCut, InputOutcome::Checked, cut_inputs);
    row.outcomes.change(InputOutcome::NeverCut, InputOutcome::Unsplittable, unsplittable_inputs);
}
