//! Support files: which engine claims to run which test where.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::document::Node;

pub const PLATFORMS: [&str; 2] = ["linux", "windows"];

/// A place where a support file is not what the loader expects.
pub struct Flaw<'a> {
    pub at: Node<'a>,
    pub engine: &'a str,
    pub kind: FlawKind,
}

pub enum FlawKind {
    Mistyped { what: &'static str, expected: &'static str },
    Missing(&'static str),
    Platform,
}

/// One case id in one engine's groups.
pub struct Claim<'a> {
    pub engine: &'a str,
    pub id: &'a str,
    pub at: Node<'a>,
}

#[derive(Default)]
pub struct Claims<'a> {
    pub flaws: Vec<Flaw<'a>>,
    pub cases: Vec<Claim<'a>>,
    engine: &'a str,
}

impl<'a> Claims<'a> {
    pub fn read(root: Node<'a>, is_sweep: bool) -> Self {
        let mut claims = Self::default();
        if !claims.expect(root, root.is_map(), "the file", "an object") {
            return claims;
        }
        if let Some(version) = claims.required(root, "version") {
            claims.expect(version, version.as_int() == Some(1), "`version`", "1");
        }
        let Some(engines) = root.get("claims") else { return claims };
        claims.expect(engines, engines.is_map(), "`claims`", "an object of engines");
        for engine in engines.members() {
            claims.engine = engine.name;
            if !is_sweep {
                claims.read_support(engine.value);
            } else if claims.expect(engine.value, engine.value.is_list(), "a sweep's claim", "a list of groups") {
                engine.value.items().for_each(|group| claims.read_group(group));
            }
        }
        claims
    }

    fn read_group(&mut self, group: Node<'a>) {
        if !self.expect(group, group.is_map(), "a group", "an object") {
            return;
        }
        if let Some(cases) = self.required(group, "cases") {
            self.expect(cases, cases.is_list() && cases.len() > 0, "`cases`", "a list of at least one id");
            for at in cases.items() {
                self.expect(at, at.as_str().is_some(), "a case id", "a string");
                self.cases.extend(at.as_str().map(|id| Claim { engine: self.engine, id, at }));
            }
        }
        if let Some(support) = self.required(group, "support") {
            self.read_support(support);
        }
    }

    fn read_support(&mut self, support: Node<'a>) {
        self.expect(support, support.is_map(), "the support", "an object of architectures");
        for architecture in support.members() {
            self.expect(architecture.value, architecture.value.is_list(), "an architecture's platforms", "a list");
            let unknown =
                architecture.value.items().filter(|at| !at.as_str().is_some_and(|name| PLATFORMS.contains(&name)));
            self.flaws.extend(unknown.map(|at| Flaw { at, engine: self.engine, kind: FlawKind::Platform }));
        }
    }

    fn expect(&mut self, at: Node<'a>, holds: bool, what: &'static str, expected: &'static str) -> bool {
        if !holds {
            self.flaws.push(Flaw { at, engine: self.engine, kind: FlawKind::Mistyped { what, expected } });
        }
        holds
    }

    fn required(&mut self, at: Node<'a>, key: &'static str) -> Option<Node<'a>> {
        let value = at.get(key);
        if value.is_none() {
            self.flaws.push(Flaw { at, engine: self.engine, kind: FlawKind::Missing(key) });
        }
        value
    }
}

/// A flawless support file as upstream's writer would save it. Unknown keys are kept.
pub fn written_form(root: Node<'_>) -> Value {
    let mut form = root.to_json();
    form.sort_all_objects();
    let engines = form.get_mut("claims").and_then(Value::as_object_mut);
    for claim in engines.into_iter().flat_map(|engines| engines.values_mut()) {
        match claim {
            Value::Array(groups) => *groups = merged(std::mem::take(groups)),
            support => sort_platforms(support),
        }
    }
    form
}

fn sort_platforms(support: &mut Value) {
    let lists = support.as_object_mut().into_iter().flat_map(|support| support.values_mut());
    for platforms in lists.filter_map(Value::as_array_mut) {
        platforms.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
        platforms.dedup();
    }
}

/// One group for each distinct support, ordered by first id.
fn merged(groups: Vec<Value>) -> Vec<Value> {
    let mut distinct: BTreeMap<String, (Value, BTreeSet<String>)> = BTreeMap::new();
    for mut group in groups {
        sort_platforms(&mut group["support"]);
        let Value::Array(ids) = group["cases"].take() else { continue };
        let ids = ids.into_iter().filter_map(|id| if let Value::String(id) = id { Some(id) } else { None });
        distinct.entry(group.to_string()).or_insert((group, BTreeSet::new())).1.extend(ids);
    }
    let mut groups: Vec<_> = distinct.into_values().collect();
    groups.sort_by(|a, b| a.1.first().cmp(&b.1.first()));
    let with_ids = |(mut group, ids): (Value, BTreeSet<String>)| {
        group["cases"] = json!(ids);
        group
    };
    groups.into_iter().map(with_ids).collect()
}
