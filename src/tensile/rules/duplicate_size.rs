use super::Check;
use crate::document::flow_text;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::{Findings, Repair};
use crate::tensile::model::Logic;

static RULE: Rule = Rule {
    name: "duplicate-size",
    level: Level::Warning,
    summary: "A logic file has the same row twice",
    finds: "A row with the same size and the same solution as an earlier row.",
    cost: "The table is larger than it need be, and an edit to one row may have no effect.",
    remedy: "Remove one of the rows.",
    fix: Some("Removes the later row if its speed is equal too. Safe."),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { logic, ..Check::of(&RULE) };

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    for repeat in logic.size_repeats().iter().filter(|repeat| repeat.has_same_position) {
        let size = repeat.row.size.describe();
        let message =
            format!("the size {size} has two rows for the same solution, so an edit to one may have no effect");
        let finding = RULE
            .finding(repeat.row.size.location(), flow_text(repeat.row.size), message)
            .label(if repeat.has_same_speed { "listed again here" } else { "listed again here, with another speed" })
            .related(repeat.earlier.size.location(), "first listed here")
            .help(if repeat.has_same_speed { "remove one of the rows" } else { "keep the row whose speed is right" });
        let repair = || Repair::remove(repeat.row.node, format!("removed a second row for {size}"));
        findings.push_with(finding, repeat.has_same_speed.then(repair));
    }
}
