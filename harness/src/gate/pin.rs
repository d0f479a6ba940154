//! Pins: what a passing subject returns for a case and which range owns what, byte for byte.

use super::{Gate, case_label, store};
use crate::error::Error;
use crate::judge::{Judge, describe, observe};
use crate::run::units::{Loaded, Unit, units};
use crate::run::{SweptRow, Target};
use crate::subject::{Cuts, Staged};
use crate::sweep::{Origin, is_sampled};
use rayon::prelude::*;
use splitcheck_oracles::text::{counted, slug};
use splitcheck_oracles::{Difference, DifferenceKind, Digest, Injection, Plan, Range, Results};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const TAG: &str = "pin-";
/// Of a case with more inputs, the rest share one digest.
const MAX_SPELLED_INPUTS: usize = 12;
/// Records of a larger input are pinned by digest alone.
const MAX_SPELLED_BYTES: u64 = 512;
const MAX_DIFF_LINES: usize = 24;

/// Whether the file is a pin, not the snapshot of a finding.
pub fn is_pin(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().contains(&format!("__{TAG}")))
}

/// Holds each case that has a pin to it. With `--pin`, pins the passing cases that have none.
pub(super) fn check(
    gate: &Gate,
    target: &Target,
    checked: &[SweptRow],
    results: &mut Results,
    pending: &mut BTreeSet<PathBuf>,
) -> Result<(), Error> {
    if !gate.pin && store::list(&gate.folder, &(store::prefix(target) + TAG), store::ACCEPTED)?.is_empty() {
        return Ok(());
    }
    let mut due = Vec::new();
    let mut cases = checked.chunk_by(|a, b| a.row.order >> 8 == b.row.order >> 8).peekable();
    for (order, unit) in (0..).zip(units(target)?.0) {
        let Some(rows) = cases.peek() else { break };
        if rows[0].row.order >> 8 & ((1 << 40) - 1) == order {
            let path =
                store::accepted_path(&gate.folder, target, &format!("{TAG}{}", slug(case_label(&rows[0].row.case))));
            let passes = rows.iter().all(|each| each.row.failures.is_empty())
                && rows.iter().any(|each| each.row.counts.inputs > 0);
            due.extend((path.exists() || (gate.pin && passes)).then(|| (unit, rows[0].row.case.clone(), path)));
            cases.next();
        }
    }
    let texts: Vec<_> = due
        .par_iter()
        .map(|(unit, _, _)| unit.load_and_check(&[target], |loaded| text_of(target, unit, loaded)))
        .collect::<Result<_, _>>()?;
    let mut pinned = 0;
    for ((_, case, path), text) in due.into_iter().zip(texts) {
        let pending_path = store::pending_path(&path);
        if !path.exists() {
            store::write(&path, &text)?;
            pinned += 1;
            continue;
        }
        let old = store::read_body(&path)?;
        if old.trim() == text.trim() {
            // There is usually none.
            let _ = std::fs::remove_file(&pending_path);
            continue;
        }
        store::write(&pending_path, &text)?;
        let diff = similar::TextDiff::from_lines(format!("{}\n", old.trim()), text)
            .unified_diff()
            .context_radius(2)
            .to_string();
        let mut details: Vec<_> = diff.lines().take(MAX_DIFF_LINES).map(String::from).collect();
        details.insert(0, format!("If the change is intended: {}", gate.accept_command()));
        let summary = format!("{} no longer returns what is pinned in {}", target.name(), path.display());
        results.differences.push(Difference {
            kind: DifferenceKind::Pin,
            case,
            summary,
            details,
            plans: 0,
            sides: Vec::new(),
        });
        pending.insert(pending_path);
    }
    results.notes.extend(
        (pinned > 0)
            .then(|| format!("Pinned {} of {} in {}.", counted(pinned, "case"), target.name(), gate.folder.display())),
    );
    Ok(())
}

fn text_of(target: &Target, unit: &Unit, loaded: &Loaded) -> Result<String, Error> {
    let mut text = format!("pin version 1 of {}\n", slug(case_label(&loaded.case)));
    for reader in target.readers.iter().filter(|reader| unit.is_for(reader, loaded.corpus)) {
        let mut rest = Vec::new();
        let mut inputs = Vec::new();
        for (index, input) in loaded.inputs.iter().enumerate() {
            inputs.extend(
                (is_sampled(reader.pace(), index, &loaded.inputs) && reader.takes(input)?).then_some((index, input)),
            );
        }
        for (spelled, (index, input)) in inputs.into_iter().enumerate() {
            let staged = Staged::new(input.clone());
            let lines =
                lines_of(&Judge::new(reader, &staged, target.request.overrides)?, loaded.origin == Origin::User)?;
            if spelled < MAX_SPELLED_INPUTS {
                text += &format!("\n{}", format!("input {} {}", index + 1, reader.reader_name).trim_end());
                text += &format!("\n{lines}");
            } else {
                rest.push(Digest::of_bytes(lines.as_bytes()));
            }
        }
        if !rest.is_empty() {
            text += &format!("\n{} {:016x}\n", counted(rest.len() as u64, "more input"), Digest::of_words(rest));
        }
    }
    Ok(text)
}

fn lines_of(judge: &Judge, is_users: bool) -> Result<String, Error> {
    if judge.input().is_sparse() {
        return Ok("  sparse\n".into());
    } else if judge.refusal()?.is_some() {
        return Ok("  refused\n".into());
    }
    let (unsplit, length) = (judge.expected.unsplit()?, judge.decoded().whole().end);
    let ending = unsplit.failure.as_ref().map_or(String::new(), |failure| format!(", then {}", failure.anomaly));
    let mut text = format!(
        "  {} {:016x}{ending}\n",
        counted(unsplit.digest.count, "record"),
        judge.expected.to_store(&unsplit.digest, judge.expected.rules_for(unsplit))?
    );
    if !judge.expected.is_portable()? {
        text += "    They depend on the file's path, so only their number is pinned.\n";
    } else if !is_users && judge.decoded().facts.decoded_bytes <= MAX_SPELLED_BYTES && judge.expected.rules.order {
        let witness = describe(judge, &observe(judge, &Plan::Unsplit, Injection::default())?, None)?;
        witness
            .reads
            .iter()
            .flat_map(|read| &read.records)
            .for_each(|stretch| text += &format!("    {}\n", stretch.text));
    }
    let most =
        if judge.subject().pace().budget().is_quick && judge.decoded().facts.decoded_bytes <= 4096 { 128 } else { 12 };
    let bounds =
        judge.decoded().landmarks.iter().step_by(judge.decoded().landmarks.len() / 3 + 1).flat_map(|landmark| {
            [landmark.bytes.start, landmark.bytes.start + 1, landmark.bytes.end, landmark.bytes.end + 1]
        });
    let cuts: BTreeSet<_> = if length <= most {
        (1..length).collect()
    } else {
        bounds.chain([length / 2]).filter(|cut| (1..length).contains(cut)).collect()
    };
    match judge.fair()?.cuts {
        Cuts::Never => text += "  unsplittable\n",
        Cuts::OwnSplits => {
            let sizes: Vec<_> = [1, 2, 3]
                .into_iter()
                .filter(|_| length <= 256)
                .chain([7, 3, 2].map(|parts| length.div_ceil(parts).max(1)))
                .collect();
            for (size, reading) in sizes.iter().zip(judge.runner.read_sizes(&sizes, Injection::default())?) {
                text += &format!(
                    "  size {size} gives {}, owning {:016x}\n",
                    counted(reading.splits as u64, "split"),
                    reading.ownership
                );
            }
        }
        Cuts::Anywhere => {
            let mut previous = None;
            for cut in cuts {
                let range = Range::new(judge.decoded().window(cut).start, cut);
                let owned = (range.start, judge.runner.read_range(range, &judge.runner.sink(None))?.digest.count);
                if previous.replace(owned) != Some(owned) {
                    text += &format!("  {range} owns {}\n", owned.1);
                }
            }
        }
    }
    Ok(text)
}
