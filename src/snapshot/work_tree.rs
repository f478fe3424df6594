//! The files on disk, less those that git ignores.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ignore::{DirEntry, WalkBuilder, WalkState};
use rayon::prelude::*;

use super::file::Content;
use super::git::Tree;
use super::{File, Snapshot, Workspace, is_data_file, path, require_existing};
use crate::failure::{Failure, Result};

pub struct WorkTree {
    top: PathBuf,
    /// Ignore rules do not apply to the files that this tracks.
    index: Option<Tree>,
    /// Whether to see what a commit would: sparse files too, and no submodules.
    as_git_sees_it: bool,
    seen: Mutex<Seen>,
}

/// What earlier walks found, so that no folder is walked twice.
#[derive(Default)]
struct Seen {
    folders: Vec<String>,
    files: BTreeMap<String, File>,
}

impl WorkTree {
    /// The work tree, in which `named` paths count even if they are ignored.
    pub fn new(workspace: &Workspace, named: &[String]) -> Result<Self> {
        let tree = Self {
            top: workspace.top().to_owned(),
            index: workspace.repository().and_then(Tree::of_index).ok(),
            as_git_sees_it: false,
            seen: Mutex::default(),
        };
        for path in named {
            let location = tree.top.join(path);
            if location.is_dir() {
                tree.files_under(path)?;
            } else if is_data_file(path.as_bytes()) {
                tree.seen().add(File::new(path.clone(), Content::Disk(location)));
            }
        }
        Ok(tree)
    }

    /// The work tree as the next commit would hold it, were everything added.
    pub(super) fn over(workspace: &Workspace, index: Tree) -> Self {
        let top = workspace.top().to_owned();
        Self { top, index: Some(index), as_git_sees_it: true, seen: Mutex::default() }
    }

    fn seen(&self) -> std::sync::MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn scan(&self, folder: &str) -> Result<()> {
        let found = self.walk(folder)?;
        let mut seen = self.seen();
        for file in found {
            seen.add(file);
        }
        if let Some(index) = &self.index {
            for (tracked, checked_out) in index.tracked_under(folder, self.as_git_sees_it)? {
                if seen.files.contains_key(tracked.path()) {
                    continue;
                }
                let location = self.top.join(tracked.path());
                if location.is_file() {
                    seen.add(File::new(tracked.path().to_owned(), Content::Disk(location)));
                } else if self.as_git_sees_it && !checked_out {
                    seen.add(tracked);
                }
            }
        }
        seen.folders.push(folder.to_owned());
        Ok(())
    }

    fn walk(&self, folder: &str) -> Result<Vec<File>> {
        let start = self.top.join(folder);
        if !start.is_dir() {
            return Ok(Vec::new());
        }
        let submodules = match &self.index {
            Some(index) if self.as_git_sees_it => index.submodules(&self.top),
            _ => Vec::new(),
        };
        let mut walk = WalkBuilder::new(start);
        walk.hidden(false).ignore(false).current_dir(&self.top);
        data_files(walk, &self.top, submodules)
    }
}

/// The data files below a folder that the user named, ignored or not, with the folder's own path.
///
/// All paths are absolute, and the files are sorted by them.
pub fn files_below(named: &Path) -> Result<(String, Vec<File>)> {
    require_existing(named, named)?;
    let folder = File::on_disk(named);
    let mut walk = WalkBuilder::new(folder.path());
    walk.standard_filters(false);
    let mut files = data_files(walk, Path::new(""), Vec::new())?;
    files.par_sort_unstable_by(|a, b| a.path().cmp(b.path()));
    Ok((folder.path().to_owned(), files))
}

fn data_files(mut walk: WalkBuilder, top: &Path, skipped: Vec<PathBuf>) -> Result<Vec<File>> {
    walk.threads(rayon::current_num_threads()).filter_entry(move |entry| {
        if entry.file_type().is_some_and(|kind| kind.is_dir()) {
            entry.file_name() != ".git" && !skipped.iter().any(|folder| folder == entry.path())
        } else {
            is_data_file(entry.file_name().as_encoded_bytes())
        }
    });
    let found = Mutex::new(Vec::new());
    walk.build_parallel().run(|| {
        Box::new(|entry| {
            if let Some(result) = file_of(top, entry) {
                found.lock().unwrap_or_else(PoisonError::into_inner).push(result);
            }
            WalkState::Continue
        })
    });
    found.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().collect()
}

fn file_of(top: &Path, entry: std::result::Result<DirEntry, ignore::Error>) -> Option<Result<File>> {
    let entry = match entry {
        Ok(entry) => entry,
        // Git too passes over a malformed ignore pattern.
        Err(error) if !error.is_io() => return None,
        Err(error) => return Some(Err(Failure::new(format!("cannot list {error}")))),
    };
    let kind = entry.file_type()?;
    // A dangling link stays in, to be reported as unreadable.
    let is_file =
        kind.is_file() || kind.is_symlink() && entry.path().metadata().map_or(true, |target| target.is_file());
    let path = path::from_native(entry.path().strip_prefix(top).ok()?);
    is_file.then(|| Ok(File::new(path, Content::Disk(entry.into_path()))))
}

impl Seen {
    fn add(&mut self, file: File) {
        self.files.entry(file.path().to_owned()).or_insert(file);
    }

    fn covers(&self, path: &str) -> bool {
        self.folders.iter().any(|folder| path::below(path, folder).is_some())
    }
}

impl Snapshot for WorkTree {
    fn files_under(&self, folder: &str) -> Result<Vec<File>> {
        if !self.seen().covers(folder) {
            self.scan(folder)?;
        }
        let prefix = path::join(folder, "");
        let seen = self.seen();
        let files = seen.files.range(prefix.clone()..).map(|(_, file)| file);
        Ok(files.take_while(|file| file.path().starts_with(&prefix)).cloned().collect())
    }

    fn file(&self, path: &str) -> Result<Option<File>> {
        let seen = self.seen();
        if let Some(file) = seen.files.get(path) {
            return Ok(Some(file.clone()));
        }
        let location = self.top.join(path);
        let found = !(seen.covers(path) && is_data_file(path.as_bytes())) && location.is_file();
        Ok(found.then(|| File::new(path.to_owned(), Content::Disk(location))))
    }
}
