//! Lists the data files below a folder on disk.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ignore::{DirEntry, WalkBuilder, WalkState};
use rayon::prelude::*;

use super::file::Content;
use super::{Edge, File, is_data_file, path, require_existing};
use crate::failure::{Failure, Result};

/// In no order.
#[derive(Default)]
pub(super) struct Listing {
    pub files: Vec<File>,
    pub edges: Vec<(String, Edge)>,
}

/// The data files below a folder that the user named, ignored or not, with the folder's own path.
///
/// All paths are absolute, and the files are sorted by them.
pub fn files_below(named: &Path) -> Result<(String, Vec<File>)> {
    require_existing(named, named)?;
    let folder = File::on_disk(named);
    let mut walk = WalkBuilder::new(folder.path());
    walk.standard_filters(false).follow_links(true);
    let Listing { mut files, edges } = Listing::of(walk, Path::new(""), Vec::new());
    if let Some(failure) =
        edges.iter().filter_map(|(folder, edge)| edge.failure(folder)).min_by_key(|failure| failure.message.clone())
    {
        return Err(failure);
    }
    files.par_sort_unstable_by(|a, b| a.path().cmp(b.path()));
    Ok((folder.path().to_owned(), files))
}

impl Edge {
    pub fn failure(&self, folder: &str) -> Option<Failure> {
        let Self::Unlistable(reason) = self else { return None };
        Some(Failure::new(format!("cannot list {folder}: {reason}")))
    }
}

impl Listing {
    /// With paths from `top`.
    pub fn of(mut walk: WalkBuilder, top: &Path, skipped: Vec<PathBuf>) -> Self {
        walk.threads(rayon::current_num_threads()).filter_entry(move |entry| match entry.file_type() {
            Some(kind) if kind.is_dir() => !skipped.iter().any(|folder| folder == entry.path()),
            Some(kind) if kind.is_symlink() => true,
            _ => is_data_file(entry.file_name().as_encoded_bytes()) || entry.file_name() == ".git",
        });
        let listing = Mutex::new(Self::default());
        let inner = |location: &Path| path::from_native(location.strip_prefix(top).unwrap_or(location));
        let add = |listed: Listed| {
            let mut listing = listing.lock().unwrap_or_else(PoisonError::into_inner);
            match listed {
                Listed::File(file) => listing.files.push(file),
                Listed::Edge(folder, edge) => listing.edges.push((folder, edge)),
            }
        };
        walk.build_parallel().run(|| {
            Box::new(|entry| {
                let is_git = entry.as_ref().is_ok_and(|entry| entry.file_name() == ".git");
                entry.map_or_else(|error| of_error(&error, inner), |entry| of_entry(entry, inner)).map(add);
                if is_git { WalkState::Skip } else { WalkState::Continue }
            })
        });
        listing.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

enum Listed {
    File(File),
    Edge(String, Edge),
}

fn of_entry(entry: DirEntry, inner: impl Fn(&Path) -> String) -> Option<Listed> {
    let kind = entry.file_type()?;
    if entry.file_name() == ".git" {
        return Some(Listed::Edge(inner(entry.path().parent()?), Edge::Repository));
    }
    let target = kind.is_symlink().then(|| entry.path().metadata());
    let is_file = match target {
        Some(Ok(target)) if target.is_dir() => return Some(Listed::Edge(inner(entry.path()), Edge::Link)),
        // A dangling link stays in, to be reported as unreadable.
        Some(target) => {
            target.map_or(true, |target| target.is_file()) && is_data_file(entry.file_name().as_encoded_bytes())
        }
        None => kind.is_file(),
    };
    is_file.then(|| Listed::File(File::new(inner(entry.path()), Content::Disk(entry.into_path()))))
}

/// Like git, this passes over a malformed ignore pattern. A loop of links hides nothing either.
fn of_error(error: &ignore::Error, inner: impl Fn(&Path) -> String) -> Option<Listed> {
    match error {
        ignore::Error::WithDepth { err, .. } => of_error(err, inner),
        ignore::Error::WithPath { path, .. } if path.is_symlink() && !path.exists() => {
            let file = File::new(inner(path), Content::Disk(path.clone()));
            is_data_file(file.name().as_bytes()).then_some(Listed::File(file))
        }
        ignore::Error::WithPath { path, err } => {
            Some(Listed::Edge(inner(path), Edge::Unlistable(err.io_error()?.to_string())))
        }
        _ => None,
    }
}
