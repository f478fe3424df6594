//! The changes of one run, gathered in memory and written at its end.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::disk::{self, Match};
use super::journal::{Journal, Write};
use crate::failure::{Context, Failure, Result};
use crate::lint::{FileChange, Refusal, Rewrite, Safety, Site};
use crate::snapshot::{Draft, File, path};
use crate::wording::{count, quote};

#[derive(Clone, Copy)]
pub struct Mode {
    /// The least safe fix that may be applied.
    pub up_to: Safety,
    /// Whether to leave the disk alone.
    pub is_preview: bool,
}

pub struct Session {
    top: PathBuf,
    /// No link may take a write out of this folder.
    boundary: PathBuf,
    pub(super) mode: Mode,
    journals: BTreeMap<String, Journal>,
    /// The files as they will be.
    pub(super) draft: Draft,
    touched: BTreeMap<String, Touched>,
    groups: usize,
}

struct Touched {
    home: String,
    /// Files with the same number are written together or not at all.
    group: usize,
    on_disk: Option<Vec<u8>>,
    has_converted_line_ends: bool,
}

impl Session {
    /// Paths start at `top`, or are absolute.
    pub fn new(top: &Path, mode: Mode) -> Self {
        Self {
            top: top.to_owned(),
            boundary: top.to_owned(),
            mode,
            journals: BTreeMap::new(),
            draft: Draft::new(),
            touched: BTreeMap::new(),
            groups: 0,
        }
    }

    /// For a folder that the user named, and that may itself lie behind a link.
    pub fn within(self, boundary: &Path) -> Self {
        Self { boundary: boundary.to_owned(), ..self }
    }

    /// Keeps other writers out of `homes` until the session ends, and finishes what a killed one left.
    pub fn lock(&mut self, homes: BTreeSet<String>) -> Result<()> {
        // In sorted order, so that two sessions cannot wait for each other.
        for home in homes.into_iter().filter(|_| !self.mode.is_preview) {
            let folder = self.top.join(&home);
            if !folder.is_dir() || !disk::is_inside(&folder.join("any"), &self.boundary(&home)) {
                continue;
            }
            match Journal::open(&folder) {
                Ok(journal) => drop(self.journals.insert(home, journal)),
                // That matters only if there is something to write, which will then say so.
                Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) => {}
                Err(error) => return Err(error).context(|| format!("cannot lock {}", folder.display())),
            }
        }
        Ok(())
    }

    pub fn holds_a_lock(&self) -> bool {
        !self.journals.is_empty()
    }

    fn boundary(&self, home: &str) -> PathBuf {
        if Path::new(home).is_absolute() { home.into() } else { self.boundary.clone() }
    }

    /// Refuses a site where the disk differs from what was checked.
    pub(super) fn confirm(&self, site: &Site) -> std::result::Result<(), Refusal> {
        let is_in_doubt = |(path, expected): &&(String, Option<File>)| {
            !self.touched.contains_key(path) && !expected.as_ref().is_some_and(File::is_on_disk)
        };
        site.files
            .iter()
            .filter(is_in_doubt)
            .try_for_each(|(path, expected)| self.inspect(&site.home, path, expected.as_ref()).map(drop))
    }

    /// Adds `changes` to the draft, unless the disk differs from what they were planned on.
    pub fn accept(&mut self, site: &Site, changes: &[FileChange]) -> std::result::Result<(), Refusal> {
        let mut fresh = Vec::new();
        for change in changes.iter().filter(|change| !self.touched.contains_key(&change.path)) {
            let location = self.top.join(&change.path);
            for boundary in [self.top.join(&site.home), self.boundary(&site.home)] {
                disk::check_writable(&location, &boundary)
                    .map_err(|why| format!("{} {why}", quote(path::name(&change.path))))?;
            }
            fresh.push((change.path.clone(), self.inspect(&site.home, &change.path, change.before.as_ref())?));
        }
        self.groups += 1;
        let joined: BTreeSet<usize> =
            changes.iter().filter_map(|change| Some(self.touched.get(&change.path)?.group)).collect();
        if !joined.is_empty() {
            for touched in self.touched.values_mut().filter(|touched| joined.contains(&touched.group)) {
                touched.group = self.groups;
            }
        }
        self.touched.extend(fresh.into_iter().map(|(path, touched)| (path, Touched { group: self.groups, ..touched })));
        self.draft.extend(changes.iter().map(|change| (change.path.clone(), change.after.clone())));
        Ok(())
    }

    fn inspect(&self, home: &str, path: &str, expected: Option<&File>) -> std::result::Result<Touched, Refusal> {
        let name = quote(path::name(path));
        let on_disk = disk::read(&self.top.join(path)).map_err(|error| format!("{name} cannot be read: {error}"))?;
        let found = match expected {
            Some(file) if file.is_on_disk() => Match::Same,
            _ => disk::compare(on_disk.as_deref(), expected.and_then(|file| file.read().ok()).as_deref()),
        };
        match (found, expected) {
            (Match::Different, Some(_)) => Err(format!("{name} has unstaged edits; stage or stash them first")),
            (Match::Different, None) => Err(format!("{name} is in the work tree but not in what was checked")),
            _ => Ok(Touched {
                home: home.to_owned(),
                group: 0,
                on_disk,
                has_converted_line_ends: found == Match::ConvertedLineEnds,
            }),
        }
    }

    /// Writes the draft, unless this is a preview. Returns what differs, and notes for the user.
    pub fn finish(mut self) -> Result<(Vec<Rewrite>, Vec<String>)> {
        let mut homes: BTreeMap<String, BTreeMap<usize, Vec<Write>>> = BTreeMap::new();
        for (path, touched) in std::mem::take(&mut self.touched) {
            let after = self.draft.get(&path).cloned().flatten().and_then(|file| file.read().ok());
            let after =
                after.map(|content| if touched.has_converted_line_ends { disk::with_crlf(&content) } else { content });
            if after != touched.on_disk {
                let path = path::below(&path, &touched.home).unwrap_or(&path).to_owned();
                let write = Write { path, before: touched.on_disk, after };
                homes.entry(touched.home).or_default().entry(touched.group).or_default().push(write);
            }
        }
        let (mut rewrites, mut notes) = (Vec::new(), Vec::new());
        for journal in self.journals.values_mut() {
            notes.append(&mut journal.notes);
        }
        for (home, groups) in homes {
            let groups: Vec<Vec<Write>> = groups.into_values().collect();
            if !self.mode.is_preview {
                self.write(&home, &groups).map_err(|mut failure| {
                    if !rewrites.is_empty() {
                        let written = count(rewrites.len(), "file");
                        failure.message = format!("{}; the fixes to {written} elsewhere were written", failure.message);
                    }
                    failure
                })?;
            }
            let rewrite = |Write { path, before, after }| Rewrite { path: path::join(&home, &path), before, after };
            rewrites.extend(groups.into_iter().flatten().map(rewrite));
        }
        rewrites.sort_by(|a, b| a.path.cmp(&b.path));
        Ok((rewrites, notes))
    }

    fn write(&mut self, home: &str, groups: &[Vec<Write>]) -> Result<()> {
        let folder = self.top.join(home);
        let doing = || format!("cannot write in {}", folder.display());
        let mut journal = match self.journals.remove(home) {
            Some(journal) => journal,
            None => Journal::open(&folder).context(doing)?,
        };
        groups.par_iter().flatten().try_for_each(|write| {
            let location = folder.join(&write.path);
            if disk::read(&location).context(doing)? == write.before {
                return Ok(());
            }
            Err(Failure::new(format!("{} changed while it was being fixed", location.display()))
                .help("run the command again"))
        })?;
        journal.write(groups).context(doing).map_err(|failure| {
            failure.help("no bundle was left half written; remove the cause and run the command again")
        })
    }
}
