//! A single graph on its way into a sweep.

use serde_json::{Value as Json, json};

use super::renumber::{Tokens, Uids};
use crate::bundle::layout::Layout;
use crate::bundle::model::{Bundle, Graph, Hasher, Identity, Value};
use crate::bundle::rules::LOAD_CHECKS;
use crate::document::Document;
use crate::lint::{Outcome, Severity};

pub struct Incoming {
    pub graph: Document,
    metadata: Option<Document>,
    pub identity: Identity,
    pub cpp_source: Option<String>,
    /// Whether it has a key that may hold a UID but is not known to, so that its numbers must stay.
    pub is_bound_to_its_uids: bool,
}

impl Incoming {
    /// `None`, with the reasons in `outcome`, if it would not load as a test.
    pub fn load(layout: &Layout, outcome: &mut Outcome) -> Option<Self> {
        let layout = Layout { hidden_by: None, support: None, pointers: Vec::new(), ..layout.clone() };
        let (mut own, mut facts) = (Outcome::default(), None);
        let bundle = Bundle::load(&layout, false, &mut own);
        for check in LOAD_CHECKS {
            (check.bundle)(&bundle, &mut own.findings);
        }
        bundle.for_each_test(|test| {
            for check in LOAD_CHECKS {
                (check.test)(test, &mut own.findings);
            }
            let in_graph = test.graph.as_ref().and_then(|graph| Tokens::of_graph(graph).unknown_key(graph.root.node));
            let in_metadata = test.metadata.and_then(|metadata| Tokens::of_metadata(metadata).unknown_key(metadata));
            let source = test.cpp_source().map(|(name, _)| name.to_owned());
            facts = Identity::of(test, &mut Hasher::default())
                .map(|identity| (identity, source, in_graph.or(in_metadata).is_some()));
        });
        own.findings.retain(|finding| finding.severity == Severity::Error);
        let facts = facts.filter(|_| own.findings.is_empty() && own.failures.is_empty());
        outcome.absorb(own);
        let (identity, cpp_source, is_bound_to_its_uids) = facts?;
        Some(Self { graph: bundle.graph?, metadata: bundle.metadata, identity, cpp_source, is_bound_to_its_uids })
    }

    pub fn with_graph<T>(&self, work: impl FnOnce(&Graph<'_>) -> Option<T>) -> Option<T> {
        work(&Graph::of(&Value::of(self.graph.root()))?)
    }

    /// All its metadata, in other numbers.
    pub fn metadata(&self, uids: &Uids) -> Json {
        let renumbered = |metadata: &Document| Tokens::of_metadata(metadata.root()).json(metadata.root(), uids);
        self.metadata.as_ref().map_or_else(|| json!({"format_version": 1}), renumbered)
    }
}
