//! An input as a subject meets it: in memory, or on disk for those that need paths.

use super::block_cache::BlockCache;
use crate::error::Error;
use crate::leftovers::{self, Listed};
use crate::subject::Source;
use splitcheck_corpora::formats::parquet::ParquetFile;
use splitcheck_corpora::{Content, Feature, File, Input};
use splitcheck_oracles::{Failure, Injection, Options};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use tempfile::TempDir;

/// An input, and a temporary folder that holds its files from the time someone asks for a path.
pub struct Staged {
    input: Input,
    id: u64,
    folder: Arc<OnceLock<io::Result<Listed<TempDir>>>>,
    pub(crate) blocks: BlockCache,
    /// The most bytes that an in-process reader has asked for in its first read of a file.
    pub(crate) first_request: AtomicU64,
    needs_context: OnceLock<bool>,
    parquet: OnceLock<Arc<ParquetFile>>,
    process: Option<FreshProcess>,
}

/// Stands for a process of the subject's that reads no input but those staged for it. Two are the same if they
/// point to one place, and the process can end when the last is dropped.
pub type FreshProcess = Arc<()>;

impl Staged {
    /// One of its files as Parquet. Reading the footer is most of the cost of a range, so that of a lone file is kept.
    pub(crate) fn parquet(&self, file: &File) -> io::Result<Arc<ParquetFile>> {
        let opened = self.parquet.get().cloned().map_or_else(|| ParquetFile::open(&file.content).map(Arc::new), Ok)?;
        if self.input().files.len() == 1 {
            self.parquet.get_or_init(|| Arc::clone(&opened));
        }
        Ok(opened)
    }

    /// Writes nothing yet.
    pub fn new(input: Input) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            input,
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            folder: Arc::default(),
            blocks: BlockCache::default(),
            first_request: AtomicU64::new(0),
            needs_context: OnceLock::new(),
            parquet: OnceLock::new(),
            process: None,
        }
    }

    /// The same files at the same paths, with more options.
    pub(crate) fn with_options(&self, options: &Options) -> Self {
        let mut input = self.input.clone();
        input.options.extend(options.clone());
        Self { folder: Arc::clone(&self.folder), process: self.process.clone(), ..Self::new(input) }
    }

    /// The same files at the same paths, to be read in `process`, or else in any.
    pub fn in_process(&self, process: Option<FreshProcess>) -> Self {
        Self { process, ..self.with_options(&Options::new()) }
    }

    /// The process that it must be read in, if the subject has processes and not any will do.
    pub fn process(&self) -> Option<&FreshProcess> {
        self.process.as_ref()
    }

    /// An input for a process of its own.
    pub(crate) fn fresh(input: Input) -> Self {
        Self { process: Some(FreshProcess::default()), ..Self::new(input) }
    }

    /// Whether it has one of [`Feature::NEED_CONTEXT`]. That takes a pass over it, so the answer is kept.
    pub(crate) fn needs_context(&self) -> Result<bool, Error> {
        if let Some(known) = self.needs_context.get() {
            return Ok(*known);
        }
        let found = self.input.has_any(&Feature::NEED_CONTEXT)?;
        Ok(*self.needs_context.get_or_init(|| found))
    }

    /// Whether anyone has asked for a path.
    pub(crate) fn is_on_disk(&self) -> bool {
        self.folder.get().is_some()
    }

    /// A subject's failure with each of the files under its bare name, so that it is the same in every run.
    pub(crate) fn without_folder(&self, failure: &Failure) -> Failure {
        let mut failure = failure.clone();
        if let Some(Ok(folder)) = self.folder.get() {
            failure.message = failure.message.replace(&*folder.path().join("").to_string_lossy(), "");
        }
        failure
    }

    /// The input.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// Unique in this process, so that a child can keep an input open from batch to batch.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// A folder with the input's files and side files, and nothing else. A user's file is never read in its own
    /// place, so that no engine can leave a checksum beside it.
    pub fn folder(&self) -> Result<&Path, Error> {
        match self.folder.get_or_init(|| self.write_files()) {
            Ok(folder) => Ok(folder.path()),
            Err(cause) => {
                Err(Error::Setup(format!("cannot write an input under {}: {cause}", std::env::temp_dir().display())))
            }
        }
    }

    /// The path of the file with this index.
    pub fn path(&self, file: usize) -> Result<PathBuf, Error> {
        Ok(self.folder()?.join(&self.input.files[file].name))
    }

    fn write_files(&self) -> io::Result<Listed<TempDir>> {
        let folder = leftovers::temporary_folder()?;
        let place = |file: &File| {
            let path = folder.path().join(&file.name);
            std::fs::create_dir_all(path.parent().unwrap_or(folder.path())).map(|()| path)
        };
        for file in &self.input.files {
            match &file.content {
                #[cfg(unix)]
                Content::Disk { path: original, .. } => std::os::unix::fs::symlink(original, place(file)?)?,
                content => content.save(&place(file)?)?,
            }
        }
        // Side files are copied, since a reader may rebuild an index. One that is gone or locked was not to be had
        // in the user's folder either.
        let is_readable =
            |file: &&File| !matches!(&file.content, Content::Disk { path, .. } if std::fs::File::open(path).is_err());
        for file in self.input.side_files.iter().filter(is_readable) {
            let path = place(file)?;
            if !path.exists() {
                file.content.save(&path)?;
            }
        }
        Ok(folder)
    }
}

/// What a batch of reads, or a request for splits, is about.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// The input.
    pub staged: &'a Staged,
    /// The short reads and buffer size to read it with.
    pub injection: Injection,
}

impl<'a> Job<'a> {
    /// The input.
    pub fn input(&self) -> &'a Input {
        &self.staged.input
    }

    /// Whether the bytes that a read takes are to be counted, to see whether it seeks.
    pub fn is_metered(&self) -> bool {
        self.input().is_sparse() && self.input().bytes() < 2 * crate::budgets::SEEK_PROBE_HOLE
    }

    /// Opens the file with this index.
    #[inline]
    pub fn open(&self, file: usize) -> Source<'a> {
        Source::new(*self, file)
    }
}
