use super::Check;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::translation::layout::Kind;
use crate::translation::pair::Pair;

static RULE: Rule = Rule {
    name: "conflicting-dbt-entry",
    level: Level::Warning,
    summary: "A code object is expected both to fail and to be rewritten",
    finds: "A digest in both `dbt/X_expected_failures.json` and `dbt/X_expected_rewrites.json`.",
    cost: "Only one can be true, and the `dbt` suite refuses to start with both files.",
    remedy: "Remove the entry that no longer holds.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { files, ..Check::of(&RULE) };

fn files(pair: &Pair, findings: &mut Vec<Finding>) {
    let Some((failures, rewrites)) = pair.entries(Kind::DbtFailures).zip(pair.entries(Kind::DbtRewrites)) else {
        return;
    };
    for (failure, rewrite) in failures.values().filter_map(|failure| Some((failure, rewrites.get(failure.name)?))) {
        let message = "this code object is expected both to fail and to be rewritten, which the `dbt` suite refuses";
        let finding = RULE.finding(failure.key.location(), failure.name, message).label("expected to fail");
        let finding = finding.related(rewrite.key.location(), "expected to be rewritten");
        findings.push(finding.help("remove the entry that no longer holds"));
    }
}
