//! What a subject is given to read.

use crate::{Compression, Content, DecodeError, Dialect, Facts, Format, Visitor};
use splitcheck_oracles::{Key, LandmarkKind, Options, Plan, Record};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// A file name, which may start with folders, separated by `/`. Its suffix picks the compression, as in Hadoop.
    pub name: String,
    pub content: Content,
}

impl File {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), content: Content::Memory(bytes.into().into()) }
    }

    /// Whether Hadoop and Spark leave it out when they list a folder.
    pub fn is_hidden(&self) -> bool {
        self.name.split('/').any(|part| part.starts_with(['_', '.']))
    }
}

/// One or more files and the options to read them with.
///
/// Records and landmarks come from [`Input::decode`], so that generated, shrunk, replayed and
/// users' inputs are all judged alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    /// How the files are laid out.
    pub format: Format,
    /// Never empty.
    pub files: Vec<File>,
    /// Files that lie beside those and hold no records, such as an index. They are dropped if the content changes.
    pub side_files: Vec<File>,
    /// The reader options.
    pub options: Options,
    /// The records that the generator wrote, where it started from records. Tests hold the
    /// decoder to them; they are the only truth there is for [`Format::Unknown`].
    pub written: Option<Vec<Record>>,
    /// Plans that the default sweep must include.
    pub plans: Vec<Plan>,
    /// Whether a slow subject gets it.
    pub sampling: Sampling,
}

/// An input's part in the sample of its case that a slow subject gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sampling {
    /// It is as good as any other.
    #[default]
    Even,
    /// It is one of the few crossed inputs that between them keep every pair of features.
    Core,
    /// It is a crossed input beyond those.
    Further,
    /// It is there for its own plans alone, and too large to be worth any others.
    Aimed,
    /// The same, at a size that a slow subject can do without.
    AimedFurther,
}

impl Input {
    /// An input of one file.
    pub fn new(format: Format, name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::of_files(format, vec![File::new(name, bytes)])
    }

    /// An input of several files.
    pub fn of_files(format: Format, files: Vec<File>) -> Self {
        let (side_files, options, written, plans, sampling) = Default::default();
        Self { format, files, side_files, options, written, plans, sampling }
    }

    /// The same input with just its first file, which holds `content` instead. What described the old content is dropped.
    pub fn with_content(&self, content: Content) -> Self {
        Self { files: vec![File { name: self.files[0].name.clone(), content }], written: None, ..self.alone() }
    }

    /// The same input without its side files.
    pub fn alone(&self) -> Self {
        Self { side_files: Vec::new(), ..self.clone() }
    }

    /// Sets a reader option.
    pub fn with_option(mut self, key: &str, value: impl ToString) -> Self {
        self.options.insert(key.into(), value.to_string());
        self
    }

    /// States the records that were written.
    pub fn with_written(self, written: Vec<Record>) -> Self {
        Self { written: Some(written), ..self }
    }

    /// Adds plans that the default sweep must include.
    pub fn with_plans(mut self, plans: impl IntoIterator<Item = Plan>) -> Self {
        self.plans.extend(plans);
        self
    }

    /// Makes these its only plans.
    pub fn aimed_at(self, plans: impl IntoIterator<Item = Plan>) -> Self {
        Self { sampling: Sampling::Aimed, ..self.with_plans(plans) }
    }

    /// Whether it is there for its own plans alone.
    pub fn is_aimed(&self) -> bool {
        matches!(self.sampling, Sampling::Aimed | Sampling::AimedFurther)
    }

    /// Streams every record and landmark, file by file, as a reader of `dialect` should see them.
    pub fn decode(&self, dialect: &Dialect, visitor: &mut dyn Visitor) -> Result<Facts, DecodeError> {
        let mut all = Facts::default();
        for file in &self.files {
            let facts = self.format.decode(file, &self.options, dialect, visitor);
            let facts = facts.map_err(|cause| DecodeError { file: file.name.clone(), cause })?;
            let (features, decoded_bytes) =
                ([all.features, facts.features].concat(), all.decoded_bytes + facts.decoded_bytes);
            let layout = if self.files.len() == 1 { facts.layout } else { format!("{} files", self.files.len()) };
            all = Facts { layout, features, decoded_bytes, ..facts };
        }
        if self.format == Format::Unknown {
            self.written.iter().flatten().for_each(|record| visitor.record(Key::Bytes(&record.key), &record.value, 0));
        }
        Ok(all)
    }

    /// The kind of landmark that readers of this input find their place by.
    pub fn family(&self) -> LandmarkKind {
        self.format.compression_of(&self.files[0]).landmark().unwrap_or(self.format.profile().landmark)
    }

    /// Whether a record of `file` can be found without reading from the file's start.
    pub fn splittable(&self, file: &File) -> bool {
        (self.format.profile().is_splittable)(self.format.compression_of(file), &self.options)
    }

    /// Whether some file is compressed as a whole.
    pub fn is_compressed(&self) -> bool {
        self.files.iter().any(|file| self.format.compression(&file.name) != Compression::None)
    }

    /// Whether it is one file that is mostly holes.
    pub fn is_sparse(&self) -> bool {
        matches!(self.files[0].content, Content::Sparse { .. })
    }

    /// Whether its lines lie in the files as they are.
    pub fn is_plain_lines(&self) -> bool {
        self.format == Format::Lines && !self.is_compressed()
    }

    /// The size of all its files together.
    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.content.len()).sum()
    }
}
