//! A finding says whether it happens at the size that users get if they set none.

use super::subjects::declaring;
use crate::support::folder::check;
use serde_json::json;

#[test]
fn a_witness_is_padded_until_its_cut_falls_at_the_default_size() {
    let at_defaults = |reader| {
        let subject =
            declaring(json!({"reads": "jobs", "default-split-size": 1 << 20}), &format!("{reader} reports-pieces"));
        check(&subject, "--corpus text/lf").finds("duplicated")["at_defaults"].as_str().unwrap().to_string()
    };
    assert!(at_defaults("duplicates").starts_with("Yes"));
    assert!(at_defaults("duplicates-up-to@5000").starts_with("Not seen"));
}
