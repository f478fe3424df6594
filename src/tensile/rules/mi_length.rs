use super::Check;
use crate::document::{Node, flow_text};
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::Findings;
use crate::tensile::model::Config;
use crate::wording::{count, quote};

static RULE: Rule = Rule {
    name: "mi-length",
    level: Level::Error,
    summary: "A `MatrixInstruction` has the wrong number of values",
    finds: "A `MatrixInstruction` in a config that has not 0, 4 or 9 values.",
    cost: "Tensile stops, or rejects every kernel with it.",
    remedy: "Give M, N, K and B; for nine values, add the blocks in M, the wave tile and the wave group.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { config, ..Check::of(&RULE) };

fn config(config: Config<'_>, findings: &mut Findings) {
    for (value, list) in config.instructions() {
        if let Some(list) = list.filter(|list| list.items().all(Node::is_number)) {
            // One pair of brackets is missing, which is one fault and not one for each number.
            if list.number() + 1 == value.number() {
                let message = "`MatrixInstruction` lists numbers, not instructions, so Tensile can use none of them";
                let help = format!("write {}", quote(&format!("[{}]", flow_text(list))));
                findings.push(
                    RULE.finding(list.location(), flow_text(list), message).label("needs a list of lists").help(help),
                );
            }
        } else if !value.is_list() || ![0, 4, 9].contains(&value.len()) {
            let has = if value.is_list() {
                format!("has {}", count(value.len(), "value"))
            } else {
                "is not a list".to_owned()
            };
            let message = format!("the instruction {} {has}, so Tensile builds no kernel with it", value.describe());
            findings.push(
                RULE.finding(value.location(), flow_text(value), message)
                    .label("needs 0, 4 or 9 values")
                    .help("give M, N, K and B; for nine values, add the blocks in M, the wave tile and the wave group"),
            );
        }
    }
}
