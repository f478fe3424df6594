//! Where a run takes place, and how the user's paths map into it.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::git::{Repository, Tree};
use super::{Committed, Snapshot, path};
use crate::failure::{Context, Failure, Result};

pub struct Workspace {
    top: PathBuf,
    home: String,
    repository: Result<Arc<Repository>>,
}

impl Workspace {
    /// The repository of the current directory, found as git would find it.
    pub fn of_repository() -> Result<Self> {
        let repository = Repository::discover(&current_dir()?)?;
        Ok(Self { top: repository.top().to_owned(), home: String::new(), repository: Ok(repository) })
    }

    /// Sorts paths that the user named into the workspaces that hold them.
    ///
    /// Outside git, the home of a path is the nearest folder that holds
    /// `marker`, else the current directory.
    pub fn holding(paths: &[PathBuf], marker: &str) -> Result<Vec<(Self, Vec<String>)>> {
        let current = current_dir()?;
        let mut groups: BTreeMap<_, (Self, Vec<String>)> = BTreeMap::new();
        for named in paths {
            let location = absolute(&current, named);
            require_existing(named, &location)?;
            let find = |name| location.ancestors().find(|folder| folder.join(name).exists());
            let checkout = find(".git");
            let home = checkout.or_else(|| find(marker)).unwrap_or(&current);
            let (workspace, paths) = groups.entry((home.to_owned(), checkout.is_some())).or_insert_with(|| {
                (checkout.map_or_else(|| Self::without_git(&location, home), Self::of_checkout), Vec::new())
            });
            paths.push(workspace.inner_path(named)?);
        }
        Ok(groups.into_values().collect())
    }

    fn of_checkout(top: &Path) -> Self {
        Self { top: top.to_owned(), home: String::new(), repository: Repository::open(top) }
    }

    /// The top is the file system's root, so that a bundle root above `home` is seen.
    fn without_git(location: &Path, home: &Path) -> Self {
        let top = location.ancestors().last().unwrap_or(location).to_owned();
        let home = path::from_native(home.strip_prefix(&top).unwrap_or(Path::new("")));
        Self { top, home, repository: Err(Failure::new("this is not a git repository")) }
    }

    /// The folder that all paths of a snapshot start from.
    pub fn top(&self) -> &Path {
        &self.top
    }

    /// The folder of the configuration: the repository root, if there is one.
    pub fn home(&self) -> &str {
        &self.home
    }

    pub(super) fn repository(&self) -> Result<&Arc<Repository>> {
        self.repository.as_ref().map_err(Clone::clone)
    }

    /// What HEAD holds; `None` without git.
    pub fn committed(&self) -> Result<Option<Committed>> {
        let Ok(repository) = self.repository() else { return Ok(None) };
        let tree = |commit| Ok(Box::new(Tree::of_commit(repository, commit)?) as Box<dyn Snapshot>);
        repository.next_parents()?.into_iter().map(tree).collect::<Result<_>>().map(Some)
    }

    /// A path that the user named, as a snapshot spells it.
    pub fn inner_path(&self, named: &Path) -> Result<String> {
        let location = absolute(&current_dir()?, named);
        let inside = |location: &Path| location.strip_prefix(&self.top).ok().map(path::from_native);
        inside(&location).or_else(|| inside(&location.canonicalize().ok()?)).ok_or_else(|| {
            let (named, top) = (named.display(), self.top.display());
            Failure::new(format!("{named} is outside the repository at {top}"))
                .help("run the command in the repository that holds it")
        })
    }
}

pub fn current_dir() -> Result<PathBuf> {
    std::env::current_dir().context(|| "cannot read the current directory".to_owned())
}

/// Fails with the cause if nothing is at `location`, which the user spelt as `named`.
pub fn require_existing(named: &Path, location: &Path) -> Result<()> {
    match location.metadata() {
        Ok(_) => Ok(()),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            Err(Failure::new(format!("{} does not exist", named.display()))
                .help("check the spelling; paths start at the current directory"))
        }
        Err(error) => Err(error).context(|| format!("cannot read {}", named.display())),
    }
}

/// Resolves `..` by name, so that a symlink keeps the name that it was reached by.
fn absolute(current: &Path, named: &Path) -> PathBuf {
    let mut location = PathBuf::new();
    for part in current.join(named).components() {
        match part {
            Component::ParentDir => drop(location.pop()),
            part => location.push(part),
        }
    }
    location
}
