use super::Check;
use crate::document::Node;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::Findings;
use crate::tensile::model::Config;

static RULE: Rule = Rule {
    name: "retired-step",
    level: Level::Error,
    summary: "A config uses a benchmark step that is retired",
    finds: "`InitialSolutionParameters`, `BenchmarkForkParameters`, `JoinParameters` or \
            `BenchmarkJoinParameters` with a value.",
    cost: "Tensile exits on it, so nothing in the config runs.",
    remedy: "Leave the step empty, and move its parameters to `ForkParameters`.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { config, ..Check::of(&RULE) };

const STEPS: [&str; 4] =
    ["InitialSolutionParameters", "BenchmarkForkParameters", "JoinParameters", "BenchmarkJoinParameters"];

fn config(config: Config<'_>, findings: &mut Findings) {
    let members = config.groups().flat_map(Node::members);
    for step in members.filter(|member| STEPS.contains(&member.name) && !member.value.is_null()) {
        let message = format!("`{}` is retired, so Tensile exits before it runs this config", step.name);
        findings.push(
            RULE.finding(step.key.location(), step.name, message)
                .label("must be empty")
                .help("leave it empty, and move any parameters to `ForkParameters`"),
        );
    }
}
