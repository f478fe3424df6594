//! Read-only sets of files: the work tree, the index or a commit.
//!
//! This is the only module that knows git. Paths are relative to the top of
//! the [`Workspace`] and use `/`.

mod change;
mod draft;
mod file;
mod git;
pub mod path;
mod work_tree;
mod workspace;

pub use change::{Base, Change};
pub use draft::{Draft, Overlay};
pub use file::{File, MAX_FILE_BYTES, ReadError, fetch};
pub use work_tree::{WorkTree, files_below};
pub use workspace::{Workspace, current_dir, require_existing};

use crate::failure::Result;

pub trait Snapshot: Send + Sync {
    /// The data files at any depth below `folder`, sorted by path.
    fn files_under(&self, folder: &str) -> Result<Vec<File>>;

    /// The file of any kind at exactly `path`.
    fn file(&self, path: &str) -> Result<Option<File>>;
}

/// The commits that a tree or change starts from: none on an unborn branch, several in a merge.
pub type Committed = Vec<Box<dyn Snapshot>>;

/// Whether some family could know a file of this name. Snapshots list no others.
pub fn is_data_file(name: &[u8]) -> bool {
    [".json", ".dvc", ".yaml", ".yml"].iter().any(|suffix| name.ends_with(suffix.as_bytes()))
}
