use super::Check;
use crate::document::Node;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::{Findings, Repair};
use crate::tensile::model::Logic;

static RULE: Rule = Rule {
    name: "solution-index",
    level: Level::Warning,
    summary: "A `SolutionIndex` is not the solution's position",
    finds: "A solution whose `SolutionIndex` is not its position in the list.",
    cost: "Rows go by position, so whoever follows the label finds another kernel. It is often the trace of a \
           bad merge.",
    remedy: "Check that the rows select the kernels that they should, then write the position.",
    fix: Some(
        "Writes the position. Safe. It is not offered while the file has `index-out-of-range` or \
               `unused-solution`, since the label may be the only trace of a bad merge.",
    ),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { logic, ..Check::of(&RULE) };

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    let is_suspect = logic.has_stray_reference() || logic.unused_solutions().next().is_some();
    for solution in &logic.solutions {
        let position = solution.position;
        let is_wrong = |label: &Node<'_>| label.as_whole() != i64::try_from(position).ok();
        let Some(label) = solution.stated("SolutionIndex").filter(is_wrong) else { continue };
        let message = format!(
            "solution {position} is labelled {}, but rows go by position, so the label leads to another kernel",
            label.describe()
        );
        let help = if is_suspect {
            "this looks like a bad merge; check which kernel each row should select before you relabel".to_owned()
        } else {
            format!("write {position}")
        };
        let finding =
            RULE.finding(label.location(), solution.subject(), message).label(format!("its position is {position}"));
        let repair = || Repair::replace([(label, position.to_string())], format!("relabelled solution {position}"));
        findings.push_with(finding.help(help), (!is_suspect).then(repair));
    }
}
