//! `import`: places graphs in the bundle tree, each as a case of a sweep.

mod placer;
mod sources;

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

pub use placer::{Action, Placement};
pub use sources::{Sources, metadata_value};

use crate::bundle::edit::Extension;
use crate::bundle::layout::{Finder, Layout, is_root_name};
use crate::bundle::neighbours::{Neighbourhood, summarize_others};
use crate::bundle::summary::{Reading, Summary};
use crate::failure::{Failure, Result};
use crate::lint::{FileChange, Job, Outcome, Severity, Site};
use crate::progress::Progress;
use crate::snapshot::path;
use crate::wording::quote;
use placer::Placer;
pub use sources::Source;

pub struct Request<'a> {
    pub root: &'a str,
    /// Where the root is on disk.
    pub location: &'a Path,
    pub sources: &'a [Source],
    /// Whether to add a duplicate all the same.
    pub force: bool,
}

pub struct Import {
    /// One for each source.
    pub placements: Vec<Placement>,
    pub writes: Vec<(Site, Vec<FileChange>)>,
}

/// What the import would do, or the faults of the tree that keep it from being sure.
pub fn plan(job: &Job<'_>, request: &Request<'_>) -> Result<std::result::Result<Import, Outcome>> {
    let mut above = path::ancestors(request.root).filter(|folder| is_root_name(path::name(folder)));
    if let Some(root) = above.next().filter(|root| *root != request.root) {
        let failure = Failure::new(format!("--bundle-dir names a folder inside {}", quote(path::name(root))));
        return Err(failure.help("name that root itself, and choose the tier with --tier"));
    }
    let roots = BTreeSet::from([request.root.to_owned()]);
    let layouts = Finder::new(job.config, &[]).bundles_excluded_or_not(job.files, &roots)?;
    let is_migration = request.sources.iter().any(|source| source.is_capture);
    let neighbourhood = Neighbourhood::for_import(request.sources.iter().map(|source| &source.incoming.graph));
    let mut outcome = Outcome::default();
    // A capture's C++ test may be placed in a bundle of any other shape.
    let neighbourhood = Some(&neighbourhood).filter(|_| !is_migration);
    let mut bundles = summarize_others(&layouts.iter().collect::<Vec<&Layout>>(), neighbourhood, false, &mut outcome);
    for bundle in &mut bundles {
        bundle.is_open &= !bundle.layout.is_excluded(job.config);
    }

    // A sweep that cannot be read may hold the very graph.
    let kinds: BTreeSet<&str> = request.sources.iter().map(|source| &*source.first_node_type).collect();
    let may_hold_one = |bundle: &&Summary| {
        let text = bundle.layout.graph.as_ref().and_then(|file| file.read().ok()).unwrap_or_default();
        let holds = |word: &str| memchr::memmem::find(&text, word.as_bytes()).is_some();
        let could_be_anything = !holds("\"type\"") && (bundle.layout.is_sweep() || !text.trim_ascii().is_empty());
        !bundle.layout.is_excluded(job.config) && (could_be_anything || kinds.iter().any(|kind| holds(kind)))
    };
    for bundle in bundles.iter().filter(|bundle| bundle.is_unreadable() && !request.force).filter(may_hold_one) {
        let layout = Layout { pointers: Vec::new(), support: None, ..bundle.layout.clone() };
        outcome.findings.extend(Summary::of(&layout, Reading::default()).outcome.findings);
    }
    outcome.findings.retain(|finding| finding.severity == Severity::Error);
    if !outcome.findings.is_empty() || !outcome.failures.is_empty() {
        outcome.notes.push(
            "Duplicates cannot be ruled out, so nothing was imported. Mend these files, or use --force.".to_owned(),
        );
        return Ok(Err(outcome));
    }

    let (mut placer, progress) =
        (Placer::new(request, &layouts, &bundles), Progress::new("Placing graphs", request.sources.len()));
    let placements =
        request.sources.iter().map(|source| placer.place(source)).inspect(|_| progress.advance(1)).collect();
    let finish = |extension: Extension| {
        let (site, folder) = (extension.layout.site(), extension.layout.folder().to_owned());
        let refused = |why| Failure::new(format!("cannot extend {folder}: {why}")).help("nothing was written");
        Ok((site, extension.finish().map_err(refused)?))
    };
    let writes = placer.into_extensions().into_par_iter().map(finish).collect::<Result<_>>()?;
    Ok(Ok(Import { placements, writes }))
}
