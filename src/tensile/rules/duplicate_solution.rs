use super::Check;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::{Findings, Repair};
use crate::tensile::model::Logic;

static RULE: Rule = Rule {
    name: "duplicate-solution",
    level: Level::Warning,
    summary: "A logic file has the same solution twice",
    finds: "A solution that equals an earlier one apart from `SolutionIndex`, `SolutionNameMin`, \
            `KernelNameMin`, `BaseName` and `SolutionUID`.",
    cost: "The library holds the kernel twice, and a change to one copy misses the sizes of the other.",
    remedy: "Point the copy's rows at the original, remove the copy and renumber.",
    fix: Some(
        "Removes the copy and renumbers every reference, so that each size selects an equal solution. Unsafe, \
               since other branches and tuning overrides may name solutions by position.",
    ),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { logic, ..Check::of(&RULE) };

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    for copy in &logic.solutions {
        let Some(original) = logic.original_of(copy) else { continue };
        let message = format!(
            "solution {} is the same kernel as solution {}, so the library holds it twice",
            copy.position, original.position
        );
        // The same whichever of the two comes first.
        let subject = copy.subject().min(original.subject());
        let finding = RULE
            .finding(copy.node.location(), subject, message)
            .label("the copy starts here")
            .related(original.node.location(), "the original starts here")
            .help(format!("point the copy's rows at solution {}, remove it and renumber", original.position));
        findings
            .push_with(finding, (!logic.has_stray_reference()).then(|| Repair::drop_solution(copy, Some(original))));
    }
}
