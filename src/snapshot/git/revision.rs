//! From names to commits.

use gix::ObjectId;

use super::{Repository, subprocess};
use crate::failure::{Context, Failure, Result};

impl Repository {
    /// The commit that `revision` names.
    pub fn commit(&self, revision: &str) -> Result<ObjectId> {
        let named = if self.uses_reftable {
            subprocess::rev_parse(&self.git_dir, revision)?
        } else {
            self.with(|repository| repository.rev_parse_single(revision).ok().map(gix::Id::detach))
        };
        let commit = named
            .and_then(|id| self.with(|repository| Some(repository.find_object(id).ok()?.peel_to_commit().ok()?.id)));
        commit.ok_or_else(|| {
            self.absent_history(
                &format!("`{revision}` names no commit in this repository"),
                "check the spelling, or fetch it first",
            )
        })
    }

    pub fn merge_bases(&self, one: (&str, ObjectId), other: (&str, ObjectId)) -> Result<Vec<ObjectId>> {
        let (one_name, other_name) = (one.0, other.0);
        let bases: Vec<ObjectId> = self
            .with(|repository| {
                let bases = repository.merge_bases_many(one.1, &[other.1]);
                bases.map(|bases| bases.into_iter().map(gix::Id::detach).collect())
            })
            .context(|| format!("cannot find the merge base of `{one_name}` and `{other_name}`"))?;
        if bases.is_empty() {
            return Err(self.absent_history(
                &format!("`{one_name}` and `{other_name}` have no merge base"),
                "name a revision that shares history with this one",
            ));
        }
        Ok(bases)
    }

    /// The latest ancestors of `commit` that some branch of `remote` is known to hold.
    pub fn last_published(&self, remote: &str, commit: ObjectId) -> Vec<ObjectId> {
        let branches = subprocess::remote_branches(&self.git_dir, remote);
        let bases = |repository: &gix::Repository| {
            let bases = repository.merge_bases_many(commit, &branches).ok().filter(|_| !branches.is_empty());
            bases.into_iter().flatten().map(gix::Id::detach).collect()
        };
        self.with(bases)
    }

    fn absent_history(&self, problem: &str, remedy: &str) -> Failure {
        if self.with(|repository| repository.is_shallow().unwrap_or(false)) {
            Failure::new(format!("{problem}; the clone is shallow"))
                .help("fetch more history with `git fetch --unshallow`, or `fetch-depth: 0` in actions/checkout")
        } else {
            Failure::new(problem).help(remedy)
        }
    }

    /// The commit of HEAD, unless its branch is unborn.
    pub fn head(&self) -> Result<Option<ObjectId>> {
        if self.uses_reftable {
            return subprocess::rev_parse(&self.git_dir, "HEAD");
        }
        self.with(|repository| Ok::<_, gix::Error>(repository.head()?.try_peel_to_id()?.map(gix::Id::detach)))
            .context(|| "cannot read HEAD".to_owned())
    }

    /// The parents that a commit made now would have.
    pub fn next_parents(&self) -> Result<Vec<ObjectId>> {
        let merging = match std::fs::read_to_string(self.git_dir.join("MERGE_HEAD")) {
            Ok(lines) => lines.split_whitespace().map(str::to_owned).collect(),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => heads_of_running_merge(),
            Err(error) => return Err(error).context(|| "cannot read MERGE_HEAD".to_owned()),
        };
        let merging = merging.iter().map(|id| self.commit(id));
        self.head()?.map(Ok).into_iter().chain(merging).collect()
    }
}

/// `git merge` runs the pre-merge-commit hook before it writes `MERGE_HEAD`,
/// but it has set a `GITHEAD_<id>` variable for each head by then.
fn heads_of_running_merge() -> Vec<String> {
    let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    names.filter_map(|name| name.strip_prefix("GITHEAD_").map(str::to_owned)).collect()
}
