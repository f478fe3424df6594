use super::Check;
use crate::bundle::expand::Fault;
use crate::bundle::layout::{SWEEP_FILE, TEMPLATE_FILE};
use crate::bundle::model::canonical::content_hash;
use crate::bundle::model::{Bundle, Cost, Reference, Test, metadata};
use crate::document::{Location, Node};
use crate::lint::{Finding, Level, Rule, Runs};
use crate::wording::{clip, quote};

static RULE: Rule = Rule {
    name: "sweep-shape",
    level: Level::Error,
    summary: "A sweep or one of its cases is malformed",
    finds: "A `sweep.json` without its template or the reverse, a sweep directly in the bundle root, \
            no cases, an unknown `version`, a missing or repeated case id, a malformed entry or patch, \
            and a case that breaks a term of `absent_tensors`, `add_tensors` or `node_patches`.",
    cost: "Half a sweep gives no test and no error. A bad id stops all bundle tests from registering. \
           A malformed case is dropped, or runs without its patch, while CI stays green.",
    remedy: "Follow the finding's advice. To retire a sweep, delete its whole folder.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { bundle, test, ..Check::of(&RULE) };

const ABORTS: &str = "no bundle test registers at all";

fn bundle(bundle: &Bundle<'_>, findings: &mut Vec<Finding>) {
    let layout = bundle.layout;
    let half = match (&layout.graph, &layout.sweep) {
        (Some(template), None) if layout.is_sweep() => Some((template, SWEEP_FILE)),
        (None, Some(sweep)) => Some((sweep, TEMPLATE_FILE)),
        _ => None,
    };
    if let Some((file, missing)) = half {
        let message =
            format!("there is no `{missing}` beside this file, so the sweep gives no test and CI stays green");
        let finding = RULE.finding(Location::of_file(file), format!("no {missing}"), message);
        findings.push(finding.help(format!("restore `{missing}`, or delete the whole folder to retire the sweep")));
    } else if let Some(sweep) = layout.sweep.as_ref().filter(|_| layout.tier.as_deref() == Some("")) {
        let message = format!("this sweep lies directly in the bundle root, so {ABORTS}");
        findings.push(
            RULE.finding(Location::of_file(sweep), "in the root", message)
                .help("move it to `TIER/Operation/Topology/`"),
        );
    }
    if let Some(sweep) = &bundle.sweep {
        findings.extend(version(sweep.root()));
        findings.extend(no_cases(sweep.root()));
        findings.extend(sweep.root().list("cases").filter_map(no_id));
    }
}

fn version(sweep: Node<'_>) -> Option<Finding> {
    let version = sweep.get("version").filter(|version| !matches!(version.as_int(), Some(1 | 2)))?;
    let message = format!("{} is no sweep version, so the loader refuses this sweep", version.describe());
    let finding = RULE.finding(version.location(), "version", message).label("unknown version");
    Some(finding.help("use 1, or 2 if a case has `absent_tensors`"))
}

fn no_cases(sweep: Node<'_>) -> Option<Finding> {
    let cases = sweep.get("cases");
    let (message, help) = match cases.filter(|cases| cases.is_list()) {
        Some(cases) if cases.len() > 0 => return None,
        Some(_) => ("this sweep has no cases, so it tests nothing".to_owned(), "add a case, or delete the folder"),
        None => {
            (format!("this sweep has no `cases` list, so {ABORTS}"), r#"write it as `{"version": 1, "cases": [...]}`"#)
        }
    };
    Some(RULE.finding(cases.unwrap_or(sweep).location(), "cases", message).label("expected a list of cases").help(help))
}

fn no_id(case: Node<'_>) -> Option<Finding> {
    let (at, problem) = match case.get("id") {
        Some(id) if id.as_str().is_some_and(|id| !id.is_empty()) => return None,
        Some(id) => (id, format!("a case's `id` is {}, not a name", id.describe())),
        None if case.is_map() => (case, "a case has no `id`".to_owned()),
        None => (case, format!("a case is {}, not an object", case.describe())),
    };
    let finding =
        RULE.finding(at.location(), format!("no id: {}", content_hash(case)), format!("{problem}, so {ABORTS}"));
    Some(finding.label("needs an id").help("give the case a unique string `id` of lowercase letters, digits and `_`"))
}

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    if let Some(earlier) = test.same_id {
        let message = format!("two cases have the id {}, so {ABORTS}", quote(test.id));
        findings.push(
            RULE.finding(test.at.clone(), format!("{}: repeated id", clip(test.id)), message)
                .label("used again here")
                .related(earlier.location(), "first used here")
                .help("rename this case, or remove it if it is a copy"),
        );
    }
    findings.extend(test.expansion.faults.iter().filter_map(|fault| malformed(test, fault)));
    if !test.expansion.absent.is_empty() {
        findings.extend(absent_but_named(test));
    }
}

fn malformed(test: &Test<'_>, fault: &Fault<'_>) -> Option<Finding> {
    Some(match *fault {
        Fault::Mistyped { at, part, expected, is_ignored } => {
            let cost =
                if is_ignored { Cost::Other("the loader silently runs the case without it") } else { Cost::Dropped };
            let problem = format!("`{part}` needs {expected}, not {}", at.describe());
            test.fault(&RULE, at, part, &problem, cost)
                .label(format!("expected {expected}"))
                .help(format!("write {expected} here"))
        }
        Fault::MissingKey { at, part, key } => {
            let problem = format!("an item of `{part}` has no `{key}`");
            let finding = test.fault(&RULE, at, &format!("{part} without {key}"), &problem, Cost::Dropped);
            finding.label(format!("needs `{key}`")).help(format!("add `{key}` to this item"))
        }
        Fault::Breach { at, part, problem, remedy } => {
            let cost = if part == "node_patches" { Cost::Dropped } else { Cost::Fails };
            test.fault(&RULE, at, &format!("{part} {problem}"), &format!("`{part}` {problem}"), cost)
                .label(problem)
                .help(remedy)
        }
        _ => return None,
    })
}

fn absent_but_named(test: &Test<'_>) -> Vec<Finding> {
    let Some(graph) = &test.graph else { return Vec::new() };
    let references = graph.references().chain(test.metadata.into_iter().flat_map(metadata::references));
    let finding = |reference: Reference<'_>| {
        let absence = test.expansion.absence(reference.uid?)?;
        let (place, tensor) = (reference.place, test.template?.tensor_title(reference.uid?));
        let problem = format!("{tensor} is absent, but {} still names it", quote(place));
        let finding = test.fault(&RULE, absence, &format!("absent {tensor} in {place}"), &problem, Cost::Fails);
        Some(
            finding
                .label("removed here")
                .related(reference.at.location(), "named here")
                .help("remove the mention, or keep the tensor"),
        )
    };
    references.filter_map(finding).collect()
}
