//! The index or a commit as a snapshot, and the differences between two of them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gix::ObjectId;
use gix::index::entry::{Mode, Stat, stat};

use super::Repository;
use super::folder::{Blob, Folder, Kind};
use crate::failure::{Context, Failure, Result};
use crate::snapshot::file::Content;
use crate::snapshot::{Draft, File, ReadError, Snapshot, is_data_file, path};

const MAX_LINK_HOPS: usize = 8;

#[derive(Clone)]
pub struct Tree {
    repository: Arc<Repository>,
    top: Top,
}

#[derive(Clone)]
enum Top {
    Empty,
    Stored(ObjectId),
    Index(Arc<gix::index::File>),
}

impl Tree {
    pub fn empty(repository: &Arc<Repository>) -> Self {
        Self { repository: Arc::clone(repository), top: Top::Empty }
    }

    pub fn of_commit(repository: &Arc<Repository>, commit: ObjectId) -> Result<Self> {
        let id = repository
            .with(|repository| Ok::<_, gix::Error>(repository.find_commit(commit)?.tree_id()?.detach()))
            .context(|| format!("cannot read commit {commit}"))?;
        Ok(Self { repository: Arc::clone(repository), top: Top::Stored(id) })
    }

    pub fn of_index(repository: &Arc<Repository>) -> Result<Self> {
        let location = &repository.index_path;
        if !location.exists() {
            // Taking a lost index for an empty one would pass by checking nothing.
            return match repository.head()? {
                None => Ok(Self::empty(repository)),
                Some(_) => Err(Failure::new(format!("git's index {} is missing", location.display()))
                    .help("check GIT_INDEX_FILE, or rebuild the index with `git reset`")),
            };
        }
        // Like git, skip the checksum: it costs as much as the rest of the load.
        let options = gix::index::decode::Options::default();
        let index = gix::index::File::at(location, repository.hash, true, options)
            .context(|| format!("cannot read git's index {}", location.display()))?;
        let index = Arc::new(index);
        repository.index.get_or_init(|| Arc::clone(&index));
        Ok(Self { repository: Arc::clone(repository), top: Top::Index(index) })
    }

    fn top(&self) -> Folder<'_> {
        match &self.top {
            Top::Empty => Folder::Empty,
            Top::Stored(id) => Folder::Stored(*id),
            Top::Index(index) => Folder::top_of(index),
        }
    }

    fn folder(&self, path: &str) -> Result<Folder<'_>> {
        let mut folder = self.top();
        for name in path.split('/').filter(|name| !name.is_empty()) {
            let folders = folder.children(&self.repository, "")?.folders;
            let mut named = folders.into_iter().filter(|(raw, _)| String::from_utf8_lossy(raw) == name);
            folder = named.next().map_or(Folder::Empty, |(_, folder)| folder);
        }
        Ok(folder)
    }

    fn blob(&self, path: &str) -> Result<Option<Blob>> {
        let (folder, name) = path::split(path);
        Ok(self.folder(folder)?.children(&self.repository, name)?.blobs.remove(name.as_bytes()))
    }

    fn file_of(&self, path: String, mut blob: Blob) -> Result<File> {
        let mut reached = path.clone();
        for _ in 0..MAX_LINK_HOPS {
            let content = match blob.kind {
                Kind::Plain | Kind::Executable => Content::Blob(Arc::clone(&self.repository), blob.id),
                Kind::Unmerged => Content::Unreadable(ReadError::Failed(
                    "it has merge conflicts; resolve them and `git add` it".to_owned(),
                )),
                Kind::Link => match self.link_target(&reached, blob)? {
                    Some(target) => {
                        (reached, blob) = target;
                        continue;
                    }
                    None => break,
                },
            };
            return Ok(File::new(path, content));
        }
        Ok(File::new(path, Content::Unreadable(ReadError::DanglingLink)))
    }

    fn link_target(&self, link: &str, blob: Blob) -> Result<Option<(String, Blob)>> {
        let text = File::new(link.to_owned(), Content::Blob(Arc::clone(&self.repository), blob.id));
        let target = path::resolve(path::parent(link), &String::from_utf8_lossy(&text.require()?));
        let Some(target) = target else { return Ok(None) };
        Ok(self.blob(&target)?.map(|blob| (target, blob)))
    }

    /// The files below `folder`, each with whether it is checked out. Folders
    /// that are only stored, as in a sparse index, are entered if `stored_too`.
    pub fn tracked_under(&self, folder: &str, stored_too: bool) -> Result<Vec<(File, bool)>> {
        let mut files = Vec::new();
        let mut pending = vec![(folder.to_owned(), self.folder(folder)?)];
        while let Some((folder_path, folder)) = pending.pop() {
            if !stored_too && matches!(folder, Folder::Stored(_)) {
                continue;
            }
            let children = folder.children(&self.repository, "")?;
            for (name, blob) in children.blobs {
                files.push((self.file_of(child_path(&folder_path, &name), blob)?, blob.checked_out));
            }
            let folders = children.folders.into_iter();
            pending.extend(folders.map(|(name, folder)| (child_path(&folder_path, &name), folder)));
        }
        files.sort_unstable_by(|a, b| a.0.path().cmp(b.0.path()));
        Ok(files)
    }

    /// What turns this tree back into `before`.
    ///
    /// Compares folder by folder, and enters none whose id is the same on both sides.
    pub fn differences_from(&self, before: &Self) -> Result<Draft> {
        let mut differences = Draft::new();
        let mut pending = vec![(String::new(), before.top(), self.top())];
        while let Some((folder_path, old, new)) = pending.pop() {
            if old.id().is_some() && old.id() == new.id() {
                continue;
            }
            let (old, new) = (old.children(&self.repository, "")?, new.children(&self.repository, "")?);
            for name in old.blobs.keys().chain(new.blobs.keys()).collect::<BTreeSet<_>>() {
                let (old, new) = (old.blobs.get(name), new.blobs.get(name));
                if old.map(|blob| (blob.id, blob.kind)) != new.map(|blob| (blob.id, blob.kind)) {
                    let path = child_path(&folder_path, name);
                    let file = old.map(|blob| before.file_of(path.clone(), *blob)).transpose()?;
                    differences.insert(path, file);
                }
            }
            for name in old.folders.keys().chain(new.folders.keys()).collect::<BTreeSet<_>>() {
                let [old, new] = [&old, &new].map(|side| *side.folders.get(name).unwrap_or(&Folder::Empty));
                pending.push((child_path(&folder_path, name), old, new));
            }
        }
        Ok(differences)
    }

    /// Whether the index's record of size and times proves that `file` is as staged.
    pub fn vouches_for(&self, file: &File) -> bool {
        let (Top::Index(index), Content::Disk(location)) = (&self.top, file.content()) else {
            return matches!(file.content(), Content::Blob(..));
        };
        checked_out_blob(index, file.path(), location).is_some()
    }

    /// Each data file of the index that is a link, with the path that it leads to.
    pub fn links(&self) -> Vec<(String, String)> {
        let Top::Index(index) = &self.top else { return Vec::new() };
        let links =
            index.entries().iter().filter(|entry| entry.mode == Mode::SYMLINK && is_data_file(entry.path(index)));
        let with_target = |entry: &gix::index::Entry| {
            let (link, text) = (entry.path(index).to_string(), self.repository.read_blob(entry.id).ok()?);
            let target = path::resolve(path::parent(&link), &String::from_utf8_lossy(&text))?;
            Some((link, target))
        };
        links.filter_map(with_target).collect()
    }

    pub fn submodules(&self, top: &Path) -> Vec<PathBuf> {
        let Top::Index(index) = &self.top else { return Vec::new() };
        let links = index.entries().iter().filter(|entry| entry.mode == Mode::COMMIT);
        links.map(|entry| top.join(entry.path(index).to_string())).collect()
    }
}

/// The blob that `location` holds, if the index's record of size and times proves it.
pub(super) fn checked_out_blob(index: &gix::index::File, path: &str, location: &Path) -> Option<ObjectId> {
    let entry = index.entry_by_path(path.into())?;
    let options = stat::Options { use_nsec: true, ..stat::Options::default() };
    let stat = Stat::from_fs(&gix::index::fs::Metadata::from_path_no_follow(location).ok()?).ok()?;
    let is_proven = entry.mode != Mode::SYMLINK
        && entry.stat.matches(&stat, options)
        && !entry.stat.is_racy(index.timestamp(), options);
    is_proven.then_some(entry.id)
}

fn child_path(folder: &str, name: &[u8]) -> String {
    path::join(folder, &String::from_utf8_lossy(name))
}

impl Snapshot for Tree {
    fn files_under(&self, folder: &str) -> Result<Vec<File>> {
        Ok(self.tracked_under(folder, true)?.into_iter().map(|(file, _)| file).collect())
    }

    fn file(&self, path: &str) -> Result<Option<File>> {
        self.blob(path)?.map(|blob| self.file_of(path.to_owned(), blob)).transpose()
    }
}
