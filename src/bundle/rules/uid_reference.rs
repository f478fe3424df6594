use std::sync::Arc;

use super::Check;
use crate::bundle::expand::Fault;
use crate::bundle::model::{Bundle, Cost, Graph, Tensor, Test, Value, metadata};
use crate::document::Node;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::wording::{quote, series};

static RULE: Rule = Rule {
    name: "uid-reference",
    level: Level::Error,
    summary: "A UID is declared twice, or names no tensor",
    finds: "Two tensors with one UID, two entries of a case for one UID, and a UID that no tensor \
            has: in a port, a ragged-offset link, an entry, a patch, `absent_tensors` or the \
            metadata. The graph of a test marked `expected_rejection` is not checked.",
    cost: "The loader drops a case with a bad entry or patch. It checks none of the rest, so the \
           test runs on another graph or other data than was meant.",
    remedy: "Give each tensor a UID of its own, and name only those.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { bundle, test, ..Check::of(&RULE) };

const MOST_LISTED: usize = 8;
const AMBIGUOUS: &str = "ports that name it are ambiguous";

/// No case of a template with a repeated UID is expanded, so that is reported here.
fn bundle(bundle: &Bundle<'_>, findings: &mut Vec<Finding>) {
    let Some(template) = bundle.graph.as_ref().filter(|_| bundle.layout.is_sweep()) else { return };
    let root = Value::of(template.root());
    for pair in Graph::of(&root).iter().flat_map(Graph::repeated_uids) {
        findings.push(declared_twice(pair, |at, what, problem| {
            RULE.finding(at.location(), format!("template: {what}"), format!("{problem}, so {AMBIGUOUS}"))
        }));
    }
}

fn declared_twice<'a>(
    [earlier, later]: [Tensor<'a>; 2],
    start: impl FnOnce(Node<'a>, &str, &str) -> Finding,
) -> Finding {
    let uid = later.uid.unwrap_or_default();
    let problem = match (earlier.name, later.name) {
        ("", _) | (_, "") => format!("two tensors have UID {uid}"),
        (one, other) => format!("tensors {} and {} both have UID {uid}", quote(one), quote(other)),
    };
    start(later.declaration(), "UID declared twice", &problem)
        .label("declared again here")
        .related(earlier.declaration().location(), "first declared here")
        .help("give each tensor a UID of its own")
}

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    findings.extend(test.expansion.faults.iter().filter_map(|fault| in_case(test, fault)));
    let Some(graph) = test.graph_meant_to_be_valid() else { return };
    if !graph.has_sound_uids() {
        let start = |at, what: &str, problem: &str| test.fault(&RULE, at, what, problem, Cost::Other(AMBIGUOUS));
        return findings.extend(graph.repeated_uids().map(|pair| declared_twice(pair, start)));
    }
    let in_graph = graph.references().map(|reference| (reference, "no engine can build the graph"));
    let in_metadata = test.metadata.into_iter().flat_map(metadata::references);
    for (reference, cost) in in_graph.chain(in_metadata.map(|reference| (reference, "that setting applies to nothing")))
    {
        let is_undeclared = |uid: &i64| graph.position(*uid).is_none() && test.expansion.absence(*uid).is_none();
        if let Some(uid) = reference.uid.filter(is_undeclared) {
            findings
                .push(undeclared(test, reference.at, reference.place, uid, Cost::Other(cost)).help(declared(graph)));
        }
    }
}

fn undeclared(test: &Test<'_>, at: Node<'_>, place: &str, uid: i64, cost: Cost<'_>) -> Finding {
    let problem = format!("{} names UID {uid}, which no tensor has", quote(place));
    let mut finding = test.fault(&RULE, at, &format!("UID {uid} in {place}"), &problem, cost).label("no such tensor");
    if !test.shares(at) {
        let message = format!("in every case, {problem}, so {}", cost.for_whom("them all"));
        let cause = RULE.finding(at.location(), format!("template: UID {uid} in {place}"), message);
        let help = "declare the tensor in the template, or remove it from every case";
        finding.cause = Some(Arc::new(cause.label("no such tensor in the template").help(help)));
    }
    finding
}

fn in_case(test: &Test<'_>, fault: &Fault<'_>) -> Option<Finding> {
    match *fault {
        Fault::UnknownUid { at, part, uid } => {
            Some(undeclared(test, at, part, uid, Cost::Dropped).help(declared(&test.template?.graph()?)))
        }
        Fault::RepeatedUid { at, earlier, part, uid } => {
            let problem = format!("`{part}` repeats UID {uid}");
            let finding = test.fault(&RULE, at, &format!("UID repeated in {part}"), &problem, Cost::Dropped);
            Some(
                finding
                    .label("used again here")
                    .related(earlier.location(), "first used here")
                    .help("correct the UID, or remove one of the two"),
            )
        }
        _ => None,
    }
}

fn declared(graph: &Graph<'_>) -> String {
    let name =
        |tensor: &Tensor<'_>| if tensor.name.is_empty() { String::new() } else { format!(" ({})", quote(tensor.name)) };
    let listed =
        graph.tensors.iter().take(MOST_LISTED).filter_map(|tensor| Some(format!("{}{}", tensor.uid?, name(tensor))));
    let more = graph.tensors.len().checked_sub(MOST_LISTED + 1).map(|rest| format!("one of {} more", rest + 1));
    match series(listed.chain(more), "or") {
        choices if choices.is_empty() => "declare the tensor in `tensors`".to_owned(),
        choices => format!("declare the tensor, or use {choices}"),
    }
}
