use super::Check;
use crate::bundle::model::{Cost, Test};
use crate::document::Node;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "provenance",
    level: Level::Off,
    summary: "A test does not say where it came from",
    finds: "Metadata whose `generator` or `reference_source` is missing or blank, and a single graph \
            without a `.meta.json`. It is off by default, since many shipped tests lack these.",
    cost: "A reviewer cannot tell where the graph and its expected values came from, and upstream's \
           `verify_golden_bundles.py` fails.",
    remedy: "Name the tool that wrote the test as `generator`, and what it is checked against as \
             `reference_source`.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { test, ..Check::of(&RULE) };

const COST: Cost<'static> = Cost::Other("nobody can tell where the test came from");

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    if test.case.is_none() && test.bundle.layout.metadata.is_none() && test.golden.is_none() {
        let file = quote(&format!("{}.meta.json", test.id));
        let finding = test.fault_at(&RULE, test.at.clone(), "metadata", &format!("this graph has no {file}"), COST);
        findings.push(
            finding
                .label("no metadata")
                .help(format!("add {file} with `format_version`, `generator` and `reference_source`")),
        );
    }
    let Some(metadata) = test.metadata.filter(|metadata| metadata.is_map()) else { return };
    for key in ["generator", "reference_source"] {
        let value = metadata.get(key);
        if value.and_then(Node::as_str).is_none_or(|text| text.trim().is_empty()) {
            let finding =
                test.fault(&RULE, value.unwrap_or(metadata), key, &format!("the metadata names no `{key}`"), COST);
            findings.push(finding.label(format!("needs `{key}`")).help(format!("set `{key}` to a non-blank string")));
        }
    }
}
