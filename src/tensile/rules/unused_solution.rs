use super::Check;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::{Findings, Repair};
use crate::tensile::model::Logic;

static RULE: Rule = Rule {
    name: "unused-solution",
    level: Level::Warning,
    summary: "Nothing selects a solution",
    finds: "A solution whose position no row, range rule, tile index or decision tree names. `FreeSize` and \
            `Prediction` files use all their solutions.",
    cost: "The kernel is built and shipped, but no size selects it. Often its rows were lost or name another \
           position.",
    remedy: "Restore its rows, or remove it and renumber.",
    fix: Some(
        "Removes the solution and renumbers every reference, so that each size selects an equal solution. \
               Unsafe, since other branches and tuning overrides may name solutions by position.",
    ),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { logic, ..Check::of(&RULE) };

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    for solution in logic.unused_solutions() {
        let message =
            format!("nothing names solution {}, so its kernel is built but no size selects it", solution.position);
        let finding = RULE
            .finding(solution.node.location(), solution.subject(), message)
            .label("the solution starts here")
            .help("restore its rows, or remove it and renumber the rest");
        // A stray reference may be meant for this very solution.
        findings.push_with(finding, (!logic.has_stray_reference()).then(|| Repair::drop_solution(solution, None)));
    }
}
