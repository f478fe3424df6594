use super::Check;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::{Findings, Repair};
use crate::tensile::model::Config;
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "duplicate-parameter",
    level: Level::Warning,
    summary: "A group sets a parameter twice to the same values",
    finds: "A name that repeats in a group's common and fork lists, with the same values as its previous entry.",
    cost: "None today, but an edit to the first entry will have no effect.",
    remedy: "Remove one of the entries.",
    fix: Some("Removes the later entry. Safe."),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { config, ..Check::of(&RULE) };

fn config(config: Config<'_>, findings: &mut Findings) {
    for (earlier, later) in config.repeated_parameters() {
        if !earlier.member.value.is_like(later.member.value) {
            continue;
        }
        let name = quote(later.member.name);
        let message = format!("{name} is set twice to the same values, so an edit to the first would have no effect");
        let finding = RULE
            .finding(later.member.key.location(), later.member.name, message)
            .label("set again here")
            .related(earlier.member.key.location(), "first set here")
            .help("remove one of the two");
        let removed = if later.entry.len() == 1 { later.entry } else { later.member.value };
        findings.push_with(finding, Repair::remove(removed, format!("removed the second {name}")));
    }
}
