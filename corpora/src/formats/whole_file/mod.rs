//! Files that are each one record: the name is the key, and the content the value.

mod cases;

use super::prelude::*;

pub(super) struct WholeFile;

impl FileFormat for WholeFile {
    fn profile(&self) -> &'static Profile {
        &Profile {
            corpora: &[cases::CORPUS],
            corpus: |_, _| "whole-file",
            options: &[],
            refusable: &[],
            landmark: LandmarkKind::Record,
            compression: |_| Compression::None,
            is_splittable: |_, _| false,
            is_loosely_encoded: |_| false,
            padding: Padding::Never,
            shrinking: Some(Shrinking {
                take_apart: |input, file, _| FileDraft::of_bytes(input, file, Range::new(0, file.content.len())),
                write: FileDraft::concatenated,
                simpler: |draft| vec![draft.in_one_stream()],
                fill,
            }),
        }
    }

    fn recognise(&self, _: &Sample) -> Option<Clue> {
        None
    }

    fn decode(&self, file: &File, _: &Options, dialect: &Dialect, to: &mut dyn Visitor) -> io::Result<Facts> {
        let length = file.content.len();
        if !file.is_hidden() && (length > 0 || dialect.empty_files) {
            let content = file.content.wire().bytes(length as i64)?;
            to.record(Key::Bytes(file.name.as_bytes()), &content, 0);
        }
        Ok(Facts { layout: "1 file".into(), decoded_bytes: length, ..Facts::default() })
    }

    fn features(&self, input: &Input, file: &File) -> io::Result<BTreeSet<Feature>> {
        features::of_records(self, input, file)
    }
}

/// The name is the key, so it is replaced too. A hidden file stays hidden.
fn fill(file: &mut FileDraft, _: &Options, index: usize) {
    file.blocks.iter_mut().for_each(|block| block.bytes.fill(FILLER));
    let hiding = file.name.get(..1).filter(|first| ["_", "."].contains(first));
    file.name = format!("{}file-{index}", hiding.unwrap_or_default());
}
