//! The files on disk, less those that git ignores.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, PoisonError};

use ignore::WalkBuilder;

use super::file::Content;
use super::git::Tree;
use super::walk::Listing;
use super::{Edge, File, Snapshot, Workspace, is_data_file, path};
use crate::failure::Result;

pub struct WorkTree {
    top: PathBuf,
    /// Ignore rules do not apply to the files that this tracks.
    index: LazyLock<Option<Tree>, Box<dyn FnOnce() -> Option<Tree> + Send>>,
    /// Whether to see what a commit would: sparse files too, and no submodules.
    as_git_sees_it: bool,
    seen: Mutex<Seen>,
}

/// What earlier walks found, so that no folder is walked twice.
#[derive(Default)]
struct Seen {
    folders: Vec<String>,
    files: BTreeMap<String, File>,
    edges: BTreeSet<(String, Edge)>,
}

impl WorkTree {
    /// The work tree, in which `named` paths count even if they are ignored.
    pub fn new(workspace: &Workspace, named: &[String]) -> Result<Self> {
        let repository = workspace.repository().ok().cloned();
        let tree = Self {
            top: workspace.top().to_owned(),
            index: LazyLock::new(Box::new(|| Tree::of_index(&repository?).ok())),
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
        Self { top, index: LazyLock::new(Box::new(|| Some(index))), as_git_sees_it: true, seen: Mutex::default() }
    }

    fn seen(&self) -> std::sync::MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn scan(&self, folder: &str) -> Result<()> {
        let (Listing { mut files, mut edges }, index) = rayon::join(|| self.walk(folder), || self.index.as_ref());
        edges.retain(|(place, edge)| !(place.is_empty() && *edge == Edge::Repository));
        let lies_in = |file: &File, is_kind: fn(&Edge) -> bool| {
            edges.iter().any(|(place, edge)| is_kind(edge) && path::below(file.path(), place).is_some())
        };
        if self.as_git_sees_it {
            files.retain(|file| !lies_in(file, |edge| *edge == Edge::Repository));
        }
        let mut seen = self.seen();
        for file in files {
            seen.add(file);
        }
        if let Some(index) = index {
            for (tracked, checked_out) in index.tracked_under(folder, self.as_git_sees_it)? {
                if seen.files.contains_key(tracked.path()) {
                    continue;
                }
                let location = self.top.join(tracked.path());
                if location.is_file() {
                    seen.add(File::new(tracked.path().to_owned(), Content::Disk(location)));
                } else if self.as_git_sees_it
                    && (!checked_out || lies_in(&tracked, |edge| matches!(edge, Edge::Unlistable(_))))
                {
                    seen.add(tracked);
                }
            }
        }
        seen.edges.extend(edges);
        seen.folders.push(folder.to_owned());
        Ok(())
    }

    fn walk(&self, folder: &str) -> Listing {
        let start = self.top.join(folder);
        if !start.is_dir() {
            return Listing::default();
        }
        let submodules = self.as_git_sees_it.then(|| Some(self.index.as_ref()?.submodules(&self.top)));
        let mut walk = WalkBuilder::new(start);
        walk.hidden(false).ignore(false).current_dir(&self.top);
        Listing::of(walk, &self.top, submodules.flatten().unwrap_or_default())
    }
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

    /// A link that leads back to what is listed anyway is passed over, which also ends loops.
    fn follow_links_under(&self, folder: &str) -> Result<()> {
        if self.as_git_sees_it {
            return Ok(());
        }
        self.files_under(folder)?;
        let real_place = |path: &str| self.top.join(path).canonicalize().ok();
        let mut listed = Vec::from_iter(real_place(folder));
        loop {
            let mut links = self.edges().into_iter().filter(|(_, edge)| *edge == Edge::Link);
            let next = links.find_map(|(link, _)| {
                let target = path::below(&link, folder).and_then(|_| real_place(&link))?;
                let is_listed = listed.iter().any(|known| target.starts_with(known) || known.starts_with(&target));
                (!is_listed).then_some((link, target))
            });
            let Some((link, target)) = next else { return Ok(()) };
            listed.push(target);
            self.scan(&link)?;
        }
    }

    fn edges(&self) -> Vec<(String, Edge)> {
        self.seen().edges.iter().cloned().collect()
    }
}
