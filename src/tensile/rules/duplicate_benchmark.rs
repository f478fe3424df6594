use foldhash::HashSet;

use super::Check;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::{Findings, Repair};
use crate::tensile::model::{Config, repeats};

static RULE: Rule = Rule {
    name: "duplicate-benchmark",
    level: Level::Warning,
    summary: "A config repeats a whole problem or group",
    finds: "A problem that equals an earlier one, or a group that equals an earlier one of its problem.",
    cost: "The same kernels are built and timed twice. Often the copy was meant to differ.",
    remedy: "Remove the copy, or change what was meant to differ.",
    fix: Some("Removes the later copy. Safe."),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { config, ..Check::of(&RULE) };

fn config(config: Config<'_>, findings: &mut Findings) {
    let problems = repeats(config.problems());
    let copies: HashSet<u32> = problems.iter().map(|(_, copy)| copy.number()).collect();
    let originals = config.problems().filter(|problem| !copies.contains(&problem.number()));
    let groups = originals.flat_map(|problem| repeats(problem.items().skip(1))).map(|pair| ("group", pair));
    for (kind, (first, copy)) in problems.into_iter().map(|pair| ("problem", pair)).chain(groups) {
        let message = format!("this {kind} equals an earlier one, so the same kernels are built and timed twice");
        // Not its content, since an edit to both copies leaves the fault as it was.
        let finding = RULE
            .finding(copy.location(), kind, message)
            .label("the copy starts here")
            .related(first.location(), "the original starts here")
            .help("remove the copy, or change what was meant to differ");
        findings.push_with(finding, Repair::remove(copy, format!("removed the copy of a {kind}")));
    }
}
