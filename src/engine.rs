//! Runs every family over the work tree or a change, applies the configuration, and fixes.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::failure::Result;
use crate::fix::{Mode, Session};
use crate::lint::rules::unused_allow;
use crate::lint::{CONFIG_FILE, Config, Job, Outcome, Rule, Runs, Selection, baseline};
use crate::registry;
use crate::snapshot::{Change, Draft, File, Overlay, Snapshot, WorkTree, Workspace, require_existing};

/// The choices of the command line that bear on what is found and fixed.
#[derive(Clone, Default)]
pub struct Options {
    pub config: Option<PathBuf>,
    pub select: Vec<&'static Rule>,
    pub ignore: Vec<&'static Rule>,
    pub fix: Option<Mode>,
}

/// What is checked.
enum Subject {
    Tree(WorkTree),
    Change(Change),
}

struct Run<'a> {
    workspace: &'a Workspace,
    selection: Selection,
    config: Config,
}

pub fn check_work_tree(workspace: &Workspace, paths: &[String], options: &Options) -> Result<Outcome> {
    let run =
        Run { workspace, selection: Selection::new(paths.iter().cloned()), config: configuration(workspace, options)? };
    let read = || WorkTree::new(workspace, paths).map(Subject::Tree);
    run.check_and_fix(read()?, read, options.fix)
}

pub fn check_change(workspace: &Workspace, change: Change, paths: &[String], options: &Options) -> Result<Outcome> {
    let config = configure(workspace, change.after().file(CONFIG_FILE)?, options)?;
    let run = Run { workspace, selection: Selection::new(paths.iter().cloned()), config };
    let read_again = change.reader(workspace);
    run.check_and_fix(Subject::Change(change), || read_again().map(Subject::Change), options.fix)
}

/// The configuration as the work tree has it.
pub fn configuration(workspace: &Workspace, options: &Options) -> Result<Config> {
    let location = workspace.top().join(workspace.home()).join(CONFIG_FILE);
    configure(workspace, location.exists().then(|| File::on_disk(&location)), options)
}

fn configure(workspace: &Workspace, found: Option<File>, options: &Options) -> Result<Config> {
    let file = match &options.config {
        Some(named) => require_existing(named, named).map(|()| Some(File::on_disk(named)))?,
        None => found,
    };
    let mut config = Config::load(file.as_ref(), workspace, &registry::rules())?;
    config.choose_rules(options.select.clone(), options.ignore.clone());
    Ok(config)
}

impl Run<'_> {
    fn check_and_fix(
        &self,
        mut subject: Subject,
        read_again: impl Fn() -> Result<Subject>,
        mode: Option<Mode>,
    ) -> Result<Outcome> {
        let Some(mode) = mode else { return self.check(&subject, &Draft::new()) };
        let mut homes = BTreeSet::new();
        for family in registry::FAMILIES {
            homes.extend(self.with_job(&subject, &Draft::new(), family.homes)?);
        }
        let mut session = Session::new(self.workspace.top(), mode);
        if !homes.is_empty() && !mode.is_preview {
            session.lock(homes)?;
            // Another writer may have had its turn in between.
            subject = read_again()?;
        }
        session.run(|draft| self.check(&subject, draft))
    }

    fn with_job<T>(&self, subject: &Subject, draft: &Draft, work: impl FnOnce(&Job<'_>) -> T) -> T {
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

    fn check(&self, subject: &Subject, draft: &Draft) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        for family in registry::FAMILIES {
            outcome.absorb(self.with_job(subject, draft, family.check)?);
        }
        let is_whole_tree = matches!(subject, Subject::Tree(_)) && self.selection.contains(self.workspace.home());
        apply_config(&self.config, &mut outcome, is_whole_tree);
        Ok(outcome)
    }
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
