use super::Check;
use crate::document::Location;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::snapshot::path;
use crate::translation::layout::Kind;
use crate::translation::pair::Pair;
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "missing-pair-file",
    level: Level::Error,
    summary: "A selection has no expectations, or the reverse",
    finds: "An `X_semantic_tests.json` without `X_semantic_rewrites.json` in the same folder, or the reverse.",
    cost: "The translation check needs both files, so it cannot run.",
    remedy: "Restore the other file, or move or remove both together.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { files, ..Check::of(&RULE) };

fn files(pair: &Pair, findings: &mut Vec<Finding>) {
    let Some((selection, expectations)) = pair.side(Kind::Selection).zip(pair.side(Kind::Expectations)) else { return };
    for (present, absent, role) in [(selection, expectations, "expectations"), (expectations, selection, "selection")] {
        let (Some(file), None) = (&present.slot.file, &absent.slot.file) else { continue };
        let at = present.body().map_or_else(|| Location::of_file(file), |body| body.key.location());
        let name = quote(path::name(&absent.slot.path));
        let message = format!("there is no {name} beside this file, so its tests cannot be checked");
        let finding = RULE.finding(at, role, message).label(format!("these tests have no {role}"));
        findings.push(finding.help(format!("add or restore {name}, or remove both files")));
    }
}
