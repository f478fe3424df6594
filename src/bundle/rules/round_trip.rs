use std::sync::Arc;

use foldhash::{HashSet, HashSetExt};

use super::Check;
use crate::bundle::expand::{Fault, Hole};
use crate::bundle::model::{Cost, Test};
use crate::document::Node;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::wording::{nearest, quote};

pub static RULE: Rule = Rule {
    name: "round-trip",
    level: Level::Error,
    summary: "A case does not expand to its graph",
    finds: "A placeholder of the template for which a case has no value. Inside a tensor, `dims`, \
            `strides` and `data_type` must come from that tensor's entry in `values.tensors`. If no \
            case has the value, the template is reported, once.",
    cost: "The loader drops the case with one log line, and CI stays green.",
    remedy: "Add the value to the case, or correct the placeholder.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { test, ..Check::of(&RULE) };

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
