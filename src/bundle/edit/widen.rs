//! Turns literals of a template into placeholders, so that one more graph fits it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde_json::{Map, Value as Json};

use super::fit::{pair_tensors, store};
use crate::bundle::expand::Template;
use crate::bundle::model::schema::{self, is_port};
use crate::bundle::model::{Graph, Value};
use crate::document::{Editor, Node};

pub const GRAPH_TYPES: [&str; 3] = ["io_data_type", "intermediate_data_type", "compute_data_type"];
pub const SHAPE_FIELDS: [&str; 3] = ["dims", "strides", "data_type"];
const OTHER_TENSOR_FIELDS: [&str; 3] = ["value", "value_type", "alignment"];

/// What each earlier case must be given, now that the template no longer says it.
#[derive(Default)]
pub struct OldValues {
    values: Map<String, Json>,
    /// By UID, for the entries of `values.tensors`.
    entries: BTreeMap<i64, Map<String, Json>>,
}

/// One literal that becomes a placeholder.
pub struct Widening<'a> {
    pub literal: Node<'a>,
    /// The UID of the tensor that it is a field of.
    pub scope: Option<i64>,
    pub path: String,
}

/// The node settings, tensor values and graph-level types in which `graph` contradicts `template`.
pub fn widenings<'a>(graph: &Graph<'_>, template: &'a Template<'a>) -> Option<Vec<Widening<'a>>> {
    let pattern = template.graph()?;
    let mut found = Vec::new();
    let mut compare = |theirs: Option<&Value<'a>>, ours: Option<&Value<'_>>, scope, path: String| {
        if let Some(theirs) =
            theirs.filter(|theirs| is_literal(theirs) && ours.is_some_and(|ours| !ours.node.equals(theirs.node)))
        {
            found.push(Widening { literal: theirs.node, scope, path });
        }
    };
    for name in GRAPH_TYPES {
        compare(pattern.root.get(name), graph.root.get(name), None, name.to_owned());
    }
    let uids = pair_tensors(graph, &pattern)?;
    for tensor in &graph.tensors {
        let theirs = pattern.tensor(*uids.get(&tensor.uid?)?)?;
        for name in SHAPE_FIELDS.into_iter().chain(OTHER_TENSOR_FIELDS) {
            // Where one side has the default, a patch will do.
            let is_special = |value: &&Value<'_>| !schema::is_default(schema::TENSOR, name, value.node);
            compare(
                theirs.value.get(name).filter(is_special),
                tensor.value.get(name).filter(is_special),
                theirs.uid,
                name.to_owned(),
            );
        }
    }
    let mut uses: HashMap<String, usize> = HashMap::default();
    for setting in pattern.nodes().iter().flat_map(settings) {
        *uses.entry(setting.name).or_default() += 1;
    }
    for (number, (theirs, ours)) in pattern.nodes().iter().zip(graph.nodes()).enumerate() {
        for setting in settings(theirs) {
            let prefix = if uses[&setting.name] > 1 { format!("n{number}__") } else { String::new() };
            let path = format!("attributes.{prefix}{}", setting.name.replace('.', "_"));
            compare(setting.value_in(theirs), setting.value_in(ours), None, path);
        }
    }
    Some(found).filter(|found| !found.is_empty())
}

fn is_literal(value: &Value<'_>) -> bool {
    value.hole.is_none()
        && value.children().iter().chain(value.fields().iter().map(|field| &field.value)).all(is_literal)
}

struct Setting<'a> {
    /// As upstream names it in `values.attributes`.
    name: String,
    section: Option<&'a str>,
    key: &'a str,
}

impl Setting<'_> {
    fn value_in<'v, 'a>(&self, node: &'v Value<'a>) -> Option<&'v Value<'a>> {
        self.section.map_or(Some(node), |section| node.get(section))?.get(self.key)
    }
}

fn settings<'a>(node: &Value<'a>) -> Vec<Setting<'a>> {
    let mut settings = Vec::new();
    for field in node.fields().iter().filter(|field| !matches!(field.name, "type" | "name") && !is_port(field.name)) {
        let prefix = match field.name {
            "inputs" | "outputs" => String::new(),
            "parameters" => "parameters__".to_owned(),
            "attributes" if !is_literal(&field.value) => "attributes__".to_owned(),
            key => {
                settings.push(Setting { name: key.to_owned(), section: None, key });
                continue;
            }
        };
        let inner = field.value.fields().iter().filter(|inner| !is_port(inner.name));
        settings.extend(inner.map(|inner| Setting {
            name: format!("{prefix}{}", inner.name),
            section: Some(field.name),
            key: inner.name,
        }));
    }
    settings
}

impl Widening<'_> {
    /// Whether `case` has a value where this placeholder would look, which it would then pick up.
    pub fn is_taken_in(&self, case: &Json) -> bool {
        let holder = match self.scope {
            Some(uid) => case["values"]["tensors"].as_array().into_iter().flatten().find(|entry| entry["uid"] == uid),
            None => case.get("values"),
        };
        holder.and_then(|holder| self.path.split('.').try_fold(holder, |holder, key| holder.get(key))).is_some()
    }
}

impl OldValues {
    pub fn of(widenings: &[Widening<'_>]) -> Self {
        let mut old = Self::default();
        for Widening { literal, scope, path } in widenings {
            let holder = scope.map_or(&mut old.values, |uid| old.entries.entry(uid).or_default());
            store(holder, &path.split('.').collect::<Vec<_>>(), &literal.to_json());
        }
        old
    }

    /// What is to be merged into the `values` of a case that does without the `absent` tensors.
    pub fn for_case(&self, absent: &[i64]) -> Map<String, Json> {
        let entry = |(uid, fields): (&i64, &Map<String, Json>)| -> Json {
            [("uid".to_owned(), Json::from(*uid))].into_iter().chain(fields.clone()).collect()
        };
        let entries: Vec<Json> = self.entries.iter().filter(|(uid, _)| !absent.contains(uid)).map(entry).collect();
        let entries = (!entries.is_empty()).then(|| ("tensors".to_owned(), entries.into()));
        self.values.clone().into_iter().chain(entries).collect()
    }
}

/// Adds to `target` what it lacks of `additions`. Items of lists are paired by `uid`.
pub fn merge_json(target: &mut Json, additions: &Json) {
    match (target, additions) {
        (Json::Array(items), Json::Array(additions)) => {
            for addition in additions {
                match items.iter_mut().find(|item| item["uid"] == addition["uid"]) {
                    Some(item) => merge_json(item, addition),
                    None => items.push(addition.clone()),
                }
            }
        }
        (Json::Object(members), Json::Object(additions)) => {
            for (key, addition) in additions {
                match members.get_mut(key) {
                    Some(member) if key == "tensors" || addition.is_object() => merge_json(member, addition),
                    Some(_) => {}
                    None => drop(members.insert(key.clone(), addition.clone())),
                }
            }
        }
        _ => {}
    }
}

/// Edits the text of `node` so that it has all that `merged` has.
pub fn insert_missing(editor: &mut Editor<'_>, node: Node<'_>, merged: &Json) {
    match merged {
        Json::Array(items) => {
            node.items().zip(items).for_each(|(item, merged)| insert_missing(editor, item, merged));
            editor.append_items(node, items.get(node.len()..).unwrap_or_default());
        }
        Json::Object(members) => {
            let mut missing = Vec::new();
            for (key, merged) in members {
                match node.get(key) {
                    Some(member) => insert_missing(editor, member, merged),
                    None => missing.push((key.clone(), merged.clone())),
                }
            }
            editor.append_members(node, &missing);
        }
        _ => {}
    }
}
