//! `list`: every test, with what tells it from the others at a glance.

use rayon::prelude::*;

use crate::bundle::layout::{Finder, Layout, sanitize};
use crate::bundle::model::{Bundle, Tensor, Test, Value, lead_shape};
use crate::document::Node;
use crate::failure::{Failure, Result};
use crate::lint::{Job, Outcome, Severity};

#[derive(Clone, serde::Serialize)]
pub struct Listed {
    pub name: String,
    pub id: String,
    pub path: String,
    /// Both are `None` for a test that does not come out as a graph.
    pub data_type: Option<String>,
    pub shape: Option<Vec<i64>>,
}

/// The tests of the selected bundles, and why any could not be listed.
pub fn run(job: &Job<'_>) -> Result<(Vec<Listed>, Vec<Failure>)> {
    let leads = job.leads()?;
    let finder = Finder::new(job.config, &leads);
    let mut layouts = finder.bundles(job.files, &finder.roots(job.files, &leads)?)?;
    layouts.retain(|layout| layout.runs() && layout.files().any(|file| job.selection.contains(file.path())));
    let (tests, failures): (Vec<_>, Vec<_>) = layouts.par_iter().with_max_len(1).map(of_bundle).unzip();
    Ok((tests.into_iter().flatten().collect(), failures.into_iter().flatten().collect()))
}

fn of_bundle(layout: &Layout) -> (Vec<Listed>, Vec<Failure>) {
    let (mut tests, mut outcome, suite) = (Vec::new(), Outcome::default(), layout.suite());
    let layout = Layout { metadata: None, pointers: Vec::new(), ..layout.clone() };
    let bundle = Bundle::load(&layout, false, &mut outcome);
    bundle.for_each_test(|test| tests.push(listed(test, &suite)));
    let is_parsed = bundle.graph.is_some() && bundle.sweep.is_some() == layout.is_sweep();
    let unparsed = outcome.findings.into_iter().filter(|finding| !is_parsed && finding.severity == Severity::Error);
    outcome.failures.extend(unparsed.map(Failure::from));
    (tests, outcome.failures)
}

fn listed(test: &Test<'_>, suite: &str) -> Listed {
    let tensors = test.graph.iter().flat_map(|graph| &graph.tensors);
    let dims = |tensor: &&Tensor<'_>| {
        tensor.value.get("dims").into_iter().flat_map(Value::items).filter_map(Node::as_int).collect::<Vec<_>>()
    };
    let lead = lead_shape(tensors, dims);
    // A template's fixed `io_data_type` is often a mere `float`; the tensor then knows better.
    let io = test.graph.as_ref().and_then(|graph| graph.root.get("io_data_type")).filter(|io| !test.shares(io.node));
    let data_type = io.and_then(|io| io.node.as_str()).or_else(|| lead.as_ref()?.0.value.text("data_type"));
    Listed {
        name: format!("{suite}.{}", sanitize(test.id)),
        id: test.id.to_owned(),
        path: test.at.path().to_owned(),
        data_type: data_type.map(str::to_owned),
        shape: lead.map(|(_, dims)| dims),
    }
}
