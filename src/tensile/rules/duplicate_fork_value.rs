use super::Check;
use crate::document::{Node, flow_text};
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::{Findings, Repair};
use crate::tensile::model::{Config, Parameter, repeats};
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "duplicate-fork-value",
    level: Level::Warning,
    summary: "A parameter lists a value twice",
    finds: "Equal values in one parameter's list, or equal choices in one list of `Groups`.",
    cost: "Every combination with the value is generated twice. Often the copy was meant to differ.",
    remedy: "Remove the copy, or change what was meant to differ.",
    fix: Some("Removes the later value. Safe."),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { config, ..Check::of(&RULE) };

fn config(config: Config<'_>, findings: &mut Findings) {
    for Parameter { member, .. } in config.parameters() {
        let lists = if member.name == "Groups" { member.value.items().collect() } else { vec![member.value] };
        // Bare numbers there are one instruction without its brackets, which is `mi-length`'s to report.
        let is_value = |value: &Node<'_>| member.name != "MatrixInstruction" || value.is_list();
        for (first, copy) in lists.into_iter().flat_map(|list| repeats(list.items().filter(is_value))) {
            let (name, value) = (quote(member.name), copy.describe());
            let message = format!("{name} lists {value} twice, so every combination with it is generated twice");
            let finding = RULE
                .finding(copy.location(), format!("{}: {}", member.name, flow_text(copy)), message)
                .label("listed again here")
                .related(first.location(), "first listed here")
                .help("remove the copy, or change what was meant to differ");
            findings.push_with(finding, Repair::remove(copy, format!("removed the second {value} from {name}")));
        }
    }
}
