use super::Check;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::Findings;
use crate::tensile::model::{Config, Instruction, integers};

static RULE: Rule = Rule {
    name: "mi-not-canonical",
    level: Level::Off,
    summary: "A nine-value instruction comes back changed",
    finds: "A nine-value `MatrixInstruction` whose fifth value is not what Tensile derives from it: the lesser \
            of the fifth times the eighth, and the fourth.",
    cost: "Tensile accepts it, but the logic file then spells another instruction than the config, so the two \
           are hard to match.",
    remedy: "If they should match, use the instruction that the logic file has.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { config, ..Check::of(&RULE) };

fn config(config: Config<'_>, findings: &mut Findings) {
    for (value, _) in config.instructions() {
        let Some(instruction) = integers(value).and_then(|values| values.try_into().ok()).map(Instruction) else {
            continue;
        };
        let (given, derived) = (instruction.0[4], instruction.block()[4]);
        if given != derived {
            let message = format!(
                "Tensile turns the fifth value of `{instruction}` into {derived}, so the logic file will spell another instruction"
            );
            findings.push(
                RULE.finding(value.items().nth(4).unwrap_or(value).location(), instruction.to_string(), message)
                    .label(format!("comes back as {derived}"))
                    .help("if config and logic file should match, use the instruction that the logic file has"),
            );
        }
    }
}
