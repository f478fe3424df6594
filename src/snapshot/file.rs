//! A cheap handle on one version of one file. Nothing is read until it is asked for.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gix::ObjectId;

use super::git::Repository;
use crate::failure::{Failure, Result};

pub const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(Clone)]
pub struct File(Arc<Handle>);

struct Handle {
    path: String,
    content: Content,
}

pub(super) enum Content {
    Disk(PathBuf),
    Blob(Arc<Repository>, ObjectId),
    Memory(Vec<u8>),
    /// Listed, but with no content to give.
    Unreadable(ReadError),
}

#[derive(Clone, Debug)]
pub enum ReadError {
    DanglingLink,
    TooLarge(u64),
    /// A partial clone has not fetched this blob.
    NotFetched,
    Failed(String),
}

impl File {
    pub(super) fn new(path: String, content: Content) -> Self {
        Self(Arc::new(Handle { path, content }))
    }

    /// A file that the user named, wherever it is.
    pub fn on_disk(location: &Path) -> Self {
        let location = std::path::absolute(location).unwrap_or_else(|_| location.to_owned());
        Self::new(super::path::from_native(&location), Content::Disk(location))
    }

    /// A link that leads nowhere is there, and fails when it is read.
    pub fn if_there(location: &Path) -> Option<Self> {
        location.symlink_metadata().is_ok().then(|| Self::on_disk(location))
    }

    pub fn in_memory(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(path.into(), Content::Memory(bytes.into()))
    }

    pub fn path(&self) -> &str {
        &self.0.path
    }

    pub fn name(&self) -> &str {
        super::path::name(self.path())
    }

    pub(super) fn content(&self) -> &Content {
        &self.0.content
    }

    pub fn is_on_disk(&self) -> bool {
        matches!(self.content(), Content::Disk(_))
    }

    /// Whether this holds what git stores as `stored`, converted line ends aside.
    pub fn holds_blob_of(&self, stored: &Self) -> bool {
        let Content::Blob(repository, id) = stored.content() else { return false };
        match self.content() {
            Content::Blob(_, own) => own == id,
            _ => self.read().is_ok_and(|bytes| repository.is_checkout_of(&bytes, *id)),
        }
    }

    /// Equal for clones of one handle, and for no other live handle.
    pub fn handle(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub fn read(&self) -> std::result::Result<Vec<u8>, ReadError> {
        match self.content() {
            Content::Disk(location) => read_from_disk(location),
            Content::Blob(repository, id) => repository.read_blob(*id),
            Content::Memory(bytes) => Ok(bytes.clone()),
            Content::Unreadable(error) => Err(error.clone()),
        }
    }

    /// Like [`Self::read`], but line ends may differ: an untouched checkout is far quicker to read than its blob.
    pub fn read_to_search(&self) -> std::result::Result<Vec<u8>, ReadError> {
        let checkout = match self.content() {
            Content::Blob(repository, id) => repository.checkout_of(self.path(), *id),
            _ => None,
        };
        checkout.and_then(|location| read_from_disk(&location).ok()).map_or_else(|| self.read(), Ok)
    }

    /// Reads a file that the job cannot do without.
    pub fn require(&self) -> Result<Vec<u8>> {
        fetch([self])?;
        self.read().map_err(|error| error.failure(self))
    }
}

impl std::fmt::Debug for File {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.path())
    }
}

impl ReadError {
    pub fn failure(&self, file: &File) -> Failure {
        let reason = match self {
            Self::TooLarge(_) => "it is larger than the limit of 256 MiB",
            Self::DanglingLink => "it is a link that leads to no file of this tree",
            Self::NotFetched => "this partial clone does not have it",
            Self::Failed(reason) => reason,
        };
        Failure::new(format!("cannot read {}: {reason}", file.path()))
    }
}

fn read_from_disk(location: &Path) -> std::result::Result<Vec<u8>, ReadError> {
    let failed = |error: std::io::Error| {
        if location.is_symlink() && !location.exists() {
            ReadError::DanglingLink
        } else {
            ReadError::Failed(error.to_string())
        }
    };
    let file = std::fs::File::open(location).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    if size > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge(size));
    }
    // A pipe reports no size, so the read has its own bound. A known size spares the call that finds the end.
    let bound = if size == 0 { MAX_FILE_BYTES + 1 } else { size };
    let mut bytes = Vec::with_capacity(usize::try_from(size).unwrap_or_default());
    file.take(bound).read_to_end(&mut bytes).map_err(failed)?;
    match bytes.len() as u64 {
        size if size > MAX_FILE_BYTES => Err(ReadError::TooLarge(size)),
        _ => Ok(bytes),
    }
}

/// Makes `files` readable in a partial clone, with one request for all that it lacks.
pub fn fetch<'a>(files: impl IntoIterator<Item = &'a File>) -> Result<()> {
    let mut owner = None;
    let mut ids = Vec::new();
    for file in files {
        if let Content::Blob(repository, id) = file.content() {
            owner = Some(repository);
            ids.push(*id);
        }
    }
    owner.map_or(Ok(()), |repository| repository.fetch_absent(ids))
}
