use super::Check;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::translation::audit::Test;

static RULE: Rule = Rule {
    name: "reference-translated",
    level: Level::Error,
    summary: "The translation hook was active in a reference run",
    finds: "Any `[hsa-hotswap-rj]` line in a reference log: a record of either form, a failure or a cache hit.",
    cost: "The translation is compared with itself, so a wrong result cannot show.",
    remedy: "Run the reference on B0, without the hook.",
    fix: None,
    runs: Runs::WithLogs,
};

pub static CHECK: Check = Check { test, ..Check::of(&RULE) };

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    let Some(lines) = test.observed.reference.as_ref().map(|log| &log.hook_lines) else { return };
    let Some((_, at)) = &lines.first else { return };
    let message = format!("the hook was active in the reference run of {}, so that run is no reference", test.title());
    let finding = RULE.finding(at.clone(), test.name, message).label(lines.label("printed by the hook"));
    findings.push(finding.help("run the reference on B0, without the hook"));
}
