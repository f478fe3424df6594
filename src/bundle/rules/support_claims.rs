use foldhash::{HashMap, HashMapExt};

use super::Check;
use crate::bundle::layout::sanitize;
use crate::bundle::model::Bundle;
use crate::bundle::model::claims::{Claim, Claims, Flaw, FlawKind, PLATFORMS};
use crate::document::{Location, Node};
use crate::lint::{Finding, Label, Level, Rule, Runs};
use crate::wording::{clip, quote, suggest};

static RULE: Rule = Rule {
    name: "support-claims",
    level: Level::Error,
    summary: "A support file is malformed, or claims a test that does not exist",
    finds: "A support file that breaks its schema, has no graph or sweep beside it, claims a case id \
            that the sweep lacks, names an id twice for one engine, or claims a test marked \
            `expected_rejection`.",
    cost: "A malformed file fails its tests. A claim on a missing test is never enforced, so the \
           support matrix promises what nothing checks.",
    remedy: "When you remove or rename a case, do the same in `support.json`.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { bundle, ..Check::of(&RULE) };

const UNENFORCED: &str = "the support matrix promises what no test checks";

fn bundle(bundle: &Bundle<'_>, findings: &mut Vec<Finding>) {
    let layout = bundle.layout;
    let Some(file) = &layout.support else { return };
    if layout.graph.is_none() && layout.sweep.is_none() {
        let owner = if layout.is_sweep() { "sweep".to_owned() } else { quote(&format!("{}.json", layout.stem())) };
        let message = format!("there is no {owner} beside this support file, so {UNENFORCED}");
        return findings.push(
            RULE.finding(Location::of_file(file), "orphan", message)
                .help("move it along with its bundle, or delete it"),
        );
    }
    let Some(support) = &bundle.support else { return };
    let claims = Claims::read(support.root(), layout.is_sweep());
    findings.extend(claims.flaws.iter().map(malformed));
    if bundle.cases().is_some_and(|cases| cases.len() == bundle.named_cases().count()) {
        check_ids(bundle, &claims.cases, findings);
    }
    let flag = bundle.metadata.as_ref().and_then(|metadata| rejection_flag(metadata.root()));
    if let (Some(flag), Some(engine)) = (flag, bundle.first_claim()) {
        findings.push(rejected(engine, "expected_rejection".to_owned(), "this graph", flag));
    }
}

fn malformed(flaw: &Flaw<'_>) -> Finding {
    let (what, problem, help) = match flaw.kind {
        FlawKind::Mistyped { what, expected } => {
            (what, format!("{what} must be {expected}, not {}", flaw.at.describe()), format!("write {expected} here"))
        }
        FlawKind::Missing(key) => (key, format!("`{key}` is missing"), format!("add `{key}`")),
        FlawKind::Platform => {
            let help = suggest(flaw.at.as_str().unwrap_or_default(), &PLATFORMS);
            ("platform", format!("{} is no platform", flaw.at.describe()), help)
        }
    };
    let message = format!("{problem}, so the loader fails every test of this bundle");
    let subject = if flaw.engine.is_empty() { what.to_owned() } else { format!("{}: {what}", clip(flaw.engine)) };
    RULE.finding(flaw.at.location(), subject, message).label("malformed").help(help)
}

fn rejection_flag(metadata: Node<'_>) -> Option<Node<'_>> {
    metadata.get("expected_rejection").filter(|flag| flag.as_bool() == Some(true))
}

fn check_ids(bundle: &Bundle<'_>, claims: &[Claim<'_>], findings: &mut Vec<Finding>) {
    if claims.is_empty() {
        return;
    }
    let cases: HashMap<&str, _> =
        bundle.named_cases().map(|(case, _, id)| (id, case.get("metadata").and_then(rejection_flag))).collect();
    let mut seen = HashMap::with_capacity(claims.len());
    // All claims on one missing case make one finding.
    let mut unknown: HashMap<&str, usize> = HashMap::new();
    let mut by_test_name: Option<HashMap<String, &str>> = None;
    for claim in claims {
        let (engine, id) = (claim.engine, claim.id);
        match (cases.get(id), seen.insert((engine, id), claim.at)) {
            (None, _) => {
                if let Some(&first) = unknown.get(id) {
                    let also = format!("{} claims it too", quote(engine));
                    findings[first].related.push(Label { at: claim.at.location(), text: also });
                } else {
                    let names =
                        by_test_name.get_or_insert_with(|| cases.keys().map(|id| (sanitize(id), *id)).collect());
                    unknown.insert(id, findings.len());
                    findings.push(unknown_case(claim, names.get(id).copied()));
                }
            }
            (Some(_), Some(earlier)) => {
                let message = format!(
                    "{} claims case {} twice, so the loader fails every test of this bundle",
                    quote(engine),
                    quote(id)
                );
                let finding = RULE.finding(
                    claim.at.location(),
                    format!("{}: claimed twice by {}", clip(id), clip(engine)),
                    message,
                );
                findings.push(
                    finding
                        .label("claimed again here")
                        .related(earlier.location(), "first claimed here")
                        .help("keep the id in one group"),
                );
            }
            (Some(Some(flag)), None) => {
                let subject = format!("{}: expected_rejection claimed by {}", clip(id), clip(engine));
                findings.push(rejected(claim.at, subject, &format!("case {}", quote(id)), *flag));
            }
            (Some(None), None) => {}
        }
    }
}

fn unknown_case(claim: &Claim<'_>, raw_id: Option<&str>) -> Finding {
    let message = format!(
        "{} claims case {}, which the sweep does not have, so {UNENFORCED}",
        quote(claim.engine),
        quote(claim.id)
    );
    let help = match raw_id {
        Some(id) => format!("claims use the id as the sweep spells it: {}", quote(id)),
        None => "remove or rename the id here too, or restore the case".to_owned(),
    };
    RULE.finding(claim.at.location(), format!("{}: no such case", clip(claim.id)), message)
        .label("not in `sweep.json`")
        .help(help)
}

fn rejected(claim: Node<'_>, subject: String, title: &str, flag: Node<'_>) -> Finding {
    let message = format!("{title} must be rejected by every engine but is claimed, so {UNENFORCED}");
    RULE.finding(claim.location(), subject, message)
        .label("claimed here")
        .related(flag.location(), "wrong on purpose")
        .help("remove the claim")
}
