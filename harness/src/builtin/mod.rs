//! The subjects that need no engine: the reference and the known bugs.

mod avro;
mod blocks;
mod cut_bugs;
mod fixed;
mod grouping;
mod known_bugs;
mod late_handover;
mod lines;
mod members;
mod model;
mod model_feed;
mod parquet;
mod row_bugs;
mod rows;
mod sequencefile;
mod streams;
mod sync_bugs;
mod sync_search;
mod unsplittable;
mod xml;
mod xml_bugs;

pub use grouping::{CombineSplitter, NLineSplitter};
pub use known_bugs::{KNOWN_BUGS, KnownBug};

use crate::error::ReadError;
use crate::subject::{Declaration, Reader, Scope, Sink, Source, StockSplitter, Subject};
use splitcheck_corpora::{CORPORA, Dialect, Feature, Format};
use splitcheck_oracles::Range;

/// A split reader for every format, which follows Hadoop's ownership rules and is right where
/// Hadoop is wrong. It finds its place by seeking and scanning, as any reader must.
#[derive(Clone, Copy, Debug)]
pub struct Reference;

impl Reader for Reference {
    fn read(&self, file: &mut Source, range: Range, sink: &mut Sink) -> Result<(), ReadError> {
        let input = file.job().0.input();
        match input.format {
            Format::Lines => lines::read(file, range, None, sink).map(drop),
            Format::SequenceFile => Ok(sequencefile::read(file, range, sink)?),
            Format::Avro => Ok(avro::read(file, range, sink)?),
            Format::Fixed if input.splittable(file.file()) => Ok(fixed::read(file, range, sink)?),
            Format::Csv | Format::Jsonl if input.splittable(file.file()) => Ok(rows::read(file, range, sink)?),
            Format::Xml if input.splittable(file.file()) => xml::read(file, range, sink),
            Format::Parquet => parquet::read(file, range, sink),
            Format::Unknown => Err("the file's format is unknown".into()),
            Format::Fixed | Format::Csv | Format::Jsonl | Format::TypedBytes | Format::WholeFile | Format::Xml => {
                Ok(unsplittable::read(file, range, sink)?)
            }
        }
    }

    fn read_and_hand_over(
        &self,
        file: &mut Source,
        range: Range,
        after: u64,
        at: u64,
        sink: &mut Sink,
    ) -> Result<Option<Range>, ReadError> {
        if file.job().0.input().format == Format::Lines {
            return lines::read(file, range, Some((after, at)), sink);
        }
        self.read(file, range, sink).map(|()| None)
    }
}

/// What a built-in subject is unless it says otherwise.
fn built_in(reader: impl Reader + 'static, corpora: &[&str]) -> Subject {
    let (scope, dialect) = (Some(Scope::OwnFormats), Some(Dialect::HADOOP));
    let declaration =
        Declaration { scope, dialect, handles: vec![Feature::Footer], ..Declaration::of_corpora(corpora) };
    Subject::new("", reader).with_splitter(StockSplitter::Mapreduce).with_declaration(declaration)
}

/// The subject that `spec` names, if it is built in.
pub fn open(spec: &str) -> Option<Subject> {
    if spec == "reference" {
        let corpora: Vec<_> = CORPORA.iter().map(|corpus| corpus.name).collect();
        let mut subject = Subject { name: spec.into(), ..built_in(Reference, &corpora).with_handover() };
        subject.declaration.handles = Feature::NEED_CONTEXT.into();
        return Some(subject);
    }
    let id = spec.strip_prefix("known-bug:")?;
    let bug = KNOWN_BUGS.iter().find(|bug| bug.id.eq_ignore_ascii_case(id))?;
    Some(Subject { name: format!("known-bug:{}", bug.id), ..(bug.subject)() })
}
