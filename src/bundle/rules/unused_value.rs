use std::sync::Arc;

use super::Check;
use crate::bundle::model::{Cost, Test};
use crate::lint::{Finding, Level, Rule, Runs};
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "unused-value",
    level: Level::Warning,
    summary: "No placeholder reads a case's value",
    finds: "A key at any depth of a case's `values`, or of an entry in `values.tensors`, that no \
            placeholder of the template reads. If every case has it, it is reported once.",
    cost: "The value is lost on expansion, so the case does not test what it appears to.",
    remedy: "Add a placeholder for it to the template, correct its name, or remove it.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { test, ..Check::of(&RULE) };

const COST: &str = "it never reaches the graph";

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    // A case that does not expand has a finding already, often for the same misspelt key.
    let (Some(template), Some(_)) = (test.template, test.expansion.graph) else { return };
    for unread in &test.expansion.unread {
        let owner = unread.entry.map(|uid| template.tensor_title(uid));
        let what = quote(&unread.path) + &owner.as_ref().map_or(String::new(), |tensor| format!(" of {tensor}"));
        let placeholder = quote(&format!("\"${{case.{}}}\"", unread.path));
        let help = format!("remove it, or put {placeholder} into {}", owner.as_deref().unwrap_or("the template"));
        let at = unread.member.key;
        let message = format!("every case sets {what} but no placeholder reads it, so {COST}");
        let cause = RULE.finding(at.location(), format!("template: {what}"), message);
        let mut finding = test.fault(&RULE, at, &what, &format!("no placeholder reads {what}"), Cost::Other(COST));
        finding.cause = Some(Arc::new(cause.label("never read").help(&help)));
        findings.push(finding.label("never read").help(help));
    }
}
