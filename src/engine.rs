//! Runs every family over the work tree or a change, applies the configuration, and fixes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::document::Location;
use crate::failure::{Failure, Result};
use crate::fix::{Mode, Session};
use crate::lint::rules::unused_allow;
use crate::lint::{CONFIG_FILE, CensusSource, Config, Job, Outcome, Rule, Runs, Selection, baseline};
use crate::registry;
use crate::snapshot::{Change, Draft, File, Overlay, Snapshot, WorkTree, Workspace, path, require_existing};
use crate::wording::quote;

/// The choices of the command line that bear on what is found and fixed.
#[derive(Clone, Default)]
pub struct Options {
    pub config: Option<PathBuf>,
    pub select: Vec<&'static Rule>,
    pub ignore: Vec<&'static Rule>,
    pub fix: Option<Mode>,
    pub census: Option<PathBuf>,
    pub capture_dir: Option<PathBuf>,
    /// A folder of the workspace to take for a bundle root, whatever its name.
    pub bundle_root: Option<String>,
}

/// What is checked.
#[derive(Clone, Copy)]
enum Subject<'a> {
    Tree(&'a WorkTree),
    Change(&'a Change),
}

struct Run<'a> {
    workspace: &'a Workspace,
    selection: Selection,
    config: Config,
}

pub fn check_work_tree(workspace: &Workspace, paths: &[String], options: &Options) -> Result<Outcome> {
    let run = Run::new(workspace, paths, configuration(workspace, options)?);
    let mut tree = WorkTree::new(workspace, paths)?;
    let session = run.start_fixing(Subject::Tree(&tree), options.fix)?;
    if session.as_ref().is_some_and(Session::holds_a_lock) {
        tree = WorkTree::new(workspace, paths)?;
    }
    run.check_and_fix(Subject::Tree(&tree), session)
}

pub fn check_change(workspace: &Workspace, change: &Change, paths: &[String], options: &Options) -> Result<Outcome> {
    let run = Run::new(workspace, paths, configure(workspace, change.after().file(CONFIG_FILE)?, options)?);
    let session = run.start_fixing(Subject::Change(change), options.fix)?;
    let fresh =
        session.as_ref().is_some_and(Session::holds_a_lock).then(|| change.read_again(workspace)).transpose()?;
    run.check_and_fix(Subject::Change(fresh.as_ref().unwrap_or(change)), session)
}

/// Gives one family's command a job over the work tree.
pub fn in_work_tree<T>(
    workspace: &Workspace,
    paths: &[String],
    options: &Options,
    work: impl FnOnce(&Job<'_>) -> Result<T>,
) -> Result<T> {
    let run = Run::new(workspace, paths, configuration(workspace, options)?);
    run.command(Subject::Tree(&WorkTree::new(workspace, paths)?), work)
}

/// Gives one family's command a job over all of a change. No census is read.
pub fn in_change<T>(
    workspace: &Workspace,
    change: &Change,
    options: &Options,
    work: impl FnOnce(&Job<'_>) -> Result<T>,
) -> Result<T> {
    let mut config = configure(workspace, change.after().file(CONFIG_FILE)?, options)?;
    (config.census, config.capture_dir) = (None, None);
    Run::new(workspace, &[String::new()], config).command(Subject::Change(change), work)
}

/// The workspace of a folder given as `--bundle-dir`, and the folder's path in it.
pub fn bundle_root(named: &Path) -> Result<(Workspace, String)> {
    let found = Workspace::holding(&[named.to_owned()], CONFIG_FILE)?.pop().filter(|_| named.is_dir());
    let root = found.and_then(|(workspace, mut paths)| Some((workspace, paths.pop()?)));
    root.ok_or_else(|| Failure::new(format!("{} is not a folder", named.display())).help("name the bundle root"))
}

/// The configuration as the work tree has it.
pub fn configuration(workspace: &Workspace, options: &Options) -> Result<Config> {
    let location = workspace.top().join(workspace.home()).join(CONFIG_FILE);
    configure(workspace, File::if_there(&location), options)
}

fn configure(workspace: &Workspace, found: Option<File>, options: &Options) -> Result<Config> {
    let file = match &options.config {
        Some(named) => require_existing(named, named).map(|()| Some(File::on_disk(named)))?,
        None => found,
    };
    let mut config = Config::load(file.as_ref(), workspace, &registry::rules())?;
    config.choose_rules(options.select.clone(), options.ignore.clone());
    config.bundle_roots.extend(options.bundle_root.clone().map(|root| (root, None)));
    if let Some(census) = &options.census {
        config.census = Some(CensusSource::Named(census.clone()));
    }
    if let Some(folder) = &options.capture_dir {
        require_existing(folder, folder)?;
        config.capture_dir = Some(folder.clone());
    }
    Ok(config)
}

impl<'a> Run<'a> {
    fn new(workspace: &'a Workspace, paths: &[String], config: Config) -> Self {
        Self { workspace, selection: Selection::new(paths.iter().cloned()), config }
    }

    /// If this takes a lock, another writer may have had its turn, and `subject` must be read again.
    fn start_fixing(&self, subject: Subject<'_>, mode: Option<Mode>) -> Result<Option<Session>> {
        let Some(mode) = mode else { return Ok(None) };
        let mut homes = BTreeSet::new();
        for family in registry::FAMILIES {
            homes.extend(self.with_job(subject, &Draft::new(), family.homes)?);
        }
        let mut session = Session::new(self.workspace.top(), mode);
        session.lock(homes)?;
        Ok(Some(session))
    }

    fn check_and_fix(&self, subject: Subject<'_>, session: Option<Session>) -> Result<Outcome> {
        match session {
            Some(session) => session.run(|draft| self.check(subject, draft)),
            None => self.check(subject, &Draft::new()),
        }
    }

    fn with_job<T>(&self, subject: Subject<'_>, draft: &Draft, work: impl FnOnce(&Job<'_>) -> T) -> T {
        let (under, bases): (&dyn Snapshot, _) = match subject {
            Subject::Tree(tree) => (tree, Vec::new()),
            Subject::Change(change) => (change.after(), change.bases(draft)),
        };
        let committed = || match subject {
            Subject::Tree(_) => self.workspace.committed(),
            Subject::Change(change) => Ok(Some(change.committed())),
        };
        let (selection, config) = (&self.selection, &self.config);
        work(&Job { files: &Overlay { under, draft }, bases: &bases, committed: &committed, selection, config })
    }

    /// A command's answer would be wrong if part of the tree could not be listed.
    fn command<T>(&self, subject: Subject<'_>, work: impl FnOnce(&Job<'_>) -> Result<T>) -> Result<T> {
        self.with_job(subject, &Draft::new(), |job| {
            let answer = work(job)?;
            unlisted(job).into_iter().next().map_or(Ok(answer), Err)
        })
    }

    fn check(&self, subject: Subject<'_>, draft: &Draft) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        for family in registry::FAMILIES {
            outcome.absorb(self.with_job(subject, draft, family.check)?);
        }
        outcome.failures.extend(self.with_job(subject, draft, unlisted));
        outcome.notes.extend(self.with_job(subject, draft, omissions));
        let is_whole_tree = matches!(subject, Subject::Tree(_)) && self.selection.contains(self.workspace.home());
        outcome.failures.extend(self.with_job(subject, draft, |job| self.absent_roots(job, is_whole_tree))?);
        apply_config(&self.config, &mut outcome, is_whole_tree);
        Ok(outcome)
    }

    /// A mistyped root would leave its bundles unchecked. A change is told only if it edits the configuration.
    fn absent_roots(&self, job: &Job<'_>, is_whole_tree: bool) -> Result<Vec<Failure>> {
        let mut failures = Vec::new();
        let is_new = |at: &Location| !job.bases.is_empty() && job.bases.iter().all(|base| base.is_changed(at.path()));
        for (root, at) in &self.config.bundle_roots {
            let Some(at) = at.as_ref().filter(|at| is_whole_tree || is_new(at)) else { continue };
            if self.workspace.top().join(root).is_dir() || !job.files.files_under(root)?.is_empty() {
                continue;
            }
            // It may lie outside a sparse checkout.
            let committed = (job.committed)()?.unwrap_or_default();
            let stored = committed.iter().map(|tree| tree.files_under(root)).collect::<Result<Vec<_>>>()?;
            if stored.iter().all(Vec::is_empty) {
                let failure = Failure::new(format!("the bundle root {} is not a folder", quote(root))).at(at.clone());
                failures.push(failure.help("correct `bundles.roots`; its paths start at the repository root"));
            }
        }
        Ok(failures)
    }
}

fn unlisted(job: &Job<'_>) -> Vec<Failure> {
    let edges = job.files.edges().into_iter().filter(|(folder, _)| !job.config.excludes_all_of(folder));
    edges.filter_map(|(folder, edge)| edge.failure(&folder)).collect()
}

/// What the user asked for by name, and did not get.
fn omissions(job: &Job<'_>) -> Vec<String> {
    let lack = |rule: &Rule| match rule.runs {
        Runs::InAChange if job.bases.is_empty() => Some("--staged or --since"),
        Runs::WithMigration if job.config.census.is_none() && job.config.capture_dir.is_none() => {
            Some("a census or captures")
        }
        Runs::WithLogs => Some("`sweeplint translations`"),
        _ => None,
    };
    let idle = job
        .config
        .selected()
        .filter_map(|rule| Some(format!("`{}` did not run: it needs {}.", rule.name, lack(rule)?)));
    let excluded = job.selection.paths().filter(|path| job.config.excludes_all_of(path)).min();
    idle.chain(excluded.map(|path| format!("The configuration excludes {}.", quote(path::name(path))))).collect()
}

/// Drops the findings that the user has turned off, excluded or allowed, and sets the levels of the rest.
pub fn apply_config(config: &Config, outcome: &mut Outcome, is_whole_tree: bool) {
    let could_match = |rule: &Rule| config.is_on(rule) && rule.runs == Runs::Always;
    let mut unused: Vec<bool> = config.allow.iter().map(|entry| could_match(entry.rule)).collect();
    let mut findings = baseline::merge_symptoms(std::mem::take(&mut outcome.findings));
    findings.retain(|finding| {
        let mut is_allowed = false;
        for (entry, unused) in config.allow.iter().zip(&mut unused) {
            if config.allows(entry, finding) {
                (is_allowed, *unused) = (true, false);
            }
        }
        !is_allowed && !config.excludes(finding.primary.at.path())
    });
    if is_whole_tree {
        let entries = config.allow.iter().zip(unused).filter(|(_, unused)| *unused);
        findings.extend(entries.map(|(entry, _)| unused_allow::at(entry)));
    }
    findings.retain(|finding| config.is_on(finding.rule));
    for finding in &mut findings {
        finding.severity = config.severity(finding);
    }
    outcome.findings = findings;
}
