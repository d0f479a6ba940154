//! Parsers that send rows, on the crossed cases and on the fields that were written.

use splitcheck::oracles::{Anomaly, InputOutcome, Outcome};
use splitcheck::*;
use std::io::Read;

/// A strict parser of two columns that knows no option. It parses the whole file, and keeps the rows that start in
/// its range. `unquote` is given what stands between a field's outer quotes.
fn parser(unquote: fn(&str) -> String) -> Subject {
    let read = move |file: &mut Source, range: Range, sink: &mut Sink| -> Result<(), ReadError> {
        let (mut text, mut start) = (String::new(), 0);
        file.read_to_string(&mut text)?;
        for line in text.split_inclusive('\n') {
            let (row, mut is_quoted) = (line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']), false);
            let ends_field = |character| {
                is_quoted ^= character == '"';
                character == ',' && !is_quoted
            };
            let fields: Vec<_> = row.split(ends_field).collect();
            if fields.len() != 2 && !row.is_empty() {
                return Err("a row has two fields".into());
            } else if (range.start..range.end).contains(&start) && !row.is_empty() {
                let value = |field: &&str| match field.strip_prefix('"').and_then(|field| field.strip_suffix('"')) {
                    Some(inside) => Some(unquote(inside)),
                    None => Some(field.trim().to_string()).filter(|field| !field.is_empty()),
                };
                sink.push_row(fields.iter().map(value));
            }
            start += line.len() as u64;
        }
        Ok(())
    };
    let (options, lacks) = (Some(Vec::new()), vec![Feature::Gzip, Feature::Bzip2]);
    Subject::new("parser", read).with_declaration(Declaration { rows: true, options, lacks, ..Declaration::default() })
}

#[test]
fn a_sound_parser_passes_though_it_trims_fields_sends_nulls_and_refuses_ragged_rows() {
    let report = Check::new(parser(|inside| inside.replace("\"\"", "\""))).corpus("csv").run().unwrap();
    assert_eq!(report.results().outcome(), Outcome::Holds, "{report}");
    let crossed = report.results().results.iter().find(|row| row.case == "csv/crossed@0").unwrap();
    assert!(crossed.outcomes.of(InputOutcome::Refused) > crossed.outcomes.of(InputOutcome::Checked), "{report}");
}

#[test]
fn a_parser_that_is_equally_wrong_at_every_cut_is_held_to_the_fields_written() {
    let report = Check::new(parser(str::to_string)).corpus("csv/quotes").run().unwrap();
    let [finding] = &report.results().findings[..] else { panic!("{report}") };
    assert_eq!((finding.anomaly, finding.signature.cuts), (Anomaly::Altered, 0));
    let printed = reports::text::finding(finding, Default::default());
    assert!(printed.contains(r#"\"\"x"]"#), "{printed}");
}

#[test]
fn a_footer_binds_only_a_reader_that_says_it_skips_one() {
    let outcome = |handles| {
        let read = |file: &mut Source, range: Range, sink: &mut Sink| -> Result<(), ReadError> {
            let (mut text, mut start) = (String::new(), 0);
            file.read_to_string(&mut text)?;
            for line in text.split_inclusive('\n') {
                let row = line.strip_suffix('\n').unwrap_or(line);
                if (range.start..range.end).contains(&start) && !row.is_empty() {
                    sink.push(row.as_bytes());
                }
                start += line.len() as u64;
            }
            Ok(())
        };
        let lacks_options = ["csv.header", "csv.comment", "csv.skip", "csv.multiline", "encoding"].map(String::from);
        let (needs, lacks_options, pace) = (vec![Feature::Footer], lacks_options.into(), Some(Pace::Engine));
        let declaration = Declaration { needs, lacks_options, handles, pace, ..Declaration::default() };
        let subject = Subject::new("lines", read).with_declaration(declaration).with_dialect(Dialect::PLAIN);
        Check::new(subject).corpus("csv/crossed").run().unwrap().results().findings.len()
    };
    assert_eq!(outcome(Vec::new()), 0);
    assert!(outcome(vec![Feature::Footer]) > 0);
}
