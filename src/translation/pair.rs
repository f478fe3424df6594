//! Two files that belong together, parsed.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::layout::{Kind, Slot};
use crate::document::{Document, Member, Node, Syntax};
use crate::lint::{Outcome, load};

pub const COUNT_KEY: &str = "instructions_requiring_rewrite";

/// For each test, the count on which the translator and the run agree.
pub type Counts = Arc<HashMap<String, u64>>;

pub struct Pair {
    pub sides: [Side; 2],
    /// Empty unless the artifacts of a run were read.
    pub agreed: Counts,
}

pub struct Side {
    pub slot: Slot,
    /// `None` if the file is absent or does not parse.
    pub document: Option<Document>,
}

/// A test name or a digest, with what the file says of it. In a selection, `key` and `value` are the same string.
pub type Entry<'a> = Member<'a>;

/// The entries of a file by name, in its order. Of a name that is listed twice, the first counts.
pub type Entries<'a> = IndexMap<&'a str, Entry<'a>>;

impl Pair {
    /// Reads both files. `outcome` gets the findings of the shared rules.
    pub fn load(slots: [Slot; 2], outcome: &mut Outcome) -> Self {
        let sides = slots.map(|slot| {
            let document = slot.file.as_ref().and_then(|file| load::document(file, Syntax::Json, outcome));
            Side { slot, document }
        });
        Self { sides, agreed: Counts::default() }
    }

    pub fn side(&self, kind: Kind) -> Option<&Side> {
        self.sides.iter().find(|side| side.slot.kind == kind)
    }

    /// The entries of one file; `None` if it has none to compare, for which another rule gives the reason.
    pub fn entries(&self, kind: Kind) -> Option<Entries<'_>> {
        Some(self.side(kind)?.entries()).filter(|entries| !entries.is_empty())
    }

    /// The selected and the pinned tests, less those whose names are invalid.
    pub fn tests(&self) -> Option<(Entries<'_>, Entries<'_>)> {
        let valid = |kind| {
            let mut entries = self.entries(kind)?;
            entries.retain(|name, _| name_fault(name).is_none());
            Some(entries)
        };
        valid(Kind::Selection).zip(valid(Kind::Expectations))
    }
}

impl Side {
    pub fn body(&self) -> Option<Member<'_>> {
        self.document.as_ref()?.root().member(self.slot.kind.body_key())
    }

    /// Every entry, repeated names included.
    pub fn listed(&self) -> impl Iterator<Item = Entry<'_>> {
        let is_list = self.slot.kind == Kind::Selection;
        let body = self.body().map(|body| body.value).filter(|body| body.is_list() == is_list);
        body.into_iter().flat_map(|body| {
            let names = body.items().filter_map(|item| Some(Entry { name: item.as_str()?, key: item, value: item }));
            names.chain(body.members())
        })
    }

    pub fn entries(&self) -> Entries<'_> {
        let mut entries = Entries::new();
        for entry in self.listed() {
            entries.entry(entry.name).or_insert(entry);
        }
        entries
    }
}

/// The number that `value` pins, if it is a count at all.
pub fn as_count(value: Node<'_>) -> Option<u64> {
    u64::try_from(value.as_int()?).ok()
}

/// Why `name` cannot be the file name of a test program, as the end of a sentence.
pub fn name_fault(name: &str) -> Option<&'static str> {
    if name.is_empty() {
        Some("is empty")
    } else if name.contains(['/', '\\']) || matches!(name, "." | "..") {
        Some("is a path")
    } else if name.contains(['*', '?', '[', ']']) {
        Some("holds a glob character")
    } else if name.contains(char::is_control) || name.trim() != name {
        Some("holds a control character or an outer space")
    } else {
        None
    }
}
