use std::sync::Arc;

use foldhash::{HashSet, HashSetExt};

use super::Check;
use crate::bundle::contrast::contrast;
use crate::bundle::expand::{Fault, Hole};
use crate::bundle::model::{Cost, Depth, Difference, Test};
use crate::bundle::scope::{Scope, TestRef};
use crate::document::Node;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::wording::{nearest, quote};

pub static RULE: Rule = Rule {
    name: "round-trip",
    level: Level::Error,
    summary: "A case does not expand to its graph",
    finds: "A placeholder of the template for which a case has no value. Inside a tensor, `dims`, \
            `strides` and `data_type` must come from that tensor's entry in `values.tensors`. If no \
            case has the value, the template is reported, once. Given captures, also a case whose \
            graph, seed or fills differ from the capture of its C++ test; the first differing value is named.",
    cost: "The loader drops the case with one log line, and CI stays green. A case that differs from its \
           capture is another test than the one that it replaces.",
    remedy: "Add the value to the case, or correct the placeholder or the differing value.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { test, scope, ..Check::of(&RULE) };

fn scope(scope: &Scope<'_>) -> Vec<Finding> {
    let mut pairs = scope.with_captures(scope.tests().filter(|test| scope.is_selected(*test)));
    pairs.retain(|[case, capture]| {
        !case.has_recipe_of(*capture) && case.record().identity.and(capture.record().identity).is_some()
    });
    let findings = pairs.iter().zip(contrast(&pairs, Depth::Recipe)).filter_map(|(&[case, capture], differences)| {
        let Difference { what, sides: [ours, theirs] } = differences.into_iter().next()?;
        let source = case.cpp_source()?;
        let message = format!(
            "{} differs from its capture in {what}: {} against {}, so it is not the test that it replaces",
            case.title(),
            ours.value,
            theirs.value
        );
        let was_different = |old: TestRef<'_>| old.cpp_source() == Some(source) && !old.has_recipe_of(capture);
        let existing = scope.lineages.iter().any(|lineage| lineage.ancestor(case).is_some_and(was_different));
        let finding = RULE.finding(ours.at, format!("{source}: {what}"), message).label(format!("{} here", ours.value));
        let finding = finding.related(theirs.at, format!("{} in the capture", theirs.value)).existing(existing);
        Some(finding.help("correct the case, or capture the C++ test again if that has changed"))
    });
    findings.collect()
}

/// What a case lacks, in words.
struct Gap<'a> {
    hole: &'a Hole<'a>,
    what: String,
    /// Where the value should be.
    holder: Option<Node<'a>>,
    remedy: String,
}

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    if test.expansion.faults.is_empty() {
        return;
    }
    let mut reported = HashSet::new();
    let gaps = test.expansion.faults.iter().filter_map(|fault| gap(test, fault));
    findings.extend(gaps.filter(|gap| reported.insert(gap.what.clone())).map(|gap| finding(test, &gap)));
}

fn gap<'a>(test: &Test<'a>, fault: &Fault<'a>) -> Option<Gap<'a>> {
    let tensor = |hole: &Hole<'_>| Some(test.template?.tensor_title(hole.scope?));
    Some(match *fault {
        Fault::NoValues { hole } => Gap {
            hole,
            what: "`values`".to_owned(),
            holder: None,
            remedy: "add `values` with one for each placeholder".to_owned(),
        },
        Fault::NoEntry { hole, entries } => Gap {
            hole,
            what: format!("entry for {}", tensor(hole)?),
            holder: entries,
            remedy: format!("add an entry with `\"uid\": {}` to `values.tensors`", hole.scope?),
        },
        Fault::NoValue { hole, holder } => {
            let owner = tensor(hole).filter(|_| holder.get("uid").is_some());
            let place = if owner.is_some() { "this entry" } else { "`values`" };
            Gap {
                hole,
                what: quote(hole.path) + &owner.map_or(String::new(), |tensor| format!(" for {tensor}")),
                holder: Some(holder),
                remedy: format!("add {} to {place}", quote(hole.path)),
            }
        }
        _ => return None,
    })
}

fn finding(test: &Test<'_>, Gap { hole, what, holder, remedy }: &Gap<'_>) -> Finding {
    let misspelt = holder.and_then(|holder| misspelling(test, hole, holder));
    let (at, label, remedy) = match (misspelt, holder) {
        (Some(key), _) => {
            (key.location(), format!("did you mean {}?", quote(hole.keys[hole.keys.len() - 1])), "correct the key")
        }
        (None, Some(holder)) => (holder.location(), format!("has no {what}"), remedy.as_str()),
        (None, None) => (test.at.clone(), format!("has no {what}"), remedy.as_str()),
    };
    let cause = RULE
        .finding(
            hole.node.location(),
            format!("template: {what}"),
            format!("no case has any {what}, so {}", Cost::Dropped.for_whom("them all")),
        )
        .label("this placeholder never gets a value")
        .related(at.clone(), label.clone())
        .help("correct or remove the placeholder, or give every case a value");
    let mut finding = test.fault_at(&RULE, at, what, &format!("there is no {what}"), Cost::Dropped);
    finding.cause = Some(Arc::new(cause));
    finding.label(label).related(hole.node.location(), "the template needs it here").help(remedy)
}

/// An unread key of `holder` that was probably meant for `hole`.
fn misspelling<'a>(test: &Test<'a>, hole: &Hole<'_>, holder: Node<'_>) -> Option<Node<'a>> {
    let unread = test.expansion.unread.iter().map(|unread| unread.member);
    let mut unread =
        unread.filter(|member| holder.get(member.name).is_some_and(|value| value.extent() == member.value.extent()));
    let name = nearest(hole.keys.last()?, unread.clone().map(|member| member.name))?;
    unread.find(|member| member.name == name).map(|member| member.key)
}
