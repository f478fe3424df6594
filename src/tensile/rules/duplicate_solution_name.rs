use foldhash::HashMap;

use super::Check;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::Findings;
use crate::tensile::model::{Dialect, Logic, Solution};

static RULE: Rule = Rule {
    name: "duplicate-solution-name",
    level: Level::Warning,
    summary: "Two different solutions have one name",
    finds: "A `SolutionNameMin` that an earlier solution has, where the solution is no `duplicate-solution`. In \
            Tensile's own dialect, whose short names often repeat, it runs only if `--select` or `rules` names \
            it.",
    cost: "tensilelite's merge tool takes equal names for one solution, and so drops one of the kernels.",
    remedy: "Let Tensile name the solutions again, or remove the one that is not needed.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { logic, ..Check::of(&RULE) };

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    if logic.dialect == Dialect::Tensile && !findings.is_requested {
        return;
    }
    let mut firsts: HashMap<&str, &Solution<'_>> = HashMap::default();
    for solution in &logic.solutions {
        let Some(name) = solution.name() else { continue };
        let first = *firsts.entry(name).or_insert(solution);
        if first.position == solution.position || logic.original_of(solution).is_some() {
            continue;
        }
        let message = format!(
            "solution {} differs from solution {} but has its name, so a merge by name would drop one of them",
            solution.position, first.position
        );
        findings.push(
            RULE.finding(solution.place_of("SolutionNameMin"), name, message)
                .label("used again here")
                .related(first.place_of("SolutionNameMin"), "first used here")
                .help("let Tensile name the solutions again, or remove the one that is not needed"),
        );
    }
}
