//! `sweeplint import`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::{Map, Value};

use super::{Output, Status};
use crate::bundle::commands::import::{self, Action, Request, Sources, metadata_value};
use crate::bundle::{TIERS, is_root_name};
use crate::engine::{self, Options};
use crate::failure::{Context, Failure, Result};
use crate::fix::{Mode, Session};
use crate::lint::Safety;
use crate::report::{self, Frame};

/// Add graphs to the bundle tree as cases of sweeps, unless they are there already
///
/// Each graph joins a sweep of its tier that it fits, else one whose template can be widened for it,
/// else a new one. `X.meta.json` beside a graph is read, and the flags override it. If any graph is
/// refused, nothing is written.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("input").required(true).multiple(true))]
#[command(after_help = "Examples:
  sweeplint import --graph conv.json --bundle-dir integration-test-bundles --seed 7
  sweeplint import --capture-dir captured --bundle-dir integration-test-bundles")]
pub struct Arguments {
    /// A graph to import; may be repeated
    #[arg(long, value_name = "FILE", num_args = 1.., group = "input")]
    graph: Vec<PathBuf>,

    /// Import all that `--capture-bundles` wrote to this folder
    #[arg(long, value_name = "DIR", group = "input")]
    capture_dir: Option<PathBuf>,

    /// The bundle root
    #[arg(long, value_name = "DIR")]
    bundle_dir: PathBuf,

    /// The tier to add to [default: quick, or the one that a capture's suite names]
    #[arg(long, value_parser = TIERS)]
    tier: Option<String>,

    /// Set a key of the metadata; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = metadata_pair)]
    meta: Vec<(String, Value)>,

    /// Set the seed of the random inputs
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,

    /// Say what would be done, and write nothing
    #[arg(long)]
    dry_run: bool,

    /// Add a graph even if it is a duplicate
    #[arg(long)]
    force: bool,

    /// Exit with 1 if a graph is a duplicate
    #[arg(long)]
    strict: bool,
}

fn metadata_pair(pair: &str) -> std::result::Result<(String, Value), String> {
    let (key, text) = pair.split_once('=').filter(|(key, _)| !key.is_empty()).ok_or("expected KEY=VALUE")?;
    Ok((key.to_owned(), metadata_value(key, text)?))
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Status> {
        let metadata: Map<String, Value> =
            self.meta.iter().cloned().chain(self.seed.map(|seed| ("seed".to_owned(), seed.into()))).collect();
        let named = Sources {
            graphs: &self.graph,
            capture_dir: self.capture_dir.as_deref(),
            tier: self.tier.as_deref(),
            metadata: &metadata,
        };
        let sources = match named.load()? {
            Ok(sources) => sources,
            Err(faults) => return Ok(output.refuse(faults, &Frame::here())),
        };
        // Any other name that does not exist is more likely a typo than a new tree.
        if !self.dry_run
            && !self.bundle_dir.exists()
            && self.bundle_dir.file_name().is_some_and(|name| is_root_name(&name.to_string_lossy()))
        {
            std::fs::create_dir_all(&self.bundle_dir)
                .context(|| format!("cannot create {}", self.bundle_dir.display()))?;
        }
        let (workspace, root) = engine::bundle_root(&self.bundle_dir)?;
        let (frame, location) = (Frame::of(&workspace)?, workspace.top().join(&root));
        let mut session =
            Session::new(workspace.top(), Mode { up_to: Safety::Safe, is_preview: self.dry_run }).within(&location);
        session.lock(BTreeSet::from([root.clone()]))?;

        let options = Options { bundle_root: Some(root.clone()), ..Options::default() };
        let request = Request { root: &root, location: &location, sources: &sources, force: self.force };
        let import = match engine::in_work_tree(&workspace, std::slice::from_ref(&root), &options, |job| {
            import::plan(job, &request)
        })? {
            Ok(import) => import,
            Err(faults) => return Ok(output.refuse(faults, &frame)),
        };
        let is_refused = import.placements.iter().any(|placement| {
            matches!(placement.action, Action::Conflicts(_) | Action::Unfit)
                || self.strict && placement.duplicate_of.is_some()
        });
        for (site, changes) in import.writes.iter().filter(|(_, changes)| !is_refused && !changes.is_empty()) {
            session
                .accept(site, changes)
                .map_err(|why| Failure::new(format!("cannot import: {why}")).help("nothing was written"))?;
        }
        for note in session.finish()?.1 {
            Output::say(&note);
        }
        output.deliver(None, |_| {
            report::import::render(&sources, &import.placements, &frame, !is_refused && !self.dry_run)
        })?;
        Ok(if is_refused { Status::Findings } else { Status::Passed })
    }
}
