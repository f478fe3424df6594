//! Output files that appear whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Context, Failure, Result};

/// A client config may have millions of lines.
const BUFFER_BYTES: usize = 256 << 10;

/// A file's content, written beside where it will be.
pub struct Draft {
    destination: PathBuf,
    content: BufWriter<NamedTempFile>,
}

impl Draft {
    /// Makes the folders that are missing, and refuses to replace one of `inputs`.
    pub fn new(destination: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let shown = destination.display();
        if destination.is_dir() {
            return Err(Failure::new(format!("{shown} is a folder")).help("name the file to write"));
        }
        if destination.is_file()
            && inputs.iter().any(|input| same_file::is_same_file(input, destination).unwrap_or(false))
        {
            return Err(Failure::new(format!("{shown} is an input, which would be lost")).help("name another output"));
        }
        if destination.is_file() && destination.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(Failure::new(format!("{shown} is read-only")).help("remove it, or name another output"));
        }
        let start = || {
            if is_stream(destination) {
                return Ok((destination.to_owned(), NamedTempFile::new()?));
            }
            // A link is written through, not replaced.
            let destination = destination.canonicalize().or_else(|_| std::path::absolute(destination))?;
            let folder = destination.parent().unwrap_or(&destination);
            fs::create_dir_all(folder)?;
            // Unlike the default, this gives the permissions of any new file.
            let content = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
            if let Ok(replaced) = destination.metadata() {
                content.as_file().set_permissions(replaced.permissions())?;
            }
            io::Result::Ok((destination, content))
        };
        let (destination, content) = start().context(|| format!("cannot write {shown}"))?;
        Ok(Self { destination, content: BufWriter::with_capacity(BUFFER_BYTES, content) })
    }

    pub fn write(&mut self, text: &str) -> Result<()> {
        self.content.write_all(text.as_bytes()).context(|| format!("cannot write {}", self.destination.display()))
    }

    /// Puts all drafts in place, once all are complete.
    pub fn publish(drafts: Vec<Self>) -> Result<()> {
        let doing = |destination: &Path| format!("cannot write {}", destination.display());
        let complete = |Self { destination, content }| {
            content.into_inner().context(|| doing(&destination)).map(|content| (destination, content))
        };
        for (destination, mut content) in drafts.into_iter().map(complete).collect::<Result<Vec<_>>>()? {
            let published = if is_stream(&destination) {
                content.rewind().and_then(|()| io::copy(&mut content, &mut fs::File::create(&destination)?)).map(drop)
            } else {
                content.persist(&destination).map(drop).map_err(|error| error.error)
            };
            published.context(|| doing(&destination))?;
        }
        Ok(())
    }
}

/// Such as `/dev/stdout`, which a rename would replace.
fn is_stream(path: &Path) -> bool {
    path.exists() && !path.is_file()
}
