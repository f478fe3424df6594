use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use rayon::prelude::*;

use super::Check;
use super::library_type_folder;
use crate::document::{Location, Node, flow_text};
use crate::failure::Result;
use crate::lint::{Finding, Job, Level, Outcome, Rule, Runs};
use crate::snapshot::Snapshot;
use crate::snapshot::{File, fetch, path};
use crate::tensile::check::Reviewed;
use crate::tensile::model::{Dialect, Logic};
use crate::tensile::review::Reviewer;
use crate::wording::{quote, series};

static RULE: Rule = Rule {
    name: "sibling-devices",
    level: Level::Warning,
    summary: "Logic files of one name list different devices",
    finds: "tensilelite logic files with the same name, schedule and architecture that list different devices. \
            Files are compared within the nearest folder named `Logic`, or else the repository. A chip's folder, \
            such as `gfx950_id75a3`, stands apart.",
    cost: "The files become one library, so a device that only some of them list misses the kernels of the \
           others.",
    remedy: "List the same devices in all of them.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check::of(&RULE);

/// The hardware that a tensilelite logic file serves.
#[derive(Clone)]
pub struct Target {
    /// The schedule, the architecture and what narrows that.
    platform: [Option<u64>; 4],
    devices: BTreeSet<String>,
    at: Location,
}

impl Target {
    pub fn of(logic: &Logic<'_>) -> Option<Self> {
        let list = logic.devices().filter(|_| logic.dialect == Dialect::Tensilelite)?;
        let platform = [logic.schedule(), logic.architecture(), logic.hardware("CUCount"), logic.hardware("IsAPU")];
        let devices = if list.is_list() { list.items().map(flow_text).collect() } else { [flow_text(list)].into() };
        Some(Self { platform: platform.map(|part| part.map(Node::digest)), devices, at: list.location() })
    }

    /// Equal for siblings.
    fn family(&self) -> impl Ord {
        let path = self.at.path();
        let is_chip = |folder: &&str| {
            let id = folder.rsplit_once("_id").map_or("", |(_, id)| id);
            !id.is_empty() && id.bytes().all(|digit| digit.is_ascii_hexdigit())
        };
        (path::name(path), self.platform, logic_root(path), path.rsplit('/').skip(1).find(is_chip))
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        (self.platform, &self.devices) == (other.platform, &other.devices)
    }
}

/// A monorepo has a tree of logic files for each of its libraries.
fn logic_root(file: &str) -> Option<&str> {
    path::ancestors(file).skip(1).find(|folder| path::name(folder).eq_ignore_ascii_case("logic"))
}

struct Sibling<'a> {
    target: Target,
    /// `None` for a file that is only read for comparison.
    reviewed: Option<&'a Reviewed>,
}

pub fn compare(job: &Job<'_>, reviewer: &Reviewer, files: &[Reviewed], outcome: &mut Outcome) -> Result<()> {
    let selected =
        files.iter().filter_map(|file| Some(Sibling { target: file.review.target.clone()?, reviewed: Some(file) }));
    let mut siblings: Vec<Sibling<'_>> = selected.collect();
    let others = namesakes(job, files)?;
    fetch(&others)?;
    let targets: Vec<Target> = others.par_iter().filter_map(|file| reviewer.target(file)).collect();
    siblings.extend(targets.into_iter().map(|target| Sibling { target, reviewed: None }));
    siblings.sort_by(|a, b| (a.target.family(), a.target.at.path()).cmp(&(b.target.family(), b.target.at.path())));

    for family in siblings.chunk_by(|a, b| a.target.family() == b.target.family()) {
        let is_divided = family.iter().any(|sibling| sibling.target != family[0].target);
        if !is_divided || family.iter().all(|sibling| sibling.reviewed.is_none()) {
            continue;
        }
        let was_divided = divided_before(job, reviewer, family)?;
        for (sibling, is_old) in family.iter().zip(was_divided) {
            let is_reported = sibling.reviewed.is_some()
                || !job.bases.is_empty() && !is_old && job.selection.contains(sibling.target.at.path());
            if let Some(other) = family.iter().find(|other| is_reported && other.target != sibling.target) {
                outcome.report(differs(&sibling.target, &other.target).existing(is_old));
            }
        }
    }
    Ok(())
}

/// The files that were not reviewed, but have the name of one that was.
fn namesakes(job: &Job<'_>, files: &[Reviewed]) -> Result<Vec<File>> {
    let known: HashSet<&str> = files.iter().map(|file| file.file.path()).collect();
    let paths = files.iter().filter(|file| file.review.target.is_some()).map(|file| file.file.path());
    let names: HashSet<&str> = paths.clone().map(path::name).collect();
    let has_git = paths.clone().any(|path| logic_root(path).is_none()) && (job.committed)()?.is_some();
    let roots = paths.filter_map(|file| {
        // Without git the top is that of the file system, so only the folders of other types are searched.
        let (above, folder) = path::split(path::parent(file));
        logic_root(file).or(has_git.then_some("")).or(library_type_folder::named_by(folder).map(|_| above))
    });
    let mut found = BTreeMap::new();
    for root in roots.collect::<BTreeSet<_>>() {
        for file in job.files.files_under(root)? {
            if names.contains(file.name()) && !known.contains(file.path()) && !job.config.excludes(file.path()) {
                found.insert(file.path().to_owned(), file);
            }
        }
    }
    Ok(found.into_values().collect())
}

/// For each sibling, whether it differed from another in some base.
fn divided_before(job: &Job<'_>, reviewer: &Reviewer, family: &[Sibling<'_>]) -> Result<Vec<bool>> {
    let mut was_divided = vec![false; family.len()];
    for (number, base) in job.bases.iter().enumerate() {
        let mut targets = Vec::new();
        for sibling in family {
            let file = match sibling.reviewed {
                Some(file) => file.predecessors[number].clone(),
                None => base.files.file(sibling.target.at.path())?,
            };
            fetch(&file)?;
            targets.push(file.and_then(|file| reviewer.target(&file)));
        }
        for (was_divided, before) in was_divided.iter_mut().zip(&targets) {
            let mut pairs = before.iter().flat_map(|before| targets.iter().flatten().map(move |other| (before, other)));
            *was_divided |= pairs.any(|(before, other)| before.family() == other.family() && before != other);
        }
    }
    Ok(was_divided)
}

fn differs(this: &Target, other: &Target) -> Finding {
    let only_in = |these: &Target, others: &Target| {
        series(these.devices.difference(&others.devices).map(|name| quote(name)), "and")
    };
    let label = |lacked: String, extra: String| {
        if lacked.is_empty() { format!("also lists {extra}") } else { format!("lacks {lacked}") }
    };
    let folder = quote(path::name(path::parent(other.at.path())));
    let message =
        format!("the file of this name in {folder} lists other devices, so some devices get only part of the kernels");
    RULE.finding(this.at.clone(), "devices", message)
        .label(label(only_in(other, this), only_in(this, other)))
        .related(other.at.clone(), label(only_in(this, other), only_in(other, this)))
        .help("list the same devices in both files")
}
