//! Files that exist only in memory, laid over a snapshot.

use std::collections::BTreeMap;

use super::{Edge, File, Snapshot, path};
use crate::failure::Result;

/// For each path that differs from a snapshot, what is there in its place, if anything.
pub type Draft = BTreeMap<String, Option<File>>;

#[derive(Clone, Copy)]
pub struct Overlay<'a> {
    pub under: &'a dyn Snapshot,
    pub draft: &'a Draft,
}

impl Snapshot for Overlay<'_> {
    fn files_under(&self, folder: &str) -> Result<Vec<File>> {
        let mut files = self.under.files_under(folder)?;
        if !self.draft.is_empty() {
            files.retain(|file| !self.draft.contains_key(file.path()));
            let drafted = self.draft.values().flatten();
            files.extend(drafted.filter(|file| path::below(file.path(), folder).is_some()).cloned());
            files.sort_by(|a, b| a.path().cmp(b.path()));
        }
        Ok(files)
    }

    fn file(&self, path: &str) -> Result<Option<File>> {
        match self.draft.get(path) {
            Some(file) => Ok(file.clone()),
            None => self.under.file(path),
        }
    }

    fn follow_links_under(&self, folder: &str) -> Result<()> {
        self.under.follow_links_under(folder)
    }

    fn edges(&self) -> Vec<(String, Edge)> {
        self.under.edges()
    }
}
