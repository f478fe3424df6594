//! From a template and a case to a graph, as hipDNN's C++ loader does it.
//!
//! The order is the loader's: prune `absent_tensors`, fill the placeholders,
//! then apply `add_tensors`, `node_patches` and `tensor_patches`.

mod absent;
mod bind;
mod fault;
mod patch;
mod template;

pub use bind::Unread;
pub use fault::Fault;
pub use template::{Hole, Template};

use super::model::Value;
use crate::document::Node;

/// Expands one case after another into the same tree.
pub struct Expander<'a> {
    template: &'a Template<'a>,
    binder: bind::Binder<'a>,
    filled: Value<'a>,
    /// A copy of `filled`, for a case that changes its structure.
    patched: Option<Value<'a>>,
}

#[derive(Default)]
pub struct Expansion<'a> {
    /// `None` if the loader would give up on the case.
    pub graph: Option<&'a Value<'a>>,
    /// Whether the case may have changed more than the placeholders.
    pub is_patched: bool,
    pub faults: Vec<Fault<'a>>,
    /// The case's values that no placeholder reads.
    pub unread: Vec<Unread<'a>>,
    /// The UIDs of `absent_tensors`, sorted, each with its token.
    pub absent: Vec<(i64, Node<'a>)>,
    /// Each field that a patch removes: the tensor's UID and the token of the field's name.
    pub removals: Vec<(i64, Node<'a>)>,
}

impl<'a> Expander<'a> {
    pub fn new(template: &'a Template<'a>) -> Self {
        Self { template, binder: bind::Binder::new(template), filled: template.root.clone(), patched: None }
    }

    pub fn expand(&mut self, case: Node<'a>) -> Expansion<'_> {
        let mut expansion = Expansion::default();
        if !self.template.is_expandable {
            return expansion;
        }
        let is_plain = case.members().all(|member| matches!(member.name, "id" | "values" | "metadata" | "golden"));
        if !is_plain {
            absent::read(case, self.template, &mut expansion);
        }
        if !expansion.is_dropped() {
            self.binder.bind(case, &mut expansion);
        }
        if expansion.is_dropped() {
            return expansion;
        }
        self.binder.fill(&mut self.filled);
        let graph = if is_plain {
            &self.filled
        } else {
            let graph = self.patched.insert(self.filled.clone());
            absent::prune(graph, &expansion);
            patch::apply(case, graph, &mut expansion);
            graph
        };
        let is_dropped = expansion.is_dropped();
        Expansion { graph: Some(graph).filter(|_| !is_dropped), is_patched: !is_plain, ..expansion }
    }
}

impl<'a> Expansion<'a> {
    fn is_dropped(&self) -> bool {
        self.faults.iter().any(|fault| !matches!(fault, Fault::Mistyped { is_ignored: true, .. }))
    }

    /// The token in `absent_tensors` that names `uid`.
    pub fn absence(&self, uid: i64) -> Option<Node<'a>> {
        self.absent.binary_search_by_key(&uid, |entry| entry.0).ok().map(|index| self.absent[index].1)
    }
}
