//! What the registry of formats must keep, because snapshots and reports hold it.

use splitcheck_corpora::{CORPORA, Case, Format, options};
use std::collections::BTreeSet;

#[test]
fn released_formats_and_corpora_keep_their_names_and_order() {
    let formats = r#"["lines","typedbytes","sequencefile","fixed","avro","csv","jsonl","whole-file"]"#;
    assert_eq!(serde_json::to_string(&Format::ALL[..8]).unwrap(), formats);
    assert_eq!(serde_json::to_string(&Format::ALL.last()).unwrap(), r#""unknown""#);
    let corpora: Vec<_> = CORPORA[..12].iter().map(|corpus| corpus.name).collect();
    assert_eq!(
        corpora.join(" "),
        "text delimited gzip bzip2 typedbytes sequencefile fixed avro beam-row csv jsonl whole-file"
    );
}

#[test]
fn formats_list_exactly_the_options_that_their_cases_set() {
    let inputs = Case::all(0).filter(|case| !case.generator.is_large).flat_map(|case| case.inputs());
    let set: BTreeSet<_> = inputs.flat_map(|input| input.options.into_keys()).collect();
    assert_eq!(set, options::OF_CORPORA.iter().map(|key| key.to_string()).collect());
}
