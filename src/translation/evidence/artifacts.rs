//! Finds the files of all tests in one walk of the artifact directory.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use ignore::{DirEntry, WalkBuilder};

use crate::failure::{Context, Result};

pub const DIFF_FOLDER: &str = "translation-diffs";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Artifact {
    Binary,
    ReferenceLog,
    ComparisonLog,
    Diff,
}

impl Artifact {
    pub const ALL: [Self; 4] = [Self::Binary, Self::ReferenceLog, Self::ComparisonLog, Self::Diff];

    /// The folders that hold it, and what follows the test's name.
    fn place(self) -> (&'static str, &'static str) {
        match self {
            Self::Binary => ("build/bin", ""),
            Self::ReferenceLog => ("logs", ".reference.run.log"),
            Self::ComparisonLog => ("logs", ".comparison.run.log"),
            Self::Diff => (DIFF_FOLDER, ".log"),
        }
    }

    /// How its path ends for the test `name`.
    pub fn path_end(self, name: &str) -> String {
        let (folder, suffix) = self.place();
        format!("{folder}/{name}{suffix}")
    }
}

/// The sorted matches for each artifact of one test.
#[derive(Clone, Default)]
pub struct Found([Vec<PathBuf>; Artifact::ALL.len()]);

impl Found {
    pub fn all(&self, artifact: Artifact) -> &[PathBuf] {
        &self.0[artifact as usize]
    }

    pub fn only(&self, artifact: Artifact) -> Option<&Path> {
        match self.all(artifact) {
            [path] => Some(path),
            _ => None,
        }
    }
}

/// One result for each of `names`. A link to a folder is followed only if it has an artifact folder's name.
pub fn find(root: &Path, names: &[&str]) -> Result<Vec<Found>> {
    let numbers: HashMap<&str, usize> = names.iter().copied().zip(0..).collect();
    let mut found = vec![Found::default(); names.len()];
    // The walker takes a bare `-` for standard input, and the translator takes `-x` for a flag.
    let root = if root.to_string_lossy().starts_with('-') { &Path::new(".").join(root) } else { root };
    let is_entered = |entry: &DirEntry| {
        let mut folders = Artifact::ALL.into_iter().flat_map(|artifact| artifact.place().0.split('/'));
        !entry.path_is_symlink() || !entry.path().is_dir() || folders.any(|folder| entry.file_name() == folder)
    };
    for entry in WalkBuilder::new(root).standard_filters(false).follow_links(true).filter_entry(is_entered).build() {
        let entry = match entry {
            // A link that leads nowhere, or in a loop, hides no artifact.
            Err(error) if error.io_error().is_none_or(|error| error.kind() != ErrorKind::PermissionDenied) => continue,
            entry => entry.context(|| format!("cannot list {}", root.display()))?,
        };
        let (Some(name), Some(parent)) = (entry.file_name().to_str(), entry.path().parent()) else { continue };
        for artifact in Artifact::ALL {
            let (folder, suffix) = artifact.place();
            if let Some(number) = name.strip_suffix(suffix).and_then(|test| numbers.get(test))
                && parent.ends_with(folder)
                && entry.path().is_file()
            {
                found[*number].0[artifact as usize].push(entry.path().to_owned());
            }
        }
    }
    for matches in found.iter_mut().flat_map(|found| &mut found.0) {
        matches.sort();
    }
    Ok(found)
}
