use super::Check;
use crate::bundle::edit::renumber::{self, Renumbering};
use crate::bundle::layout::Layout;
use crate::bundle::model::{Bundle, Graph, Tensor, Value, placeholder_path};
use crate::lint::{Finding, Fix, Level, Plan, Rule, Runs, Safety};
use crate::snapshot::File;

static RULE: Rule = Rule {
    name: "uid-order",
    level: Level::Warning,
    summary: "UIDs are not numbered by tensor name",
    finds: "A template or single graph whose UIDs are not 0, 1, 2, ... in the order of the tensor \
            names, with capitals first. It is reported once for each bundle. Bundles with golden data, \
            or with empty or repeated names, are known by their UIDs and are left alone.",
    cost: "Upstream's import numbers every graph by name, so it cannot append to such a sweep or see \
           a duplicate in it.",
    remedy: "Renumber the whole bundle by name. If inputs change their order, their random data changes too.",
    fix: Some(
        "Renumbers the bundle in every place that names a tensor, and sorts its tensors. Safe if the bundle \
         is new or its inputs keep their order; otherwise their random data changes, and it is unsafe. There \
         is no fix if a UID is undeclared, or if a key that might hold one is unknown.",
    ),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { bundle, is_safe_if_new: true, ..Check::of(&RULE) };

const HELP: &str = "number the tensors from 0 in the order of their names, in all files of the bundle";

fn bundle(bundle: &Bundle<'_>, findings: &mut Vec<Finding>) {
    let Some(document) = bundle.graph.as_ref().filter(|_| bundle.layout.runs()) else { return };
    let root = Value::of(document.root());
    let Some(graph) = Graph::of(&root).filter(Graph::has_sound_uids) else { return };
    let numbers = graph.numbers_by_name();
    let misplaced: Vec<_> = numbers.iter().filter(|(tensor, number)| tensor.uid != Some(*number)).collect();
    let Some((tensor, number)) = misplaced.iter().min_by_key(|(tensor, _)| tensor.declaration().extent().start) else {
        return;
    };

    let is_named = |tensor: &Tensor<'_>| {
        !tensor.name.is_empty() && tensor.value.get("name").is_some_and(|name| placeholder_path(name.node).is_none())
    };
    let has_distinct_names =
        graph.tensors.iter().all(is_named) && numbers.windows(2).all(|pair| pair[0].0.name != pair[1].0.name);
    let has_golden_data =
        !bundle.layout.pointers.is_empty() || bundle.named_cases().any(|(case, ..)| case.given("golden").is_some());
    if has_distinct_names && !has_golden_data {
        let message = format!(
            "{} of {} UIDs are not in the order of the tensor names, so upstream's import cannot match graphs with this bundle",
            misplaced.len(),
            numbers.len()
        );
        let finding = RULE.finding(tensor.declaration().location(), "UIDs", message);
        let finding = finding.label(format!("by name, {} is UID {number}", tensor.title()));
        findings.push(match Renumbering::by_name(bundle) {
            Ok(renumbering) => {
                let safety = if renumbering.keeps_input_order { Safety::Safe } else { Safety::Unsafe };
                finding.help(HELP).fix(fix(bundle.layout, document.file(), safety))
            }
            Err(why) => finding.help(format!("{HELP}; there is no automatic fix, since {why}")),
        });
    }
}

fn fix(layout: &Layout, file: &File, safety: Safety) -> Fix {
    let layout = layout.clone();
    Fix::in_file(file, safety, move |_| {
        Ok(Plan { changes: renumber::plan(&layout)?, done: vec!["numbered the bundle's tensors by name".to_owned()] })
    })
}
