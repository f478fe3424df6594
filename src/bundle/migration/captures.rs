//! The graphs that `--capture-bundles` saves: `SUITE/CASE/CASE.json` with `CASE.meta.json`.

use std::path::Path;

use rayon::prelude::*;

use crate::bundle::layout::Layout;
use crate::bundle::rules::CAPTURE_CHECKS;
use crate::bundle::scope::TestRef;
use crate::bundle::summary::{Reading, Summary};
use crate::failure::{Failure, Result};
use crate::lint::{Outcome, Severity};
use crate::progress::Progress;
use crate::snapshot::{File, files_below, path};

pub struct Captures {
    /// The name of each capture's C++ test, in the order of `bundles`.
    sources: Vec<String>,
    bundles: Vec<Summary>,
}

/// Each capture below `folder`, in the order of their paths, with the name of its C++ test.
pub fn capture_layouts(folder: &Path) -> Result<Vec<(String, Layout)>> {
    let (top, files) = files_below(folder)?;
    let capture = |file: &File| {
        let (suite, case) = path::split(path::below(path::parent(file.path()), &top)?);
        let stem = file.path().strip_suffix(".json").filter(|stem| path::name(stem) == case)?;
        let metadata = format!("{stem}.meta.json");
        let metadata = files.binary_search_by_key(&&*metadata, File::path).ok().map(|place| files[place].clone());
        let layout = Layout {
            key: file.path().to_owned(),
            root: top.clone(),
            graph: Some(file.clone()),
            metadata,
            ..Layout::default()
        };
        Some((format!("{suite}.{case}"), layout))
    };
    let captures: Vec<_> = files.par_iter().filter_map(capture).collect();
    if captures.is_empty() {
        return Err(Failure::new(format!("{} holds no capture", folder.display()))
            .help("name the folder that `--capture-bundles` wrote, which holds `SUITE/CASE/CASE.json`"));
    }
    Ok(captures)
}

impl Captures {
    pub fn read(folder: &Path, outcome: &mut Outcome) -> Result<Self> {
        let (sources, layouts): (Vec<String>, Vec<Layout>) = capture_layouts(folder)?.into_iter().unzip();
        let progress = Progress::new("Reading captures", layouts.len());
        let read = |layout: Layout| {
            let mut capture = Summary::of(&layout, Reading { checks: CAPTURE_CHECKS, with_draws: true });
            capture.graph = None;
            progress.advance(1);
            capture
        };
        let mut bundles: Vec<Summary> = layouts.into_par_iter().map(read).collect();
        for capture in &mut bundles {
            let mut own = std::mem::take(&mut capture.outcome);
            // Captures are scratch files, so only what makes one unusable matters.
            own.findings.retain(|finding| finding.severity == Severity::Error);
            if !own.findings.is_empty() {
                for test in &mut capture.tests {
                    test.identity = None;
                }
            }
            outcome.absorb(Outcome { cases: 0, ..own });
        }
        Ok(Self { sources, bundles })
    }

    pub fn len(&self) -> usize {
        self.sources.len()
    }

    /// Each capture with the name of its C++ test.
    pub fn iter(&self) -> impl Iterator<Item = (&str, TestRef<'_>)> {
        TestRef::all_in(&self.bundles).map(|capture| (self.sources[capture.number].as_str(), capture))
    }
}
