use super::Check;
use crate::document::flow_text;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::Findings;
use crate::tensile::model::{Config, Parameter};
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "parameter-values",
    level: Level::Error,
    summary: "A parameter has no list of values",
    finds: "An entry of `BenchmarkCommonParameters` or `ForkParameters` that is not a name with a list of at \
            least one value.",
    cost: "Tensile stops, or tries no kernel at all.",
    remedy: "Write the values in brackets, even if there is only one.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { config, ..Check::of(&RULE) };

fn config(config: Config<'_>, findings: &mut Findings) {
    for Parameter { member, .. } in config.parameters() {
        if !member.value.is_list() || member.value.len() == 0 {
            let name = quote(member.name);
            let message =
                format!("{name} is {}, not a list of values, so Tensile has nothing to try", member.value.describe());
            let is_one_value = member.value.as_scalar().is_some() && !member.value.is_null();
            let help = if is_one_value {
                format!("write {}", quote(&format!("[{}]", flow_text(member.value))))
            } else {
                "list at least one value in brackets, or remove the parameter".to_owned()
            };
            findings.push(
                RULE.finding(member.value.location(), member.name, message).label("needs a list of values").help(help),
            );
        }
    }
    for entry in config.parameter_lists().flat_map(|list| list.value.items()).filter(|entry| !entry.is_map()) {
        let message = format!("{} is not a parameter with its values, so Tensile stops on it", entry.describe());
        findings.push(
            RULE.finding(entry.location(), flow_text(entry), message)
                .label("needs a name and values")
                .help("write `Name: [values]`, with a space after the colon"),
        );
    }
}
