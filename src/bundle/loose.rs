//! Finds the sweep that could hold a single graph as one more case.

use std::sync::OnceLock;

use super::edit::fit;
use super::expand::Template;
use super::model::{Graph, Outline, Value};
use super::summary::Summary;

/// The sweeps that may take more cases, each with its number in the caller's list.
pub struct Hosts<'a> {
    /// Few templates get past their outline, so each is read only then.
    sweeps: Vec<(usize, &'a Summary, Outline, OnceLock<Option<Template<'a>>>)>,
}

impl<'a> Hosts<'a> {
    pub fn among(bundles: impl Iterator<Item = (usize, &'a Summary)>) -> Self {
        let host = |(number, bundle): (usize, &'a Summary)| {
            let template = bundle.graph.as_ref().filter(|_| bundle.layout.is_sweep() && bundle.is_open)?;
            Some((number, bundle, Outline::of(template), OnceLock::new()))
        };
        let mut sweeps: Vec<_> = bundles.filter_map(host).collect();
        sweeps.sort_by_key(|(_, bundle, ..)| &bundle.layout.key);
        Self { sweeps }
    }

    /// The sweep of its tier that `single` fits: the one it lies in, else the first by path.
    pub fn first_for(&self, single: &Summary) -> Option<(usize, &'a Summary)> {
        let (layout, document) =
            (&single.layout, single.graph.as_ref().filter(|_| single.is_open && !single.layout.is_sweep())?);
        let (root, outline) = (Value::of(document.root()), Outline::of(document));
        let graph = Graph::of(&root)?;
        let around =
            self.sweeps.iter().filter(|(_, host, ..)| Some(host.layout.folder()) == layout.hidden_by.as_deref());
        let mut hosts = around.chain(&self.sweeps).filter(|(_, host, theirs, _)| {
            theirs.could_match(&outline) && host.layout.root == layout.root && host.layout.tier == layout.tier
        });
        let host = hosts.find(|(_, host, _, template)| {
            let template = template.get_or_init(|| Template::new(host.graph.as_ref()?.root()));
            template.as_ref().is_some_and(|template| fit(&graph, template).is_some())
        });
        host.map(|(number, host, ..)| (*number, *host))
    }
}
