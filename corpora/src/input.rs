//! What a subject is given to read.

use crate::{Compression, Content, Format};
use splitcheck_oracles::{Options, Plan, Record};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// A file name, perhaps after folders that `/` parts. Its suffix picks the compression, as in Hadoop.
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
    /// Files that lie beside those and hold no records, such as an index. They fit only this content.
    pub side_files: Vec<File>,
    /// The reader options.
    pub options: Options,
    /// The records that the generator wrote, where it started from records. Tests hold the
    /// decoder to them; they are the only truth there is for [`Format::Unknown`].
    pub written: Option<Vec<Record>>,
    /// Plans that the default sweep must include.
    pub plans: Vec<Plan>,
}

impl Input {
    /// An input of one file.
    pub fn new(format: Format, name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::of_files(format, vec![File::new(name, bytes)])
    }

    /// An input of several files.
    pub fn of_files(format: Format, files: Vec<File>) -> Self {
        Self { format, files, side_files: Vec::new(), options: Options::new(), written: None, plans: Vec::new() }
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
