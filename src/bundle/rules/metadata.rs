use std::ops::RangeInclusive;

use super::Check;
use crate::bundle::model::metadata::{FLAGS, input_uid};
use crate::bundle::model::{Cost, Test};
use crate::document::{Member, Node};
use crate::lint::{Finding, Level, Rule, Runs};
use crate::wording::{quote, suggest};

static RULE: Rule = Rule {
    name: "metadata",
    level: Level::Error,
    summary: "A test's metadata is missing or invalid",
    finds: "A case without `metadata`, and a graph with golden data but no `.meta.json`. In either \
            kind: a missing or unknown `format_version`, an unknown `enforcement_level` or fill kind, \
            an `inputs` key that is no UID, a fill without its `kind`, a feature that needs \
            `format_version` 2, a `start_offset` outside 1 to 255, and a value of the wrong type, such as a `seed` in quotes.",
    cost: "Older loaders drop the test while CI stays green, and newer ones fail it. A mistyped \
           `seed` is silently ignored, so the test runs on other data than it says.",
    remedy: "The least that a test needs is `{\"format_version\": 1}`.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { test, ..Check::of(&RULE) };

pub static IS_AN_OBJECT: Check = Check { test: is_an_object, ..Check::of(&RULE) };

const LEVELS: [&str; 3] = ["applicability", "buildable", "full"];
/// Those of any revision of the loader.
const FILL_KINDS: [&str; 10] =
    ["free", "fixed", "values", "structured", "derived", "nonzero", "zeros", "large", "subnormal", "special"];
const START_OFFSETS: RangeInclusive<i64> = 1..=255;
const REJECTED: Cost<'static> = Cost::Other("the loader rejects the metadata and the test cannot run as written");
const UNFILLED: Cost<'static> = Cost::Other("the input is filled at random or the test fails");
const IGNORED: Cost<'static> = Cost::Other("the loader silently ignores it");

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    let Some(metadata) = test.metadata else { return findings.extend(missing(test)) };
    if !metadata.is_map() {
        return is_an_object(test, findings);
    }
    let mut report = Report { test, findings };
    let version = metadata.get("format_version");
    if let Some(version) = version {
        report.expect(
            version,
            matches!(version.as_int(), Some(1 | 2)),
            "format_version",
            "the integer 1 or 2",
            REJECTED,
        );
    } else {
        let cost = if test.case.is_some() { Cost::Dropped } else { REJECTED };
        let at = test.case.and_then(|case| case.member("metadata")).map_or(metadata, |member| member.key);
        let finding = test.fault(&RULE, at, "format_version", "the metadata has no `format_version`", cost);
        report.findings.push(finding.label("needs `format_version`").help(r#"add `"format_version": 1`"#));
    }
    for Member { name, key, value } in metadata.members() {
        match name {
            "enforcement_level" => report.choice(value, name, &LEVELS, REJECTED),
            _ if FLAGS.contains(&name) => {
                report.expect(value, value.as_bool().is_some(), name, "`true` or `false`", REJECTED);
            }
            _ if value.is_null() => {}
            "seed" | "minimum_vram_mb" => {
                report.expect(value, value.as_int().is_some(), name, "an integer", IGNORED);
            }
            "aliases" | "start_offsets" | "live_rows" => {
                report.needs_version_2(key, &quote(name), version);
                report.expect(value, value.is_list(), name, "a list of objects", REJECTED);
                for offset in
                    value.items().filter(|_| name == "start_offsets").filter_map(|item| item.get("start_offset"))
                {
                    let is_in_range = offset.as_int().is_some_and(|offset| START_OFFSETS.contains(&offset));
                    report.expect(offset, is_in_range, "start_offset", "an integer from 1 to 255", REJECTED);
                }
            }
            "gpu_architecture" => {
                report.expect(value, value.as_str().is_some(), name, "a string", IGNORED);
            }
            "inputs" if report.expect(value, value.is_map(), name, "an object of fills by UID", IGNORED) => {
                value.members().for_each(|input| report.input(input, version));
            }
            _ => {}
        }
    }
}

fn is_an_object(test: &Test<'_>, findings: &mut Vec<Finding>) {
    if let Some(metadata) = test.metadata {
        Report { test, findings }.expect(metadata, metadata.is_map(), "metadata", "an object", REJECTED);
    }
}

fn missing(test: &Test<'_>) -> Option<Finding> {
    if let Some(case) = test.case {
        let at = case.get("metadata").map_or_else(|| test.at.clone(), Node::location);
        let finding = test.fault_at(&RULE, at, "metadata", "there is no `metadata`", Cost::Dropped);
        return Some(finding.label("needs `metadata`").help(r#"add `"metadata": {"format_version": 1}` to the case"#));
    }
    let golden = test.golden.as_ref().filter(|_| test.bundle.layout.metadata.is_none())?;
    let file = quote(&format!("{}.meta.json", test.id));
    let cost = Cost::Other("the loader drops or fails the test wherever that data is pulled");
    let finding =
        test.fault_at(&RULE, test.at.clone(), "metadata", &format!("this graph has golden data but no {file}"), cost);
    Some(
        finding
            .related(golden.at.clone(), "its golden data")
            .help(format!(r#"add {file} with at least `{{"format_version": 1}}`"#)),
    )
}

struct Report<'r, 'a> {
    test: &'r Test<'a>,
    findings: &'r mut Vec<Finding>,
}

impl Report<'_, '_> {
    #[inline]
    fn expect(&mut self, at: Node<'_>, holds: bool, name: &str, expected: &str, cost: Cost<'_>) -> bool {
        if !holds {
            let problem = format!("{} needs {expected}, not {}", quote(name), at.describe());
            let finding = self.test.fault(&RULE, at, name, &problem, cost);
            self.findings.push(finding.label(format!("expected {expected}")).help(format!("write {expected} here")));
        }
        holds
    }

    fn choice(&mut self, at: Node<'_>, name: &str, choices: &[&str], cost: Cost<'_>) {
        let word = at.as_str().unwrap_or_default();
        if !choices.contains(&word) {
            let finding = self.test.fault(&RULE, at, name, &format!("{} is no `{name}`", at.describe()), cost);
            self.findings.push(finding.label("unknown value").help(suggest(word, choices)));
        }
    }

    fn input(&mut self, input: Member<'_>, version: Option<Node<'_>>) {
        self.expect(input.key, input_uid(input.name).is_some(), "inputs", "a tensor's UID as each key", REJECTED);
        self.expect(input.value, input.value.is_map(), "inputs", "an object for each tensor", IGNORED);
        let (fill, kind) = (input.value, input.value.given("kind"));
        let reads = |kinds: &[&str]| kind.and_then(Node::as_str).is_some_and(|kind| kinds.contains(&kind));
        if let Some(unread) = fill.members().find(|member| kind.is_none() && !matches!(member.name, "seed" | "kind")) {
            let problem = format!("a fill has {} but no `kind`", quote(unread.name));
            let finding = self.test.fault(&RULE, unread.key, "kind", &problem, UNFILLED);
            self.findings.push(finding.label("needs a `kind`").help(r#"add a kind, such as `"kind": "free"`"#));
        }
        for Member { name, value, .. } in fill.members().filter(|member| !member.value.is_null()) {
            match name {
                "kind" if reads(&["values"]) => self.needs_version_2(value, "fill kind `values`", version),
                "kind" => self.choice(value, name, &FILL_KINDS, UNFILLED),
                "seed" => {
                    self.expect(value, value.is_number(), "inputs.seed", "an integer", IGNORED);
                }
                "lo" | "hi" => {
                    self.expect(value, value.is_number(), name, "a number", IGNORED);
                }
                "value" | "scale" | "fraction" if reads(&["fixed", "large", "special"]) => {
                    self.expect(value, value.is_number(), name, "a number", UNFILLED);
                }
                "values" if reads(&["values"]) => {
                    let at = value.items().find(|item| !item.is_number());
                    let holds = at.is_none() && value.items().next().is_some();
                    self.expect(at.unwrap_or(value), holds, name, "one or more numbers in a list", REJECTED);
                }
                _ => {}
            }
        }
    }

    fn needs_version_2(&mut self, at: Node<'_>, feature: &str, version: Option<Node<'_>>) {
        if version.and_then(Node::as_int) == Some(1) {
            let problem = format!("{feature} needs `format_version` 2");
            let finding = self.test.fault(&RULE, at, feature, &problem, Cost::Fails);
            self.findings.push(finding.label("needs version 2").help(r#"set `"format_version": 2`"#));
        }
    }
}
