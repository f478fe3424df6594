//! A bundle's parsed files, and the walk over its tests.

use foldhash::{HashMap, HashMapExt};

use super::{Golden, Graph, Test, Value};
use crate::bundle::expand::{Expander, Expansion, Template};
use crate::bundle::layout::Layout;
use crate::document::{Document, Location, Node, Syntax};
use crate::lint::{Outcome, load};
use crate::snapshot::File;

/// A document is `None` if its file is missing or cannot be parsed.
pub struct Bundle<'a> {
    pub layout: &'a Layout,
    pub graph: Option<Document>,
    pub sweep: Option<Document>,
    pub metadata: Option<Document>,
    pub support: Option<Document>,
    /// One for each of the layout's pointers.
    pub pointers: Vec<Option<Document>>,
}

impl<'a> Bundle<'a> {
    /// Loads what makes up the tests and, if `with_claims`, the support file.
    pub fn load(layout: &'a Layout, with_claims: bool, outcome: &mut Outcome) -> Self {
        let mut json = |file: Option<&File>| load::document(file?, Syntax::Json, outcome);
        Self {
            layout,
            graph: json(layout.graph.as_ref()),
            sweep: json(layout.sweep.as_ref()),
            metadata: json(layout.metadata.as_ref()),
            support: json(layout.support.as_ref().filter(|_| with_claims)),
            pointers: layout.pointers.iter().map(|file| load::document(file, Syntax::Yaml, outcome)).collect(),
        }
    }

    /// The `cases` list, if the sweep has one.
    pub fn cases(&self) -> Option<Node<'_>> {
        self.sweep.as_ref()?.root().get("cases").filter(|cases| cases.is_list())
    }

    /// Each case that has an id, with the token of the id.
    pub fn named_cases(&self) -> impl Iterator<Item = (Node<'_>, Node<'_>, &str)> {
        self.cases().into_iter().flat_map(Node::items).filter_map(|case| {
            let at = case.get("id")?;
            Some((case, at, at.as_str().filter(|id| !id.is_empty())?))
        })
    }

    /// Whether the graph's file parses and is meant as a graph, however faulty.
    pub fn holds_graph(&self) -> bool {
        self.graph.as_ref().is_some_and(|graph| graph.root().get("nodes").or(graph.root().get("tensors")).is_some())
    }

    /// The key of the first engine that claims any of these tests.
    pub fn first_claim(&self) -> Option<Node<'_>> {
        let mut engines = self.support.as_ref()?.root().get("claims")?.members();
        engines.find(|engine| engine.value.len() > 0).map(|engine| engine.key)
    }

    /// Whether a tool regenerates this sweep, so that nothing else may write to it.
    pub fn is_generated(&self) -> bool {
        self.sweep.as_ref().is_some_and(|sweep| sweep.root().given("import_mode").is_some())
    }

    pub fn for_each_test(&self, mut visit: impl FnMut(&Test<'_>)) {
        if self.layout.is_sweep() {
            self.for_each_case(visit);
        } else if let Some(file) = &self.layout.graph {
            let root = self.graph.as_ref().map(|graph| Value::of(graph.root()));
            let name = root.as_ref().map(|root| root.get("name").unwrap_or(root).node);
            visit(&Test {
                bundle: self,
                id: self.layout.stem(),
                at: name.map_or_else(|| Location::of_file(file), Node::location),
                same_id: None,
                case: None,
                metadata: self.metadata.as_ref().map(Document::root),
                template: None,
                expansion: &Expansion::default(),
                graph: root.as_ref().and_then(Graph::of),
                golden: Golden::of_single_graph(self),
                repeats_the_template: false,
            });
        }
    }

    fn for_each_case(&self, mut visit: impl FnMut(&Test<'_>)) {
        let template = self.graph.as_ref().and_then(|template| Template::new(template.root()));
        let mut expander = template.as_ref().map(Expander::new);
        let mut ids = HashMap::with_capacity(self.cases().map_or(0, Node::len));
        let mut has_shown_the_template = false;
        for (case, at, id) in self.named_cases() {
            let expansion = expander.as_mut().map(|expander| expander.expand(case)).unwrap_or_default();
            let test = Test {
                bundle: self,
                id,
                at: at.location(),
                same_id: ids.insert(id, at),
                case: Some(case),
                metadata: case.given("metadata"),
                template: template.as_ref(),
                graph: expansion.graph.and_then(Graph::of),
                expansion: &expansion,
                golden: Golden::of_case(case, self),
                repeats_the_template: has_shown_the_template && !expansion.is_patched,
            };
            has_shown_the_template =
                has_shown_the_template || !expansion.is_patched && test.graph_meant_to_be_valid().is_some();
            visit(&test);
        }
    }
}
