use super::Check;
use crate::document::Node;
use crate::lint::{Finding, Level, Rule, Runs, Severity};
use crate::translation::layout::Kind;
use crate::translation::pair::{COUNT_KEY, Entry, Pair};
use crate::wording::{clip, nearest, quote, series, suggest};

static RULE: Rule = Rule {
    name: "translation-schema",
    level: Level::Error,
    summary: "A selection, expectation or `dbt/` file has the wrong shape",
    finds: "A missing key, a value of the wrong type, a version other than the integer 1, a digest that is not \
            64 lowercase hex digits, or no entries (only `expected_failures` may be empty). An unknown key is an \
            error in `dbt/` and a warning elsewhere. A `translation-error` needs a non-zero `returncode` and a \
            `stderr_regex`, which the other kinds of failure must not have.",
    cost: "The test harness refuses the file, or checks nothing.",
    remedy: "Bring the file into the form that docs/translations.md shows.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { files, ..Check::of(&RULE) };

const DBT_TEXT_KEYS: [&str; 3] = ["target", "input_revision", "output_revision"];
const FAILURE_KINDS: [&str; 3] = ["memory-limit", "timeout", "translation-error"];
const FAILURE_KEYS: [&str; 4] = ["kind", "reason", "returncode", "stderr_regex"];
const COST: &str = "so CI refuses this file";

fn files(pair: &Pair, findings: &mut Vec<Finding>) {
    for side in &pair.sides {
        let Some(document) = &side.document else { continue };
        let mut shape = Shape { kind: side.slot.kind, findings };
        shape.header(document.root());
        if let Some(body) = side.body() {
            shape.body(body);
        }
    }
}

struct Shape<'f> {
    kind: Kind,
    findings: &'f mut Vec<Finding>,
}

/// An object, with the name of the entry that it belongs to unless it is the root.
#[derive(Clone, Copy)]
struct Object<'a> {
    node: Node<'a>,
    entry: Option<Entry<'a>>,
}

impl Object<'_> {
    fn title(self) -> String {
        self.entry.map_or_else(|| "this file".to_owned(), |entry| format!("the entry {}", quote(entry.name)))
    }

    fn subject(self, key: &str) -> String {
        self.entry.map_or_else(|| clip(key), |entry| format!("{}/{}", clip(entry.name), clip(key)))
    }
}

impl Shape<'_> {
    fn header(&mut self, root: Node<'_>) {
        let (object, body) = (Object { node: root, entry: None }, self.kind.body_key());
        let version = if self.kind.is_dbt() { "schema_version" } else { "schema" };
        if self.kind == Kind::Selection {
            return self.keys(object, &[body], &[]);
        }
        let texts: &[&str] = if self.kind.is_dbt() { &DBT_TEXT_KEYS } else { &[] };
        self.keys(object, &[&[version], texts, &[body]].concat(), &[]);
        self.value(object, version, "the integer 1", |value| value.as_int() == Some(1));
        for key in texts {
            self.text(object, key);
        }
    }

    fn body(&mut self, body: Entry<'_>) {
        let is_list = self.kind == Kind::Selection;
        if !(if is_list { body.value.is_list() } else { body.value.is_map() }) {
            let expected = if is_list { "a list of test names" } else { "an object" };
            return self.wrong(body.value, body.name.to_owned(), &quote(body.name), expected);
        }
        if body.value.len() == 0 && self.kind != Kind::DbtFailures {
            let message = format!("{} is empty, {COST}", quote(body.name));
            let finding = RULE.finding(body.value.location(), format!("{}: empty", body.name), message);
            self.findings.push(finding.label("no entries").help("add an entry, or remove the file"));
        }
        for item in body.value.items().filter(|item| item.as_str().is_none()) {
            self.wrong(item, format!("{}/{}", body.name, item.describe()), "a test name", "a string");
        }
        for entry in body.value.members() {
            self.entry(entry);
        }
    }

    fn entry(&mut self, entry: Entry<'_>) {
        let is_digit = |digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f');
        if self.kind.is_dbt() && !(entry.name.len() == 64 && entry.name.bytes().all(is_digit)) {
            self.wrong(entry.key, clip(entry.name), "a key", "a SHA-256 of 64 lowercase hex digits");
        }
        let object = Object { node: entry.value, entry: Some(entry) };
        if self.kind != Kind::DbtFailures {
            return self.keys(object, &[COUNT_KEY], &[]);
        }
        let kind = entry.value.get("kind").and_then(Node::as_str).filter(|kind| FAILURE_KINDS.contains(kind));
        let (always, for_errors) = FAILURE_KEYS.split_at(2);
        match kind {
            Some("translation-error") => self.keys(object, &FAILURE_KEYS, &[]),
            Some(_) => self.keys(object, always, &[]),
            None => self.keys(object, always, for_errors),
        }
        self.value(object, "kind", &series(FAILURE_KINDS.map(quote), "or"), |_| kind.is_some());
        self.text(object, "reason");
        if kind == Some("translation-error") {
            self.value(object, "returncode", "a non-zero integer", |code| code.as_int().is_some_and(|code| code != 0));
            self.text(object, "stderr_regex");
        }
    }

    /// A misspelt key is one fault, not an unknown key and a missing one.
    fn keys(&mut self, object: Object<'_>, required: &[&str], tolerated: &[&str]) {
        let (title, keys) = (object.title(), series(required.iter().map(|key| quote(key)), "and"));
        if !object.node.is_map() {
            return self.wrong(object.node, object.subject("(type)"), &title, &format!("an object with {keys}"));
        }
        let mut missing: Vec<&str> = required.iter().copied().filter(|key| object.node.get(key).is_none()).collect();
        let is_unknown = |member: &Entry<'_>| !required.contains(&member.name) && !tolerated.contains(&member.name);
        for member in object.node.members().filter(is_unknown) {
            let meant = nearest(member.name, missing.iter().copied());
            let is_fatal = self.kind.is_dbt() || meant.is_some();
            let cost = if is_fatal { COST } else { "which the translation check does not read" };
            let message = format!("{title} has the unknown key {}, {cost}", quote(member.name));
            let help =
                meant.map_or_else(|| format!("remove it; {title} takes only {keys}"), |key| suggest(key, &[key]));
            // The subject tells the warning from the error, so that an old one does not excuse a new one.
            let subject = object.subject(meant.unwrap_or(member.name));
            let finding = RULE.finding(member.key.location(), subject, message).label("unknown key").help(help);
            self.findings.push(finding.severity(if is_fatal { Severity::Error } else { Severity::Warning }));
            missing.retain(|key| Some(*key) != meant);
        }
        let at = object.entry.map_or(object.node, |entry| entry.key);
        for key in missing {
            let finding = RULE.finding(at.location(), object.subject(key), format!("{title} has no `{key}`, {COST}"));
            self.findings.push(finding.label(format!("lacks `{key}`")).help(format!("add it; {title} takes {keys}")));
        }
    }

    fn text(&mut self, object: Object<'_>, key: &str) {
        self.value(object, key, "a non-empty string", |value| value.as_str().is_some_and(|text| !text.is_empty()));
    }

    fn value(&mut self, object: Object<'_>, key: &str, expected: &str, is_valid: impl Fn(Node<'_>) -> bool) {
        if let Some(value) = object.node.get(key).filter(|value| !is_valid(*value)) {
            self.wrong(value, object.subject(key), &quote(key), expected);
        }
    }

    fn wrong(&mut self, value: Node<'_>, subject: String, what: &str, expected: &str) {
        let message = format!("{what} is {}, not {expected}, {COST}", value.describe());
        self.findings.push(RULE.finding(value.location(), subject, message).help(format!("make it {expected}")));
    }
}
