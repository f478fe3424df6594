//! A change: the files as they will be, and how each base differs from them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use gix::ObjectId;
use rayon::prelude::*;

use super::git::{Differences, Repository, Tree};
use super::{File, Snapshot, WorkTree, Workspace, is_data_file, path, require_existing};
use crate::failure::Result;

pub struct Change {
    after: Box<dyn Snapshot>,
    /// One for each base. A merge has several, and the first is the branch merged into.
    differences: Vec<Differences>,
}

/// The files before a change. It borrows all unchanged ones from the changed side.
#[derive(Clone, Copy)]
pub struct Base<'a> {
    after: &'a dyn Snapshot,
    before: &'a Differences,
}

impl Change {
    /// The index against HEAD and, during a merge, against the other parents.
    pub fn staged(workspace: &Workspace) -> Result<Self> {
        let repository = workspace.repository()?;
        let index = Tree::of_index(repository)?;
        let mut differences = differences_from(repository, &repository.next_parents()?, &index)?;
        if differences.is_empty() {
            differences.push(index.differences_from(&Tree::empty(repository))?);
        }
        Ok(Self { after: Box::new(index), differences })
    }

    /// The commit `to`, or else the work tree, against its merge base with `since`.
    pub fn since(workspace: &Workspace, since: &str, to: Option<&str>) -> Result<Self> {
        let repository = workspace.repository()?;
        let to_name = to.unwrap_or("HEAD");
        let (start, end) = (repository.commit(since)?, repository.commit(to_name)?);
        let bases = repository.merge_bases((since, start), (to_name, end))?;
        if to.is_some() {
            let after = Tree::of_commit(repository, end)?;
            let differences = differences_from(repository, &bases, &after)?;
            return Ok(Self { after: Box::new(after), differences });
        }
        let index = Tree::of_index(repository)?;
        let staged = differences_from(repository, &bases, &index)?;
        let work_tree = WorkTree::over(workspace, index.clone());
        let unstaged = unstaged(&work_tree, &index)?;
        let differences = staged.into_iter().map(|staged| {
            let mut all = unstaged.clone();
            all.extend(staged);
            // An edit in the work tree may undo a staged one.
            all.retain(|path, before| match (before, work_tree.file(path).ok().flatten()) {
                (Some(before), Some(after)) => !repository.is_checkout_of(&after, before),
                (before, after) => before.is_some() || after.is_some(),
            });
            all
        });
        let differences = differences.collect();
        Ok(Self { after: Box::new(work_tree), differences })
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
            let mut changed = self.differences.iter().flat_map(Differences::keys);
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
            require_existing(named, named)?;
            if is_data_file(named.as_os_str().as_encoded_bytes()) {
                untouched.push(workspace.inner_path(named)?);
            }
        }
        untouched.retain(|path| !self.differences.iter().any(|base| base.contains_key(path)));
        Ok(untouched)
    }

    pub fn after(&self) -> &dyn Snapshot {
        &*self.after
    }

    pub fn bases(&self) -> Vec<Base<'_>> {
        self.differences.iter().map(|before| Base { after: self.after(), before }).collect()
    }
}

fn differences_from(repository: &Arc<Repository>, commits: &[ObjectId], after: &Tree) -> Result<Vec<Differences>> {
    let differences = |commit: &ObjectId| after.differences_from(&Tree::of_commit(repository, *commit)?);
    commits.iter().map(differences).collect()
}

/// The index's version of each file that may differ on disk.
fn unstaged(work_tree: &WorkTree, index: &Tree) -> Result<Differences> {
    let mut staged: Differences =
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
        self.before.keys().map(String::as_str)
    }

    pub fn is_changed(self, path: &str) -> bool {
        self.before.contains_key(path)
    }
}

impl Snapshot for Base<'_> {
    fn files_under(&self, folder: &str) -> Result<Vec<File>> {
        let mut files = BTreeMap::new();
        let after = self.after.files_under(folder)?;
        files.extend(after.iter().map(|file| (file.path(), Some(file))));
        let changed = self.before.iter().filter(|(path, _)| path::below(path, folder).is_some());
        files.extend(changed.map(|(path, file)| (path.as_str(), file.as_ref())));
        Ok(files.into_values().flatten().cloned().collect())
    }

    fn file(&self, path: &str) -> Result<Option<File>> {
        match self.before.get(path) {
            Some(file) => Ok(file.clone()),
            None => self.after.file(path),
        }
    }
}
