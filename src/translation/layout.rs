//! Which files belong to the family, and which two belong together.

use crate::failure::Result;
use crate::snapshot::{File, Snapshot, path};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Selection,
    Expectations,
    DbtFailures,
    DbtRewrites,
}

const SEMANTIC: [Kind; 2] = [Kind::Selection, Kind::Expectations];
const DBT: [Kind; 2] = [Kind::DbtFailures, Kind::DbtRewrites];

impl Kind {
    fn suffix(self) -> &'static str {
        match self {
            Self::Selection => "_semantic_tests.json",
            Self::Expectations => "_semantic_rewrites.json",
            Self::DbtFailures => "_expected_failures.json",
            Self::DbtRewrites => "_expected_rewrites.json",
        }
    }

    /// The key at the root that holds the entries.
    pub fn body_key(self) -> &'static str {
        match self {
            Self::Selection => "semantics",
            Self::Expectations => "tests",
            Self::DbtFailures => "expected_failures",
            Self::DbtRewrites => "expected_rewrites",
        }
    }

    pub fn is_dbt(self) -> bool {
        DBT.contains(&self)
    }
}

/// Two paths that are checked together, whether or not both exist.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layout {
    /// The folder and the start of the name that both share.
    stem: String,
    kinds: [Kind; 2],
}

/// One path of a layout in one snapshot.
#[derive(Clone)]
pub struct Slot {
    pub kind: Kind,
    pub path: String,
    pub file: Option<File>,
}

impl Layout {
    /// The layout that `path` is part of. `top_name` names the folder that paths start from.
    pub fn of(path: &str, top_name: &str) -> Option<Self> {
        let among = |kinds: [Kind; 2]| {
            let stem = kinds.iter().find_map(|kind| path.strip_suffix(kind.suffix()))?;
            Some(Self { stem: stem.to_owned(), kinds })
        };
        // Many projects have an `x_expected_failures.json`; only the folder makes it rocjitsu's.
        let folder = Some(path::name(path::parent(path))).filter(|name| !name.is_empty()).unwrap_or(top_name);
        among(SEMANTIC).or_else(|| among(DBT).filter(|_| folder == "dbt"))
    }

    pub fn paths(&self) -> [String; 2] {
        self.kinds.map(|kind| format!("{}{}", self.stem, kind.suffix()))
    }

    pub fn slots(&self, snapshot: &dyn Snapshot) -> Result<[Slot; 2]> {
        let [first, second] = self.paths();
        let slot = |kind, path: String| snapshot.file(&path).map(|file| Slot { kind, path, file });
        Ok([slot(self.kinds[0], first)?, slot(self.kinds[1], second)?])
    }
}

impl Slot {
    /// A selection and its expectations, whatever they are called.
    pub fn of_named(selection: File, expectations: File) -> [Self; 2] {
        let slot = |kind, file: File| Self { kind, path: file.path().to_owned(), file: Some(file) };
        [slot(Kind::Selection, selection), slot(Kind::Expectations, expectations)]
    }
}
