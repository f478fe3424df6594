use foldhash::HashMap;

use super::Check;
use crate::document::Node;
use crate::lint::{Level, Rule, Runs, Severity};
use crate::tensile::findings::Findings;
use crate::tensile::model::Logic;
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "problem-type-mismatch",
    level: Level::Error,
    summary: "A solution's problem type differs from its file's",
    finds: "A key that both the file's problem type and a solution's copy of it have, with different values. It \
            is only a warning if the key is a derived one, which has no default.",
    cost: "The kernel was tuned for another problem than the file serves. Tensile refuses such a file.",
    remedy: "Move the solution to the file for its problem type, or correct the value.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { logic, ..Check::of(&RULE) };

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    let header: HashMap<&str, Node<'_>> = logic.header.members().map(|member| (member.name, member.value)).collect();
    let is_defining = |name| logic.problem_type_defaults().get(name).is_some();
    // Most copies are spelt like the one before, and so need no second look.
    let mut sound = "";
    for solution in &logic.solutions {
        let Some(copy) = solution.stated("ProblemType").filter(|copy| copy.spelling() != sound) else { continue };
        let pairs = copy.members().filter_map(|member| Some((member, *header.get(member.name)?)));
        let differences = pairs.filter(|(member, expected)| !member.value.is_like(*expected));
        let Some((member, expected)) = differences.min_by_key(|(member, _)| !is_defining(member.name)) else {
            sound = copy.spelling();
            continue;
        };
        let (severity, cost) = if is_defining(member.name) {
            (Severity::Error, "it was tuned for another problem than the file serves")
        } else {
            (Severity::Warning, "it may come from another file or another version of Tensile")
        };
        let (name, value) = (quote(member.name), member.value.describe());
        let message = format!(
            "{name} is {value} in solution {} but {} in its file, so {cost}",
            solution.position,
            expected.describe()
        );
        findings.push(
            RULE.finding(member.value.location(), format!("{} in {}", member.name, solution.subject()), message)
                .severity(severity)
                .label("the solution's value")
                .related(expected.location(), "the file's value")
                .help("move the solution to the file for its problem type, or correct the value"),
        );
    }
}
