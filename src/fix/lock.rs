//! One writer at a time in a folder, through a file that a finished run removes.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

const LOCK_FILE: &str = ".sweeplint-lock";

/// The system releases it if the process dies. Its content is the journal of the write under way.
pub struct Lock {
    file: File,
    location: PathBuf,
}

impl Lock {
    /// Waits until no other process holds the lock of `folder`.
    pub fn acquire(folder: &Path) -> io::Result<Self> {
        let location = folder.join(LOCK_FILE);
        loop {
            if location.is_symlink() {
                return Err(io::Error::other(format!("{LOCK_FILE} is a link; remove it")));
            }
            let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&location)?;
            file.lock()?;
            // The holder before us may have removed the file that we waited on.
            let ours = Handle::from_file(file.try_clone()?)?;
            if Handle::from_path(&location).is_ok_and(|current| current == ours) {
                return Ok(Self { file, location });
            }
        }
    }

    pub fn read(&mut self) -> io::Result<Vec<u8>> {
        let mut content = Vec::new();
        self.file.rewind()?;
        self.file.read_to_end(&mut content)?;
        Ok(content)
    }

    pub fn append(&mut self, line: &[u8]) -> io::Result<()> {
        self.file.write_all(&[line, b"\n"].concat())?;
        self.file.sync_data()
    }

    pub fn keep_first_line(&mut self) -> io::Result<()> {
        let length = self.read()?.iter().take_while(|byte| **byte != b'\n').count();
        self.file.set_len(length as u64)
    }

    pub fn clear(&mut self) -> io::Result<()> {
        self.file.set_len(0)?;
        self.file.rewind()
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A journal that is still there is the next run's to finish.
        if self.file.metadata().is_ok_and(|metadata| metadata.len() == 0) {
            let _ = fs::remove_file(&self.location);
        }
    }
}
