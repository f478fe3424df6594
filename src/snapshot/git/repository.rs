//! An open repository that all threads can read objects from.

use std::collections::VecDeque;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gix::ObjectId;
use gix::bstr::ByteSlice;

use super::subprocess;
use super::tree::checked_out_blob;
use crate::failure::{Context, Failure, Result};
use crate::snapshot::file::{MAX_FILE_BYTES, ReadError};

/// Gitoxide applies a delta in one buffer that holds two versions and the delta itself.
const MAX_ALLOCATION: u64 = MAX_FILE_BYTES / 4 * 9;
/// A blob with a finding is read again for its spans. These sizes are slow to inflate and cheap to keep.
const KEPT_SIZES: Range<usize> = 1 << 19..1 << 23;
const KEPT_BLOBS: usize = 4;

pub struct Repository {
    shared: gix::ThreadSafeRepository,
    /// Idle handles. Each has its own caches and serves one thread at a time.
    handles: Mutex<Vec<gix::Repository>>,
    kept: Mutex<VecDeque<(ObjectId, Vec<u8>)>>,
    top: PathBuf,
    /// Once anything has loaded it.
    pub(super) index: OnceLock<Arc<gix::index::File>>,
    pub(super) git_dir: PathBuf,
    pub(super) index_path: PathBuf,
    pub(super) hash: gix::hash::Kind,
    pub(super) uses_reftable: bool,
    /// The remote that a partial clone fetches its absent objects from.
    promisor: Option<String>,
}

fn open_options() -> gix::open::Options {
    // Templates are deltas of one another, more of them than gitoxide's default cache has places for.
    let settings = [format!("gitoxide.objects.allocLimit={MAX_ALLOCATION}"), "core.deltaBaseCacheLimit=16m".to_owned()];
    gix::open::Options::default().bail_if_untrusted(true).config_overrides(settings)
}

impl Repository {
    /// Finds the repository of `folder`, honouring the variables that git sets for hooks.
    pub fn discover(folder: &Path) -> Result<Arc<Self>> {
        open_options()
            .discover_with_environment_overrides(folder)
            .map_or_else(|error| Self::if_trusted(folder, &error), Self::new)
    }

    pub fn open(top: &Path) -> Result<Arc<Self>> {
        open_options().open(top).map_or_else(|error| Self::if_trusted(top, &error), Self::new)
    }

    /// For a repository that gitoxide has refused: git has the last word.
    fn if_trusted(folder: &Path, refusal: &dyn std::fmt::Display) -> Result<Arc<Self>> {
        let top = subprocess::trusted_top(folder).map_err(|why| {
            Failure::new(format!("cannot open a git repository here: {}", why.unwrap_or_else(|| refusal.to_string())))
                .help("run this in a repository that git trusts, or use `sweeplint check`, which needs none")
        })?;
        let trusting = open_options().with_enforced_trust(gix::sec::Trust::Full);
        Self::new(trusting.open(&top).context(|| format!("cannot open {}", top.display()))?)
    }

    fn new(repository: gix::Repository) -> Result<Arc<Self>> {
        let top = repository.workdir().unwrap_or(repository.git_dir());
        let top = gix::path::realpath(top).context(|| format!("cannot find {}", top.display()))?;
        // Git reads a relative GIT_INDEX_FILE from the top, also after a hook's `cd`.
        let index_path = match std::env::var_os("GIT_INDEX_FILE") {
            Some(path) if !path.is_empty() => top.join(path),
            _ => repository.index_path(),
        };
        let storage = repository.config_snapshot().string("extensions.refStorage");
        Ok(Arc::new(Self {
            top,
            git_dir: repository.git_dir().to_owned(),
            index_path,
            hash: repository.object_hash(),
            uses_reftable: storage.is_some_and(|storage| storage.as_bytes() == b"reftable"),
            promisor: promisor_remote(&repository),
            shared: repository.clone().into_sync(),
            handles: Mutex::new(vec![repository]),
            kept: Mutex::default(),
            index: OnceLock::new(),
        }))
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    pub(super) fn with<T>(&self, work: impl FnOnce(&gix::Repository) -> T) -> T {
        let idle = || self.handles.lock().unwrap_or_else(PoisonError::into_inner);
        let handle = idle().pop();
        let handle = handle.unwrap_or_else(|| self.shared.to_thread_local());
        let result = work(&handle);
        idle().push(handle);
        result
    }

    pub fn read_blob(&self, id: ObjectId) -> std::result::Result<Vec<u8>, ReadError> {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, bytes)) = kept().iter().find(|(kept, _)| *kept == id) {
            return Ok(bytes.clone());
        }
        let bytes = self.with(|repository| self.inflate(repository, id))?;
        if KEPT_SIZES.contains(&bytes.len()) {
            let (copy, mut kept) = (bytes.clone(), kept());
            kept.truncate(KEPT_BLOBS - 1);
            kept.push_front((id, copy));
        }
        Ok(bytes)
    }

    /// The size is asked for only after a failure, since that costs as much as reading a small blob.
    fn inflate(&self, repository: &gix::Repository, id: ObjectId) -> std::result::Result<Vec<u8>, ReadError> {
        match repository.try_find_object(id) {
            Ok(Some(blob)) if blob.data.len() as u64 > MAX_FILE_BYTES => {
                Err(ReadError::TooLarge(blob.data.len() as u64))
            }
            Ok(Some(blob)) => Ok(blob.detach().data),
            Ok(None) if self.promisor.is_some() => Err(ReadError::NotFetched),
            Ok(None) => Err(ReadError::Failed(format!("git's object {id} is missing; run `git fsck`"))),
            Err(error) => Err(match repository.find_header(id) {
                Ok(header) if header.size() > MAX_FILE_BYTES => ReadError::TooLarge(header.size()),
                _ => ReadError::Failed(format!("{error:#}")),
            }),
        }
    }

    /// Fetches those of `ids` that a partial clone lacks.
    pub fn fetch_absent(&self, mut ids: Vec<ObjectId>) -> Result<()> {
        let Some(remote) = &self.promisor else { return Ok(()) };
        self.with(|repository| ids.retain(|id| !repository.has_object(id)));
        if ids.is_empty() { Ok(()) } else { subprocess::fetch(&self.git_dir, remote, &ids) }
    }

    /// Where the work tree is known to hold `blob` as `path`.
    pub fn checkout_of(&self, path: &str, blob: ObjectId) -> Option<PathBuf> {
        let location = self.top.join(path);
        (checked_out_blob(self.index.get()?, path, &location)? == blob).then_some(location)
    }

    pub fn is_checkout_of(&self, bytes: &[u8], blob: ObjectId) -> bool {
        let is_stored =
            |bytes: &[u8]| gix::objs::compute_hash(self.hash, gix::objs::Kind::Blob, bytes).is_ok_and(|id| id == blob);
        is_stored(bytes) || bytes.contains(&b'\r') && is_stored(&bytes.replace("\r\n", "\n"))
    }
}

fn promisor_remote(repository: &gix::Repository) -> Option<String> {
    let config = repository.config_snapshot();
    if let Some(name) = config.string("extensions.partialClone") {
        return Some(name.to_string());
    }
    let mut names = repository.remote_names().into_iter().map(|name| name.to_string());
    names.find(|name| config.boolean(format!("remote.{name}.promisor").as_str()) == Some(true))
}
