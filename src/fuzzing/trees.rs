//! Targets whose input is several files, each after a line `=== PATH`.

use std::path::Path;

use crate::bundle::commands::list;
use crate::engine::{self, Options};
use crate::fix::Mode;
use crate::lint::{CONFIG_FILE, Outcome, Safety};
use crate::registry;
use crate::report::{Format, Frame, Report, Scope, Style};
use crate::snapshot::Workspace;

struct Tree {
    _folder: tempfile::TempDir,
    workspace: Workspace,
    paths: Vec<String>,
}

impl Tree {
    fn unpack(input: &[u8]) -> Option<Self> {
        let folder = tempfile::tempdir().unwrap();
        // It marks the top of the tree.
        std::fs::write(folder.path().join(CONFIG_FILE), "").unwrap();
        for part in String::from_utf8_lossy(input).split("\n=== ").skip(1) {
            let (path, content) = part.split_once('\n')?;
            if !Path::new(path).components().all(|part| matches!(part, std::path::Component::Normal(_))) {
                return None;
            }
            let location = folder.path().join(path);
            std::fs::create_dir_all(location.parent()?).and_then(|()| std::fs::write(location, content)).ok()?;
        }
        let (workspace, paths) = Workspace::holding(&[folder.path().to_owned()], CONFIG_FILE).ok()?.pop()?;
        Some(Self { _folder: folder, workspace, paths })
    }

    /// With every rule on. `None` if the configuration is refused.
    fn check(&self, up_to: Option<Safety>) -> Option<Outcome> {
        let fix = up_to.map(|up_to| Mode { up_to, is_preview: false });
        let options = Options { fix, select: registry::rules(), ..Options::default() };
        let result = engine::check_work_tree(&self.workspace, &self.paths, &options);
        result.inspect_err(|failure| assert!(!failure.message.contains("did not settle"))).ok()
    }

    fn tests(&self) -> usize {
        let listing = engine::in_work_tree(&self.workspace, &self.paths, &Options::default(), list::run);
        listing.map_or(0, |(tests, _)| tests.len())
    }
}

/// Every finding can be shown.
pub fn lint(input: &[u8]) {
    let Some(tree) = Tree::unpack(input) else { return };
    let Some(outcome) = tree.check(None) else { return };
    let mut report = Report::new(Format::Human, Scope::Tree, None);
    report.add(&Frame::of(&tree.workspace).unwrap(), outcome, false);
    report.render(Style { color: false, width: Some(80) });
}

/// Fixes break no file, the safe ones lose no test, and a second run has nothing to do.
pub fn fix_then_lint(input: &[u8]) {
    let Some(tree) = Tree::unpack(input) else { return };
    let Some(before) = tree.check(None).filter(|before| before.findings.iter().any(|finding| finding.fix.is_some()))
    else {
        return;
    };
    let broken =
        |outcome: &Outcome| outcome.findings.iter().filter(|finding| finding.rule.name.ends_with("-syntax")).count();
    let tests = tree.tests();
    for up_to in [Safety::Safe, Safety::Unsafe] {
        tree.check(Some(up_to)).unwrap();
        let again = tree.check(Some(up_to)).unwrap();
        assert!(again.rewrites.is_empty() && again.fixed.is_empty());
        assert!(broken(&again) <= broken(&before));
        assert!(up_to == Safety::Unsafe || tree.tests() >= tests);
    }
}
