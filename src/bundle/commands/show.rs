//! `show`: one case as the graph that the loader makes of it.

use std::path::Path;

use crate::bundle::layout::{Layout, SWEEP_FILE, TEMPLATE_FILE};
use crate::bundle::model::Bundle;
use crate::bundle::rules::VERIFY_CHECKS;
use crate::document::pretty_json;
use crate::failure::{Failure, Result};
use crate::lint::{Outcome, Severity};
use crate::snapshot::{File, path, require_existing};
use crate::wording::{nearest, quote};

/// The graph as JSON, or else the findings that keep the case from expanding.
pub fn run(sweep: &Path, id: &str) -> Result<std::result::Result<String, Outcome>> {
    require_existing(sweep, sweep)?;
    let folder = if sweep.is_dir() { sweep } else { sweep.parent().unwrap_or(sweep) };
    let file =
        |name| require_existing(&folder.join(name), &folder.join(name)).map(|()| File::on_disk(&folder.join(name)));
    let (template, cases) = (file(TEMPLATE_FILE)?, file(SWEEP_FILE)?);
    let key = path::join(path::parent(cases.path()), "");
    let layout = Layout { key, graph: Some(template), sweep: Some(cases), ..Layout::default() };

    let mut outcome = Outcome::default();
    let bundle = Bundle::load(&layout, false, &mut outcome);
    if bundle.named_cases().next().is_some() && bundle.named_cases().all(|(.., known)| known != id) {
        let help = match nearest(id, bundle.named_cases().map(|(.., known)| known)) {
            Some(known) => format!("did you mean {}?", quote(known)),
            None => "`sweeplint list` shows the cases of a sweep".to_owned(),
        };
        return Err(Failure::new(format!("{} has no case {}", folder.display(), quote(id))).help(help));
    }
    let mut graph = None;
    bundle.for_each_test(|test| {
        if test.id == id && test.same_id.is_none() {
            graph = test.expansion.graph.map(|graph| pretty_json(&graph.to_json()));
            for check in VERIFY_CHECKS {
                (check.test)(test, &mut outcome.findings);
            }
        }
    });
    for check in VERIFY_CHECKS {
        (check.bundle)(&bundle, &mut outcome.findings);
    }
    outcome.findings.retain(|finding| finding.severity == Severity::Error);
    Ok(graph.ok_or(outcome))
}
