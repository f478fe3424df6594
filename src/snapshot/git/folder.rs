//! One folder of a commit or of the index, so that the same code walks both.

use std::collections::BTreeMap;

use gix::ObjectId;
use gix::index::entry::{Flags, Mode};
use gix::index::{Entry, State, extension};
use gix::objs::tree::EntryKind;

use super::Repository;
use crate::failure::{Context, Result};
use crate::snapshot::is_data_file;

#[derive(Clone, Copy)]
pub enum Folder<'a> {
    Empty,
    Stored(ObjectId),
    Indexed {
        index: &'a State,
        entries: &'a [Entry],
        /// Length of the folder's path, with its final slash.
        prefix: usize,
        cached: Option<&'a extension::Tree>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Plain,
    Executable,
    Link,
    Unmerged,
}

#[derive(Clone, Copy)]
pub struct Blob {
    pub id: ObjectId,
    pub kind: Kind,
    /// False outside the cone of a sparse checkout.
    pub checked_out: bool,
}

/// What a folder holds directly, by name. Submodules are left out.
#[derive(Default)]
pub struct Children<'a> {
    pub folders: BTreeMap<Vec<u8>, Folder<'a>>,
    pub blobs: BTreeMap<Vec<u8>, Blob>,
}

impl<'a> Folder<'a> {
    pub fn top_of(index: &'a State) -> Self {
        Self::Indexed { index, entries: index.entries(), prefix: 0, cached: index.tree() }
    }

    /// The id of the folder's tree, if it is known without hashing anything.
    pub fn id(self) -> Option<ObjectId> {
        match self {
            Self::Empty => None,
            Self::Stored(id) => Some(id),
            Self::Indexed { cached, .. } => cached.and_then(|tree| tree.num_entries.map(|_| tree.id)),
        }
    }

    /// With the data files, and the file `also` of any kind.
    pub fn children(self, repository: &Repository, also: &str) -> Result<Children<'a>> {
        let is_wanted = |name: &[u8]| is_data_file(name) || name == also.as_bytes();
        match self {
            Self::Empty => Ok(Children::default()),
            Self::Stored(id) => {
                repository.fetch_absent(vec![id])?;
                let children = repository.with(|repository| stored_children(repository, id, is_wanted));
                children.context(|| format!("cannot read git's tree {id}"))
            }
            Self::Indexed { index, entries, prefix, cached } => {
                Ok(indexed_children(index, entries, prefix, cached, is_wanted))
            }
        }
    }
}

fn stored_children(
    repository: &gix::Repository,
    id: ObjectId,
    is_wanted: impl Fn(&[u8]) -> bool,
) -> gix::Result<Children<'static>> {
    let mut children = Children::default();
    for entry in repository.find_tree(id)?.decode()?.entries {
        let id = entry.oid.to_owned();
        let kind = match entry.mode.kind() {
            EntryKind::Tree => {
                children.folders.insert(entry.filename.to_vec(), Folder::Stored(id));
                continue;
            }
            EntryKind::Commit => continue,
            EntryKind::Blob => Kind::Plain,
            EntryKind::BlobExecutable => Kind::Executable,
            EntryKind::Link => Kind::Link,
        };
        if is_wanted(entry.filename) {
            children.blobs.insert(entry.filename.to_vec(), Blob { id, kind, checked_out: false });
        }
    }
    Ok(children)
}

fn indexed_children<'a>(
    index: &'a State,
    mut entries: &'a [Entry],
    prefix: usize,
    cached: Option<&'a extension::Tree>,
    is_wanted: impl Fn(&[u8]) -> bool,
) -> Children<'a> {
    let mut children = Children::default();
    while let Some(entry) = entries.first() {
        let path: &[u8] = entry.path(index);
        let rest = path.get(prefix..).unwrap_or_default();
        let Some(slash) = memchr::memchr(b'/', rest) else {
            if let Some(blob) = is_wanted(rest).then(|| blob_of(entry)).flatten() {
                children.blobs.insert(rest.to_vec(), blob);
            }
            entries = &entries[1..];
            continue;
        };
        let (name, folder_path) = (&rest[..slash], &path[..=prefix + slash]);
        let size = entries.partition_point(|entry| entry.path(index).starts_with(folder_path));
        let (inside, after) = entries.split_at(size.max(1));
        let folder = if entry.mode == Mode::DIR && path == folder_path {
            Folder::Stored(entry.id)
        } else {
            let cached = cached.and_then(|tree| {
                let found = tree.children.binary_search_by(|child| child.name.as_slice().cmp(name));
                tree.children.get(found.ok()?)
            });
            Folder::Indexed { index, entries: inside, prefix: folder_path.len(), cached }
        };
        children.folders.insert(name.to_vec(), folder);
        entries = after;
    }
    children
}

fn blob_of(entry: &Entry) -> Option<Blob> {
    let kind = match entry.mode {
        // `git add -N` stages nothing.
        _ if entry.flags.contains(Flags::INTENT_TO_ADD) => return None,
        _ if entry.stage_raw() != 0 => Kind::Unmerged,
        Mode::FILE => Kind::Plain,
        Mode::FILE_EXECUTABLE => Kind::Executable,
        Mode::SYMLINK => Kind::Link,
        _ => return None,
    };
    Some(Blob { id: entry.id, kind, checked_out: !entry.flags.contains(Flags::SKIP_WORKTREE) })
}
