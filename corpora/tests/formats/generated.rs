//! Each generator against its format's decoder.

use crate::{bytes_of, decoded, generated};
use memchr::memmem;
use splitcheck_corpora::{Case, Dialect, Format, Input, Visitor};
use splitcheck_oracles::{Key, Landmark, LandmarkKind};

struct Landmarks(Vec<Landmark>);

impl Visitor for Landmarks {
    fn record(&mut self, _: Key, _: &[u8], _: u64) {}

    fn landmark(&mut self, landmark: Landmark) {
        self.0.push(landmark);
    }
}

fn landmarks(input: &Input) -> Vec<Landmark> {
    let mut found = Landmarks(Vec::new());
    input.decode(&Dialect::HADOOP, &mut found).unwrap();
    found.0
}

fn syncs(input: &Input) -> Vec<Landmark> {
    landmarks(input).into_iter().filter(|landmark| landmark.kind == LandmarkKind::Sync).collect()
}

fn inputs(case: &str) -> Vec<Input> {
    case.parse::<Case>().unwrap().inputs()
}

#[test]
fn inputs_decode_to_what_was_written_with_landmarks_in_order() {
    for (case, input) in (0..8).flat_map(generated) {
        assert!(decoded(&input).ok() == input.written, "{case}: {:?}", decoded(&input).err());
        let landmarks = landmarks(&input);
        assert!(landmarks.is_sorted_by_key(|landmark| landmark.bytes.start), "{case}");
        assert!(landmarks.iter().all(|landmark| landmark.bytes.end <= input.bytes()), "{case}");
    }
}

#[test]
fn a_marker_occurs_only_in_the_header_and_in_syncs() {
    for (case, input) in (0..8).flat_map(generated) {
        let (bytes, syncs) = (bytes_of(&input), syncs(&input));
        let Some(first) = syncs.first() else { continue };
        let marker = &bytes[first.bytes.end as usize - 16..][..16];
        let in_header = usize::from(input.format == Format::SequenceFile);
        assert_eq!(memmem::find_iter(&bytes, marker).count(), syncs.len() + in_header, "{case}");
    }
}

#[test]
fn syncs_lie_across_the_edges_of_buffers() {
    for case in ["sequencefile/buffer-edges", "avro/buffer-edges"] {
        let syncs = syncs(&inputs(case)[0]);
        for edge in [1024, 4096, 8192, 65536] {
            assert!(syncs.iter().any(|sync| sync.bytes.start == edge - 10), "{case} at {edge}");
        }
    }
}

#[test]
fn files_with_real_intervals_have_several_syncs() {
    for seed in 0..8 {
        for corpus in ["sequencefile", "avro"] {
            assert!(inputs(&format!("{corpus}/real-intervals@{seed}")).iter().all(|input| syncs(input).len() >= 2));
        }
    }
}

#[test]
fn only_unusual_inputs_may_be_refused() {
    let mut refusable: Vec<_> = generated(0)
        .filter(|(_, input)| input.is_refusable().unwrap())
        .map(|(case, _)| format!("{}/{}", case.corpus.name, case.generator.name))
        .collect();
    refusable.dedup();
    insta::assert_snapshot!("refusable", refusable.join("\n"));
}

#[test]
fn a_dialect_may_leave_out_empty_files() {
    let mut records = Vec::new();
    let spark = Dialect { empty_files: false, ..Dialect::PLAIN };
    inputs("whole-file/empty-and-hidden")[0].decode(&spark, &mut records).unwrap();
    assert_eq!(records.iter().map(|record| &record.key[..]).collect::<Vec<_>>(), [b"b.bin", b"d.bin"]);
}
