//! What the engine asks of a family, and what it gets back.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::{Config, Finding, Fixed, Rewrite, Rule};
use crate::failure::{Failure, Result};
use crate::snapshot::{Base, Committed, File, Snapshot, path};

/// One kind of data, such as hipDNN bundles.
pub struct Family {
    pub title: &'static str,
    pub rules: fn() -> Vec<&'static Rule>,
    pub check: fn(&Job<'_>) -> Result<Outcome>,
    /// The folders to lock before a check that fixes, since other commands add to what is in them.
    pub homes: fn(&Job<'_>) -> Result<BTreeSet<String>>,
}

pub struct Job<'a> {
    pub files: &'a dyn Snapshot,
    /// Empty unless a change is checked. The first one decides what the change touches.
    pub bases: &'a [Base<'a>],
    /// The bases or, for a whole tree, HEAD; `None` without git. It decides whether a fix is safe.
    pub committed: &'a (dyn Fn() -> Result<Option<Committed>> + Sync),
    pub selection: &'a Selection,
    pub config: &'a Config,
}

/// The files and folders to report on.
pub struct Selection {
    paths: HashSet<String>,
}

#[derive(Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    /// Files that could not be read. They end the run with exit code 2, but hide nothing else.
    pub failures: Vec<Failure>,
    pub files: usize,
    pub cases: usize,
    /// Files that a partial clone lacks, and that were therefore not searched.
    pub not_compared: usize,
    /// Lines of plain text to print after the findings, such as a table.
    pub notes: Vec<String>,
    pub fixed: Vec<Fixed>,
    pub rewrites: Vec<Rewrite>,
    /// Findings whose fix was due but could not be made. Their messages say why.
    pub left_alone: usize,
}

impl Job<'_> {
    /// The paths that lead a family to its work: the changed ones, or else all selected ones.
    pub fn leads(&self) -> Result<Vec<String>> {
        if let Some(base) = self.bases.first() {
            return Ok(base.changed_paths().map(str::to_owned).collect());
        }
        let mut files: Vec<File> = Vec::new();
        for path in &self.selection.paths {
            match self.files.file(path)? {
                Some(file) => files.push(file),
                None => files.extend(self.files.files_under(path)?),
            }
        }
        let mut paths: Vec<String> = files.iter().map(|file| file.path().to_owned()).collect();
        paths.sort_unstable();
        paths.dedup();
        Ok(paths)
    }
}

impl Selection {
    pub fn new(paths: impl IntoIterator<Item = String>) -> Self {
        Self { paths: paths.into_iter().collect() }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(String::as_str)
    }

    pub fn contains(&self, path: &str) -> bool {
        path::ancestors(path).any(|ancestor| self.paths.contains(ancestor))
    }
}

impl Outcome {
    pub fn report(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    pub fn absorb(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.failures.extend(other.failures);
        self.notes.extend(other.notes);
        self.files += other.files;
        self.cases += other.cases;
        self.not_compared += other.not_compared;
    }
}
