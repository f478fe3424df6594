use super::Check;
use crate::bundle::model::schema::RUNTIME_FLAG;
use crate::bundle::model::{Cost, Test};
use crate::lint::{Finding, Level, Rule, Runs};

static RULE: Rule = Rule {
    name: "baked-runtime-value",
    level: Level::Error,
    summary: "A run-time scalar also has a baked value",
    finds: "A tensor whose `is_runtime_pass_by_value` is true and that still has `value` or \
            `value_type`, after all patches.",
    cost: "The test fails when it is loaded, since the baked value would hide the run-time path.",
    remedy: "Remove `value` and `value_type`. In a sweep, list both under the patch's `remove`.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { test, ..Check::of(&RULE) };

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    for tensor in test.graph.iter().flat_map(|graph| &graph.tensors) {
        let Some(flag) = tensor.value.get(RUNTIME_FLAG).filter(|flag| flag.node.as_bool() == Some(true)) else {
            continue;
        };
        let Some(baked) = tensor.value.field("value").or(tensor.value.field("value_type")) else { continue };
        let mut labels = [(flag.node, "passed at run time"), (baked.value.node, "baked into the graph")];
        labels.sort_by_key(|(node, _)| test.shares(*node));
        let [(at, label), (other, other_label)] = labels;
        let help = if test.shares(baked.key) && !test.shares(flag.node) {
            r#"add `"remove": ["value", "value_type"]` to the case's patch for this tensor"#
        } else {
            "remove `value` and `value_type`, or set the flag to false"
        };
        let title = tensor.title();
        let problem = format!("{title} is passed at run time but still has a `{}`", baked.name);
        findings.push(
            test.fault(&RULE, at, &title, &problem, Cost::Fails)
                .label(label)
                .related(other.location(), other_label)
                .help(help),
        );
    }
}
