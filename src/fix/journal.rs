//! Writes groups of files so that, whatever happens, each group ends wholly old or wholly new.
//!
//! The journal first lists all files. Their new content, and a copy of the old,
//! is then saved beside them. Only after a second line says that this is complete
//! are the new files renamed into place, and last the unwanted ones removed.

use std::fs;
use std::io::{self, ErrorKind, Write as _};
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::disk;
use super::lock::Lock;
use crate::snapshot::{is_data_file, path};
use crate::wording::hex;

const PREPARED: &[u8] = b"prepared";

/// One file's bytes before and after; `None` where it does not exist.
pub struct Write {
    /// From the locked folder.
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    path: String,
    before: Option<String>,
    after: Option<String>,
}

/// A locked folder in which no earlier write is unfinished.
pub struct Journal {
    folder: PathBuf,
    lock: Lock,
    /// What became of an interrupted write, for the user.
    pub notes: Vec<String>,
}

impl Journal {
    pub fn open(folder: &Path) -> io::Result<Self> {
        let mut journal = Self { folder: folder.to_owned(), lock: Lock::acquire(folder)?, notes: Vec::new() };
        journal.recover(true)?;
        Ok(journal)
    }

    pub fn write(&mut self, groups: &[Vec<Write>]) -> io::Result<()> {
        let result = self.try_write(groups);
        if result.is_err() {
            // If this fails too, the journal stays for the next run.
            let _ = self.recover(false);
        }
        result
    }

    fn try_write(&mut self, groups: &[Vec<Write>]) -> io::Result<()> {
        let entry = |write: &Write| Entry {
            path: write.path.clone(),
            before: hash(write.before.as_deref()),
            after: hash(write.after.as_deref()),
        };
        let entries: Vec<Vec<Entry>> = groups.par_iter().map(|group| group.iter().map(entry).collect()).collect();
        self.lock.append(&serde_json::to_vec(&entries)?)?;
        groups
            .par_iter()
            .try_for_each(|group| group.iter().try_for_each(|write| self.prepare(write, group.len() > 1)))?;
        self.lock.append(PREPARED)?;
        for group in &entries {
            self.put_in_place(&group.iter().collect::<Vec<_>>(), Side::New)?;
        }
        self.tidy(&entries)
    }

    fn prepare(&self, write: &Write, may_be_undone: bool) -> io::Result<()> {
        let permissions = self.folder.join(&write.path).metadata().ok().map(|metadata| metadata.permissions());
        let before = write.before.as_ref().filter(|_| may_be_undone);
        for (side, content) in [(Side::New, write.after.as_ref()), (Side::Old, before)] {
            let (Some(content), location) = (content, self.copy_of(&write.path, side)) else { continue };
            fs::create_dir_all(self.folder.join(path::parent(&write.path)))?;
            remove(&location)?;
            // The old file is only ever replaced, so a second name for it is as good as a copy.
            if side == Side::Old && fs::hard_link(self.folder.join(&write.path), &location).is_ok() {
                continue;
            }
            let mut file = fs::File::create_new(&location)?;
            if let Some(permissions) = &permissions {
                file.set_permissions(permissions.clone())?;
            }
            file.write_all(content)?;
            file.sync_data()?;
        }
        Ok(())
    }

    /// Removals come last, so that a test is never in no file.
    fn put_in_place(&self, entries: &[&Entry], side: Side) -> io::Result<()> {
        let (kept, removed): (Vec<&Entry>, Vec<&Entry>) = entries.iter().partition(|entry| entry.hash(side).is_some());
        for entry in kept {
            fs::rename(self.copy_of(&entry.path, side), self.folder.join(&entry.path))?;
        }
        removed.into_iter().try_for_each(|entry| remove(&self.folder.join(&entry.path)))
    }

    fn recover(&mut self, may_go_forward: bool) -> io::Result<()> {
        let content = self.lock.read()?;
        let mut lines = content.split(|byte| *byte == b'\n');
        // A torn first line means that nothing was started.
        let mut groups: Vec<Vec<Entry>> = serde_json::from_slice(lines.next().unwrap_or_default()).unwrap_or_default();
        groups.retain(|group| group.iter().all(|entry| self.is_inside(&entry.path)));
        if lines.next() == Some(PREPARED) {
            for group in &groups {
                self.recover_group(group, may_go_forward)?;
            }
        }
        if content.is_empty() { Ok(()) } else { self.tidy(&groups) }
    }

    /// Finishes a half-written group if its other files are as they were, and else undoes it.
    fn recover_group(&mut self, group: &[Entry], may_go_forward: bool) -> io::Result<()> {
        let (mut done, mut pending) = (Vec::new(), Vec::new());
        let (mut can_finish, mut can_undo) = (may_go_forward, true);
        for entry in group {
            let current = hash(disk::read(&self.folder.join(&entry.path))?.as_deref());
            let is_done =
                if entry.after.is_some() { !self.copy_of(&entry.path, Side::New).exists() } else { current.is_none() };
            if !is_done {
                can_finish &= current == entry.before;
                pending.push(entry);
            } else if current == entry.before {
                // Someone has put the old file back, and so has chosen the old side.
                can_finish = false;
            } else {
                can_undo &= current == entry.after;
                done.push(entry);
            }
        }
        if done.is_empty() || done.len() == group.len() {
            return Ok(());
        }
        let outcome = if can_finish {
            self.put_in_place(&pending, Side::New).map(|()| "finished it")?
        } else if can_undo {
            self.put_in_place(&done, Side::Old).map(|()| "undid it")?
        } else {
            "left it half done, since its files were edited since; check them by hand"
        };
        self.notes.push(format!(
            "Found an interrupted write to {} and {outcome}.",
            self.folder.join(&done[0].path).display()
        ));
        Ok(())
    }

    fn tidy(&mut self, groups: &[Vec<Entry>]) -> io::Result<()> {
        // The copies are about to go, so they must no longer tell how far the write got.
        self.lock.keep_first_line()?;
        for entry in groups.iter().flatten() {
            remove(&self.copy_of(&entry.path, Side::New))?;
            remove(&self.copy_of(&entry.path, Side::Old))?;
        }
        for entry in groups.iter().flatten().filter(|entry| entry.before.is_none() || entry.after.is_none()) {
            for folder in path::ancestors(path::parent(&entry.path)).filter(|folder| !folder.is_empty()) {
                // This removes only an empty folder.
                let _ = fs::remove_dir(self.folder.join(folder));
            }
        }
        self.lock.clear()
    }

    /// A journal may have been written by anyone.
    fn is_inside(&self, path: &str) -> bool {
        let is_plain = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        is_plain && is_data_file(path.as_bytes()) && disk::is_inside(&self.folder.join(path), &self.folder)
    }

    /// The name does not end in `.json`, so no loader takes the copy for a test.
    fn copy_of(&self, path: &str, side: Side) -> PathBuf {
        let suffix = if side == Side::New { "new" } else { "old" };
        self.folder.join(path::parent(path)).join(format!(".sweeplint-{}.{suffix}", hex(&Sha256::digest(path)[..8])))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Old,
    New,
}

impl Entry {
    fn hash(&self, side: Side) -> Option<&String> {
        if side == Side::New { self.after.as_ref() } else { self.before.as_ref() }
    }
}

fn hash(content: Option<&[u8]>) -> Option<String> {
    content.map(|content| hex(&Sha256::digest(content)))
}

fn remove(location: &Path) -> io::Result<()> {
    match fs::remove_file(location) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(()),
        result => result,
    }
}
