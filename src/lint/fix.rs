//! A fix as a value. Rules offer them; `crate::fix` checks and writes them.

use std::sync::Arc;

use super::Finding;
use crate::snapshot::{File, path};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// Loses nothing, and changes nothing that a committed test does.
    Safe,
    Unsafe,
}

/// Why a fix cannot be made, as the end of a sentence.
pub type Refusal = String;

type Planner = dyn Fn(&[&Finding]) -> Result<Plan, Refusal> + Send + Sync;

#[derive(Clone)]
pub struct Fix {
    pub safety: Safety,
    /// Findings of one rule with the same batch are planned together, by the first one's planner.
    pub batch: String,
    pub site: Arc<Site>,
    pub planner: Arc<Planner>,
}

/// The files that belong together with the one being fixed.
pub struct Site {
    /// The folder that is locked while writing. Nothing outside it is written.
    pub home: String,
    /// Paths with what a fix takes to be there. If the disk differs in any, nothing is written.
    pub files: Vec<(String, Option<File>)>,
}

/// Changes that are written together or not at all.
#[derive(Default)]
pub struct Plan {
    pub changes: Vec<FileChange>,
    /// One line for each finding that it fixes, on what it does.
    pub done: Vec<String>,
}

#[derive(Clone)]
pub struct FileChange {
    pub path: String,
    /// `None` for a new file.
    pub before: Option<File>,
    /// `None` to remove the file.
    pub after: Option<File>,
}

/// What one fix did, for the report.
pub struct Fixed {
    pub rule: &'static str,
    pub path: String,
    pub description: String,
}

/// A file as it was on disk and as all fixes together leave it; `None` where it does not exist.
pub struct Rewrite {
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

impl Safety {
    pub fn name(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Unsafe => "unsafe",
        }
    }
}

impl Fix {
    /// A fix within `file`. `planner` runs only under `--fix`, once for all the rule's findings there.
    pub fn in_file(
        file: &File,
        safety: Safety,
        planner: impl Fn(&[&Finding]) -> Result<Plan, Refusal> + Send + Sync + 'static,
    ) -> Self {
        let site = Site { home: path::parent(file.path()).to_owned(), files: Vec::new() };
        Self { safety, batch: file.path().to_owned(), site: Arc::new(site), planner: Arc::new(planner) }
    }
}

impl std::fmt::Debug for Fix {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.safety.name())
    }
}

impl FileChange {
    pub fn rewrite(file: &File, content: impl Into<Vec<u8>>) -> Self {
        Self { before: Some(file.clone()), ..Self::create(file.path().to_owned(), content) }
    }

    pub fn remove(file: &File) -> Self {
        Self { path: file.path().to_owned(), before: Some(file.clone()), after: None }
    }

    pub fn create(path: String, content: impl Into<Vec<u8>>) -> Self {
        Self { after: Some(File::in_memory(&*path, content)), before: None, path }
    }
}
