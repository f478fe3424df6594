//! Read-only sets of files: the work tree, the index or a commit.
//!
//! This is the only module that knows git. Paths are relative to the top of
//! the [`Workspace`] and use `/`.

mod change;
mod draft;
mod file;
mod git;
pub mod path;
mod walk;
mod work_tree;
mod workspace;

pub use change::{Base, Change};
pub use draft::{Draft, Overlay};
pub use file::{File, MAX_FILE_BYTES, ReadError, fetch};
pub use walk::files_below;
pub use work_tree::WorkTree;
pub use workspace::{Workspace, current_dir, require_existing};

use crate::failure::Result;

pub trait Snapshot: Send + Sync {
    /// The data files at any depth below `folder`, sorted by path.
    fn files_under(&self, folder: &str) -> Result<Vec<File>>;

    /// The file of any kind at exactly `path`.
    fn file(&self, path: &str) -> Result<Option<File>>;

    /// Makes later listings include what the links to folders below `folder` lead to. Git never does.
    fn follow_links_under(&self, _folder: &str) -> Result<()> {
        Ok(())
    }

    /// The folders met so far that are no ordinary part of the tree.
    fn edges(&self) -> Vec<(String, Edge)> {
        Vec::new()
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edge {
    /// It has a history of its own.
    Repository,
    Link,
    /// With the reason.
    Unlistable(String),
}

/// The commits that a tree or change starts from: none on an unborn branch, several in a merge.
pub type Committed = Vec<Box<dyn Snapshot>>;

/// Whether some family could know a file of this name. Snapshots list no others.
pub fn is_data_file(name: &[u8]) -> bool {
    [".json", ".dvc", ".yaml", ".yml"].iter().any(|suffix| name.ends_with(suffix.as_bytes()))
}
