//! Which files make up which bundle. Only paths are looked at.

use std::collections::BTreeSet;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashMapExt, HashSet};
use indexmap::IndexMap;

use crate::failure::Result;
use crate::lint::{Config, FileChange, Site};
use crate::snapshot::{File, Snapshot, path};

pub const TEMPLATE_FILE: &str = "graph.template.json";
pub const SWEEP_FILE: &str = "sweep.json";
pub const SUPPORT_FILE: &str = "support.json";
pub const POINTER_FILE: &str = "tensors.dvc";
pub const TIERS: [&str; 4] = ["quick", "standard", "comprehensive", "full"];

pub fn is_root_name(name: &str) -> bool {
    matches!(name, "integration-test-bundles" | "integration_test_bundles")
}

/// The files of one bundle. Any of them may be missing.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// A sweep's folder with a final slash, or the path that a single graph has or would have.
    pub key: String,
    pub root: String,
    /// The first folder below the root. `None` for a sweep outside any root or tier.
    pub tier: Option<String>,
    /// The single graph, or the template.
    pub graph: Option<File>,
    pub sweep: Option<File>,
    pub metadata: Option<File>,
    pub support: Option<File>,
    pub pointers: Vec<File>,
    /// The folder of the sweep that hides this single graph from the loader.
    pub hidden_by: Option<String>,
}

impl Layout {
    pub fn is_sweep(&self) -> bool {
        self.key.is_empty() || self.key.ends_with('/')
    }

    pub fn folder(&self) -> &str {
        path::parent(&self.key)
    }

    /// The name of a single graph's test.
    pub fn stem(&self) -> &str {
        path::name(&self.key).strip_suffix(".json").unwrap_or_default()
    }

    pub fn below_root(&self) -> &str {
        path::below(self.folder(), &self.root).unwrap_or_default()
    }

    pub fn below_tier(&self) -> &str {
        path::below(self.below_root(), self.tier.as_deref().unwrap_or_default()).unwrap_or_default()
    }

    /// Lower tiers come first.
    pub fn tier_rank(&self) -> usize {
        TIERS.iter().position(|tier| Some(*tier) == self.tier.as_deref()).unwrap_or(TIERS.len())
    }

    pub fn suite(&self) -> String {
        sanitize(match self.below_root() {
            "" => path::name(&self.root),
            folders => folders,
        })
    }

    /// Whether the loader finds tests here.
    pub fn runs(&self) -> bool {
        self.graph.is_some() && self.hidden_by.is_none() && (self.sweep.is_some() || !self.is_sweep())
    }

    pub fn is_excluded(&self, config: &Config) -> bool {
        [&self.graph, &self.sweep].into_iter().flatten().any(|file| config.excludes(file.path()))
    }

    pub fn files(&self) -> impl Iterator<Item = &File> {
        [&self.sweep, &self.graph, &self.metadata, &self.support].into_iter().flatten().chain(&self.pointers)
    }

    /// The bundle's files, and those whose absence a fix relies on.
    pub fn site(&self) -> Site {
        let companions = if self.is_sweep() {
            [TEMPLATE_FILE, SWEEP_FILE, SUPPORT_FILE].map(|name| path::join(self.folder(), name))
        } else {
            ["meta.json", SUPPORT_FILE, POINTER_FILE].map(|suffix| self.companion(suffix))
        };
        let absent = companions.into_iter().filter(|path| self.files().all(|file| file.path() != path));
        let present = self.files().map(|file| (file.path().to_owned(), Some(file.clone())));
        Site { home: self.root.clone(), files: present.chain(absent.map(|path| (path, None))).collect() }
    }

    /// The path of a file that belongs to a single graph.
    pub fn companion(&self, suffix: &str) -> String {
        path::join(self.folder(), &format!("{}.{suffix}", self.stem()))
    }

    /// The bundle as `changes` leave it.
    pub fn after(&self, changes: &[FileChange]) -> Self {
        let result = |path: &str, old: Option<&File>| {
            changes.iter().find(|change| change.path == path).map_or(old.cloned(), |change| change.after.clone())
        };
        let kept = |old: &File| result(old.path(), Some(old));
        let of_sweep = |name, old: &Option<File>| match old {
            Some(old) => kept(old),
            None => result(&path::join(self.folder(), name), None),
        };
        Self {
            graph: of_sweep(TEMPLATE_FILE, &self.graph),
            sweep: of_sweep(SWEEP_FILE, &self.sweep),
            metadata: self.metadata.as_ref().and_then(kept),
            support: self.support.as_ref().and_then(kept),
            pointers: self.pointers.iter().filter_map(kept).collect(),
            ..self.clone()
        }
    }

    pub fn has_same_paths(&self, other: &Self) -> bool {
        self.hidden_by == other.hidden_by && self.files().map(File::path).eq(other.files().map(File::path))
    }
}

/// A folder name or case id as it appears in a GoogleTest name.
pub fn sanitize(name: &str) -> String {
    name.bytes().map(|byte| if byte.is_ascii_alphanumeric() { char::from(byte) } else { '_' }).collect()
}

/// Finds bundle roots and the bundles in them.
pub struct Finder<'a> {
    config: &'a Config,
    /// Folders that held a template before the change, and so are known to be sweeps.
    former_sweeps: HashSet<&'a str>,
}

impl<'a> Finder<'a> {
    pub fn new(config: &'a Config, changed: &'a [String]) -> Self {
        let templates = changed.iter().map(|path| path::split(path)).filter(|(_, name)| *name == TEMPLATE_FILE);
        Self { config, former_sweeps: templates.map(|(folder, _)| folder).collect() }
    }

    fn named_root<'p>(&self, folder: &'p str) -> Option<&'p str> {
        path::ancestors(folder).find(|folder| {
            let name = if folder.is_empty() { &self.config.top_name } else { path::name(folder) };
            is_root_name(name) || self.config.bundle_roots.iter().any(|(root, _)| root == folder)
        })
    }

    /// The roots that hold `paths`. No data file is read.
    pub fn roots(&self, files: &dyn Snapshot, paths: &[String]) -> Result<BTreeSet<String>> {
        let candidates = paths.iter().filter(|path| Role::of(path::name(path)).is_some());
        let mut roots = BTreeSet::new();
        let mut holds_template = HashMap::new();
        for folder in candidates.map(|path| path::parent(path)).collect::<BTreeSet<_>>() {
            if let Some(root) = self.named_root(folder) {
                roots.insert(root);
                continue;
            }
            for folder in path::ancestors(folder) {
                if !holds_template.contains_key(folder) {
                    let is_sweep = self.former_sweeps.contains(folder)
                        || files.file(&path::join(folder, TEMPLATE_FILE))?.is_some();
                    holds_template.insert(folder, is_sweep);
                }
                if holds_template[folder] {
                    roots.insert(implied_root(folder).0);
                    break;
                }
            }
        }
        Ok(roots.into_iter().map(str::to_owned).collect())
    }

    /// Every root of the snapshot.
    pub fn all_roots(&self, files: &dyn Snapshot) -> Result<BTreeSet<String>> {
        let paths: Vec<String> =
            files.files_under(self.config.home())?.iter().map(|file| file.path().to_owned()).collect();
        self.roots(files, &paths)
    }

    /// The bundles of `roots`, less the excluded ones.
    pub fn bundles(&self, files: &dyn Snapshot, roots: &BTreeSet<String>) -> Result<Vec<Layout>> {
        let mut bundles = self.bundles_excluded_or_not(files, roots)?;
        bundles.retain(|bundle| !bundle.is_excluded(self.config));
        Ok(bundles)
    }

    pub fn bundles_excluded_or_not(&self, files: &dyn Snapshot, roots: &BTreeSet<String>) -> Result<Vec<Layout>> {
        let mut bundles = Vec::new();
        for root in roots {
            if self.named_root(root).is_some() {
                files.follow_links_under(root)?;
            }
            bundles.extend(self.group(&files.files_under(root)?).into_iter().filter(|bundle| bundle.root == *root));
        }
        Ok(bundles)
    }

    /// In the order of their keys.
    fn group(&self, files: &[File]) -> Vec<Layout> {
        let folders_with = |name| -> HashSet<&str> {
            files.iter().filter(|file| file.name() == name).map(|file| path::parent(file.path())).collect()
        };
        let (templates, sweeps) = (folders_with(TEMPLATE_FILE), folders_with(SWEEP_FILE));
        let mut bundles = IndexMap::<String, Layout, RandomState>::default();
        for file in files {
            let (folder, name) = path::split(file.path());
            let Some(role) = Role::of(name) else { continue };
            let above = || path::ancestors(folder);
            let whole_sweep = || above().find(|folder| templates.contains(folder) && sweeps.contains(folder));
            let (home, stem, hidden_by) = match role {
                Role::Template | Role::Sweep | Role::Support(None) => (folder, None, None),
                Role::Pointer(None) => {
                    match above().find(|folder| templates.contains(folder) || sweeps.contains(folder)) {
                        Some(sweep) => (sweep, None, None),
                        None => continue,
                    }
                }
                // Golden data may carry a `meta.json` of its own.
                Role::Metadata(None) if whole_sweep().is_some() => continue,
                Role::Metadata(stem) => (folder, Some(stem.unwrap_or("meta")), whole_sweep()),
                Role::Graph(stem) | Role::Support(Some(stem)) | Role::Pointer(Some(stem)) => {
                    (folder, Some(stem), whole_sweep())
                }
            };
            let is_known_sweep = stem.is_none() && (templates.contains(home) || self.former_sweeps.contains(home));
            let (root, has_tiers) = match (self.named_root(home), hidden_by) {
                (Some(root), _) => (root, true),
                (None, Some(sweep)) => implied_root(sweep),
                (None, None) if is_known_sweep => implied_root(home),
                (None, None) => continue,
            };
            let key = path::join(home, &stem.map_or(String::new(), |stem| format!("{stem}.json")));
            let bundle = bundles.entry(key).or_insert_with_key(|key| Layout {
                key: key.clone(),
                root: root.to_owned(),
                tier: has_tiers.then(|| path::below(home, root)?.split('/').next().map(str::to_owned)).flatten(),
                hidden_by: hidden_by.map(str::to_owned),
                ..Layout::default()
            });
            let file = file.clone();
            match role {
                Role::Template | Role::Graph(_) => bundle.graph = Some(file),
                Role::Sweep => bundle.sweep = Some(file),
                Role::Metadata(_) => bundle.metadata = Some(file),
                Role::Support(_) => bundle.support = Some(file),
                Role::Pointer(_) => bundle.pointers.push(file),
            }
        }
        // The files came sorted, so this has little to do.
        bundles.sort_keys();
        bundles.into_values().collect()
    }
}

/// The root of a sweep outside any named root, and whether a tier folder gave it.
fn implied_root(sweep: &str) -> (&str, bool) {
    let tier = path::ancestors(sweep).find(|folder| TIERS.contains(&path::name(folder)));
    (path::parent(tier.unwrap_or(sweep)), tier.is_some())
}

/// What a file name means to the loader. A stem ties the file to a single graph.
#[derive(Clone, Copy)]
enum Role<'a> {
    Template,
    Sweep,
    Graph(&'a str),
    Metadata(Option<&'a str>),
    Support(Option<&'a str>),
    Pointer(Option<&'a str>),
}

impl<'a> Role<'a> {
    fn of(name: &'a str) -> Option<Self> {
        let companion = |suffix| match name.strip_suffix(suffix)? {
            "" => Some(None),
            stem => stem.strip_suffix('.').map(Some),
        };
        match name {
            TEMPLATE_FILE => Some(Self::Template),
            SWEEP_FILE => Some(Self::Sweep),
            _ => (companion("meta.json").map(Self::Metadata))
                .or_else(|| companion(SUPPORT_FILE).map(Self::Support))
                .or_else(|| companion(POINTER_FILE).map(Self::Pointer))
                .or_else(|| name.strip_suffix(".json").filter(|stem| !stem.is_empty()).map(Self::Graph)),
        }
    }
}
