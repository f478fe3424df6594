use super::Check;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::Findings;
use crate::tensile::model::Logic;
use crate::wording::count;

static RULE: Rule = Rule {
    name: "index-out-of-range",
    level: Level::Error,
    summary: "A row or rule names a solution that is not there",
    finds: "A row, range rule, tile index or decision tree of a logic file whose solution is not a position in \
            the list of solutions. Positions count from 0, and `SolutionIndex` plays no part.",
    cost: "The library fails to build, or the size has no kernel.",
    remedy: "Restore the solution, or name the position that was meant.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { logic, ..Check::of(&RULE) };

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    if !logic.has_stray_reference() {
        return;
    }
    let held = count(logic.solutions.len(), "solution");
    for reference in logic.references().filter(|reference| logic.solution_at(reference.position).is_none()) {
        let (title, position) = (reference.title(), reference.position.describe());
        let message = format!("{title} names solution {position}, but the file has {held}, so it selects no kernel");
        findings.push(
            RULE.finding(reference.position.location(), reference.subject(), message)
                .label("no solution has this position")
                .help("restore the solution, or name the one that was meant; positions count from 0"),
        );
    }
}
