//! A change: the files as they will be, and how each base differs from them.

use std::cell::LazyCell;
use std::path::PathBuf;
use std::sync::Arc;

use gix::ObjectId;
use rayon::prelude::*;

use super::git::{Repository, Tree};
use super::{Committed, Draft, File, Overlay, Snapshot, WorkTree, Workspace, is_data_file, path, require_existing};
use crate::failure::Result;

pub struct Change {
    origin: Origin,
    after: Box<dyn Snapshot>,
    /// A merge has several bases, and the first is the branch merged into.
    bases: Vec<Tree>,
    /// One for each base.
    differences: Vec<Draft>,
}

enum Origin {
    Staged,
    Since { since: String, to: Option<String> },
    Push { from: String, to: String, remote: String },
}

/// The files before a change. It borrows all unchanged ones from the changed side.
#[derive(Clone, Copy)]
pub struct Base<'a> {
    pub files: Overlay<'a>,
    /// What fixes have added to the change.
    fixes: &'a Draft,
}

impl Change {
    /// The index against HEAD and, during a merge, against the other parents.
    pub fn staged(workspace: &Workspace) -> Result<Self> {
        let repository = workspace.repository()?;
        let index = Tree::of_index(repository)?;
        let mut bases = trees_of(repository, &repository.next_parents()?)?;
        if bases.is_empty() {
            bases.push(Tree::empty(repository));
        }
        let differences = differences_from(&bases, &index, || Some(index.clone()))?;
        Ok(Self { origin: Origin::Staged, differences, after: Box::new(index), bases })
    }

    /// The commit `to` against `from`, and against whatever else of its history `remote` has already.
    pub fn of_push(workspace: &Workspace, from: &str, to: &str, remote: &str) -> Result<Self> {
        let repository = workspace.repository()?;
        let (start, end) = (repository.commit(from)?, repository.commit(to)?);
        // A forced push may replace the whole history.
        let mut bases = repository.merge_bases((from, start), (to, end)).unwrap_or_else(|_| vec![start]);
        let mut published = repository.last_published(remote, end);
        published.retain(|commit| !bases.contains(commit));
        bases.extend(published);
        let origin = Origin::Push { from: from.to_owned(), to: to.to_owned(), remote: remote.to_owned() };
        Self::of_commit(repository, origin, trees_of(repository, &bases)?, end)
    }

    fn of_commit(repository: &Arc<Repository>, origin: Origin, bases: Vec<Tree>, commit: ObjectId) -> Result<Self> {
        let after = Tree::of_commit(repository, commit)?;
        let differences = differences_from(&bases, &after, || Tree::of_index(repository).ok())?;
        Ok(Self { origin, differences, after: Box::new(after), bases })
    }

    /// The commit `to`, or else the work tree, against its merge base with `since`.
    pub fn since(workspace: &Workspace, since: &str, to: Option<&str>) -> Result<Self> {
        let repository = workspace.repository()?;
        let origin = Origin::Since { since: since.to_owned(), to: to.map(str::to_owned) };
        let to_name = to.unwrap_or("HEAD");
        let (start, end) = (repository.commit(since)?, repository.commit(to_name)?);
        let bases = trees_of(repository, &repository.merge_bases((since, start), (to_name, end))?)?;
        if to.is_some() {
            return Self::of_commit(repository, origin, bases, end);
        }
        let index = Tree::of_index(repository)?;
        let work_tree = WorkTree::over(workspace, index.clone());
        let unstaged = unstaged(&work_tree, &index)?;
        let differences = differences_from(&bases, &index, || Some(index.clone()))?.into_iter().map(|staged| {
            let mut all = unstaged.clone();
            all.extend(staged);
            // An edit in the work tree may undo a staged one.
            let differs = |(path, before): &(String, Option<File>)| {
                !unstaged.contains_key(path)
                    || match (before, work_tree.file(path).ok().flatten()) {
                        (Some(before), Some(after)) => !after.holds_blob_of(before),
                        (before, after) => before.is_some() || after.is_some(),
                    }
            };
            all.into_par_iter().filter(differs).collect()
        });
        Ok(Self { origin, differences: differences.collect(), after: Box::new(work_tree), bases })
    }

    pub fn read_again(&self, workspace: &Workspace) -> Result<Self> {
        match &self.origin {
            Origin::Staged => Self::staged(workspace),
            Origin::Since { since, to } => Self::since(workspace, since, to.as_deref()),
            Origin::Push { from, to, remote } => Self::of_push(workspace, from, to, remote),
        }
    }

    /// The paths that the user named, or the whole repository if none.
    ///
    /// Each must exist on disk or on a side of the change, so that a typo cannot pass.
    pub fn select(&self, workspace: &Workspace, named: &[PathBuf]) -> Result<Vec<String>> {
        if named.is_empty() {
            return Ok(vec![String::new()]);
        }
        let select = |named: &PathBuf| {
            let path = workspace.inner_path(named)?;
            let mut changed = self.differences.iter().flat_map(Draft::keys);
            if let Err(missing) = require_existing(named, named)
                && !changed.any(|changed| path::below(changed, &path).is_some())
                && self.after.file(&path)?.is_none()
                && self.after.files_under(&path)?.is_empty()
            {
                return Err(missing);
            }
            Ok(path)
        };
        named.iter().map(select).collect()
    }

    /// Those of the `named` data files that are no part of this change.
    pub fn untouched(&self, workspace: &Workspace, named: &[PathBuf]) -> Result<Vec<String>> {
        let mut untouched = Vec::new();
        for named in named {
            let path = is_data_file(named.as_os_str().as_encoded_bytes()).then(|| workspace.inner_path(named));
            let path = path.transpose()?;
            // A runner splits a long list over several runs, so an earlier fix may have removed a staged file.
            if !path.as_ref().is_some_and(|path| self.differences.iter().any(|base| base.contains_key(path))) {
                require_existing(named, named)?;
                untouched.extend(path);
            }
        }
        Ok(untouched)
    }

    pub fn after(&self) -> &dyn Snapshot {
        &*self.after
    }

    pub fn bases<'a>(&'a self, fixes: &'a Draft) -> Vec<Base<'a>> {
        self.differences.iter().map(|draft| Base { files: Overlay { under: self.after(), draft }, fixes }).collect()
    }

    pub fn committed(&self) -> Committed {
        self.bases.iter().map(|base| Box::new(base.clone()) as Box<dyn Snapshot>).collect()
    }
}

fn trees_of(repository: &Arc<Repository>, commits: &[ObjectId]) -> Result<Vec<Tree>> {
    commits.iter().map(|commit| Tree::of_commit(repository, *commit)).collect()
}

/// A link changes with its target. Only the index can name all links without every tree being read.
fn differences_from(bases: &[Tree], after: &Tree, index: impl Fn() -> Option<Tree>) -> Result<Vec<Draft>> {
    let links = LazyCell::new(|| index().map(|index| index.links()).unwrap_or_default());
    let from = |base: &Tree| {
        let mut differences = after.differences_from(base)?;
        while !differences.is_empty()
            && let Some((link, _)) =
                links.iter().find(|(link, target)| differences.contains_key(target) && !differences.contains_key(link))
        {
            differences.insert(link.clone(), base.file(link)?);
        }
        Ok(differences)
    };
    bases.iter().map(from).collect()
}

/// The index's version of each file that may differ on disk.
fn unstaged(work_tree: &WorkTree, index: &Tree) -> Result<Draft> {
    let mut staged: Draft =
        index.files_under("")?.into_iter().map(|file| (file.path().to_owned(), Some(file))).collect();
    let on_disk = work_tree.files_under("")?;
    let untouched: Vec<bool> = on_disk.par_iter().map(|file| index.vouches_for(file)).collect();
    for (file, untouched) in on_disk.iter().zip(untouched) {
        if untouched {
            staged.remove(file.path());
        } else {
            staged.entry(file.path().to_owned()).or_default();
        }
    }
    Ok(staged)
}

impl<'a> Base<'a> {
    /// The data files that were added, edited or deleted since this base.
    pub fn changed_paths(self) -> impl Iterator<Item = &'a str> {
        let fixed = self.fixes.keys().filter(move |path| !self.files.draft.contains_key(*path));
        self.files.draft.keys().chain(fixed).map(String::as_str)
    }

    pub fn is_changed(self, path: &str) -> bool {
        self.files.draft.contains_key(path) || self.fixes.contains_key(path)
    }
}
