use super::Check;
use crate::document::flow_text;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::{Findings, Repair};
use crate::tensile::model::{Config, repeats};

static RULE: Rule = Rule {
    name: "duplicate-problem-size",
    level: Level::Warning,
    summary: "A config lists a size twice",
    finds: "Equal entries in one list of problem sizes.",
    cost: "Every kernel is timed twice on the size. Often the copy was meant to differ.",
    remedy: "Remove the copy, or change what was meant to differ.",
    fix: Some("Removes the later entry. Safe."),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { config, ..Check::of(&RULE) };

fn config(config: Config<'_>, findings: &mut Findings) {
    for (first, copy) in config.size_lists().into_iter().flat_map(|(list, _)| repeats(list.items())) {
        let [first_size, size] = [first, copy].map(|entry| entry.members().next().map_or(entry, |member| member.value));
        let message = format!("the size {} is listed twice, so every kernel is timed on it twice", size.describe());
        let finding = RULE
            .finding(size.location(), flow_text(size), message)
            .label("listed again here")
            .related(first_size.location(), "first listed here")
            .help("remove the copy, or change what was meant to differ");
        findings.push_with(finding, Repair::remove(copy, format!("removed the second {}", size.describe())));
    }
}
