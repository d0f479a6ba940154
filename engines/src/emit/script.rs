//! `replay --emit-script`: a witness as a Python program that imports only the engine, round the adapter's own function.

use super::{Templates, render};
use minijinja::context;
use splitcheck::driver::{Replayed, Reproduction, Snapshot, write_atomically};
use splitcheck::{Error, Plan, Subject};
use splitcheck_corpora::repeats;
use std::path::{Path, PathBuf};

const TEMPLATE: &str = include_str!("script.jinja");
const MAX_BYTES: u64 = 64 << 20;
/// A longer file is written as repeated pieces, where it has any.
const MAX_SPELLED_BYTES: usize = 400;

impl Templates {
    /// Writes the script into `folder`, and returns its path.
    pub fn emit_script(
        &self,
        (snapshot, replayed): (&Snapshot, &Replayed),
        reader: &Subject,
        folder: &Path,
    ) -> Result<PathBuf, Error> {
        let refusal = |cause: &str| Error::Setup(format!("--emit-script {cause}"));
        let own = self.of(reader).filter(|values| values["source"].is_string());
        let own =
            own.ok_or_else(|| refusal("is for an engine whose adapter gives a `script` function, such as duckdb"))?;
        let witness = Reproduction::of(replayed, snapshot, reader)?;
        let [file] = &witness.input.files[..] else { return Err(refusal("takes a witness of one file")) };
        if file.content.len() > MAX_BYTES {
            return Err(refusal("takes a witness of at most 64 MiB"));
        }
        let bytes = file.content.slice(0, MAX_BYTES).map_err(Error::at(file.name.as_ref()))?;
        let pieces = if bytes.len() > MAX_SPELLED_BYTES { repeats::pieces(&bytes) } else { vec![(&bytes[..], 1)] };
        let piece = |(unit, times): (&[u8], usize)| {
            literal(unit) + &if times > 1 { format!(" * {times}") } else { String::new() }
        };
        let length = file.content.len().max(1);
        let size = match witness.plan {
            Plan::Size(size) => Some(reader.declaration().setting_for(size, length)),
            Plan::Unsplit => None,
            _ => return Err(refusal("needs a finding that a split size reaches")),
        };
        let options = witness.input.options.iter().chain(&witness.variant);
        let options = serde_json::Map::from_iter(options.map(|(key, value)| (key.clone(), value.as_str().into())));
        let values = context! {
            size,
            reader => own,
            whole => reader.declaration().setting_for(length, length),
            found => splitcheck_oracles::text::printable(&format!("On {}, {}", snapshot.subject, snapshot.summary)),
            name => serde_json::Value::from(file.name.as_str()).to_string(),
            data => Vec::from_iter(pieces.into_iter().map(piece)).join(" + "),
            options => serde_json::Value::from(options).to_string(),
            written => witness.written.filter(|_| size.is_none()).map(|_| written(&witness, reader)).transpose()?,
            unordered => !witness.rules.order,
        };
        let path = folder.join(format!("{}.py", replayed.finding.signature.to_string().replace('-', "_")));
        write_atomically(&path, render(TEMPLATE, values)?.as_bytes()).map(|()| path)
    }
}

fn literal(bytes: &[u8]) -> String {
    format!("b\"{}\"", bytes.escape_ascii())
}

/// The records as the script's `plain` makes them.
fn written(witness: &Reproduction, reader: &Subject) -> Result<String, Error> {
    let (mut records, declaration) = (Vec::new(), reader.declaration());
    let decode = if declaration.rows { splitcheck::Input::decode_fields } else { splitcheck::Input::decode };
    decode(&witness.input, &declaration.dialect.unwrap_or(splitcheck::Dialect::HADOOP), &mut records)?;
    let list = |items: Vec<String>| format!("[{}]", items.join(", "));
    let spelt = |record: &splitcheck_oracles::Record| match splitcheck_corpora::row::decode(&record.value) {
        Ok(fields) if declaration.rows => {
            list(fields.into_iter().map(|field| field.map_or("None".into(), literal)).collect())
        }
        _ => literal(&record.value),
    };
    Ok(list(records.iter().map(spelt).collect()))
}
