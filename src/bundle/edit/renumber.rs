//! Gives tensors other UIDs, in every place that names one.

use foldhash::{HashMap, HashMapExt, HashSet};
use serde_json::Value as Json;

use super::confirm;
use crate::bundle::layout::Layout;
use crate::bundle::model::schema::{TENSOR_LINK, is_port};
use crate::bundle::model::{Bundle, Graph, Reference, Test, Value, metadata, placeholder_path};
use crate::bundle::summary::{Reading, Summary};
use crate::document::{Document, Editor, Node};
use crate::lint::{FileChange, Outcome, Refusal};
use crate::wording::quote;

/// From old UIDs to new ones.
pub type Uids = HashMap<i64, i64>;

const CASE_KEYS: [&str; 8] =
    ["id", "values", "metadata", "golden", "tensor_patches", "absent_tensors", "add_tensors", "node_patches"];
/// Newer sweeps keep each tensor's alignment under its UID, in this object of `values`.
const ALIGNMENT: &str = "alignment";

/// The tokens of one document that name a tensor, each with the UID that it names.
#[derive(Default)]
pub struct Tokens<'a>(HashMap<usize, (Node<'a>, i64)>);

impl<'a> Tokens<'a> {
    pub fn of_graph(graph: &Graph<'a>) -> Self {
        let mut tokens = Self::default();
        tokens.extend(graph_references(graph));
        tokens
    }

    pub fn of_metadata(metadata: Node<'a>) -> Self {
        let mut tokens = Self::default();
        tokens.extend(metadata::references(metadata));
        tokens
    }

    fn extend(&mut self, references: impl IntoIterator<Item = Reference<'a>>) {
        self.0.extend(
            references
                .into_iter()
                .filter_map(|reference| Some((reference.at.extent().start, (reference.at, reference.uid?)))),
        );
    }

    /// The new UID, if `node` is one of these tokens.
    pub fn new_uid(&self, node: Node<'_>, uids: &Uids) -> Option<i64> {
        uids.get(&self.0.get(&node.extent().start)?.1).copied()
    }

    /// A copy of `node` in the new numbers.
    pub fn json(&self, node: Node<'_>, uids: &Uids) -> Json {
        let key =
            |key: Node<'_>, name: &str| self.new_uid(key, uids).map_or_else(|| name.to_owned(), |uid| uid.to_string());
        match self.new_uid(node, uids) {
            Some(uid) => uid.into(),
            None if node.is_list() => node.items().map(|item| self.json(item, uids)).collect(),
            None if node.is_map() => {
                node.members().map(|member| (key(member.key, member.name), self.json(member.value, uids))).collect()
            }
            None => node.to_json(),
        }
    }

    /// A key within `node` that sounds as if it named a tensor, but is none of these tokens.
    pub fn unknown_key<'n>(&self, node: Node<'n>) -> Option<&'n str> {
        let is_known = |value: Node<'_>| {
            value.is_null() || self.0.contains_key(&value.extent().start) || placeholder_path(value).is_some()
        };
        let own = node.members().find(|member| {
            let sounds_so = member.name.as_bytes().windows(3).any(|part| part.eq_ignore_ascii_case(b"uid"));
            let is_accounted_for =
                is_known(member.value) || member.value.is_list() && member.value.items().all(is_known);
            sounds_so && !is_accounted_for && !member.name.ends_with("axis_tensor_uid")
        });
        let mut parts = node.items().chain(node.members().map(|member| member.value));
        own.map(|member| member.name).or_else(|| parts.find_map(|part| self.unknown_key(part)))
    }
}

fn graph_references<'a>(graph: &Graph<'a>) -> impl Iterator<Item = Reference<'a>> {
    graph.references().chain(graph.tensors.iter().map(|tensor| Reference::new(tensor.declaration(), "uid")))
}

/// The places of a case that name a tensor by their position, whether or not they reach its graph.
fn case_references(case: Node<'_>) -> Vec<Reference<'_>> {
    let values = case.get("values").unwrap_or(case);
    let patches = || case.list("tensor_patches");
    let tensors = values.list("tensors").chain(case.list("add_tensors")).chain(patches());
    let mut tokens: Vec<Node<'_>> =
        tensors.flat_map(|tensor| [tensor.get("uid"), tensor.get(TENSOR_LINK)]).flatten().collect();
    tokens.extend(patches().filter_map(|patch| patch.get("set")?.get(TENSOR_LINK)).chain(case.list("absent_tensors")));
    let wiring = case
        .list("node_patches")
        .filter(|patch| matches!(patch.get("section").and_then(Node::as_str), Some("inputs" | "outputs")));
    let ports = wiring.filter_map(|patch| patch.get("set")).flat_map(Node::members).filter(|port| is_port(port.name));
    tokens.extend(ports.flat_map(|port| port.value.items().chain([port.value])));
    let keys = values.get(ALIGNMENT).into_iter().flat_map(Node::members);
    let keys = keys.map(|key| Reference { at: key.key, uid: key.name.parse().ok(), place: ALIGNMENT });
    tokens.into_iter().map(|at| Reference::new(at, "uid")).chain(keys).collect()
}

/// The placeholders `${case.alignment.<uid>}` within `node`.
fn alignment_placeholders<'a>(node: Node<'a>, found: &mut Vec<Reference<'a>>) {
    let uid = placeholder_path(node).and_then(|path| path.strip_prefix(ALIGNMENT)?.strip_prefix('.')?.parse().ok());
    found.extend(uid.map(|uid| Reference { at: node, uid: Some(uid), place: ALIGNMENT }));
    for part in node.items().chain(node.members().map(|member| member.value)) {
        alignment_placeholders(part, found);
    }
}

/// How to number a whole bundle by tensor name.
pub struct Renumbering<'a> {
    uids: Uids,
    documents: Vec<(&'a Document, Tokens<'a>)>,
    /// Whether the harness still draws each test's inputs in the same order.
    pub keeps_input_order: bool,
}

impl<'a> Renumbering<'a> {
    /// Refuses if any UID might be left behind.
    pub fn by_name(bundle: &'a Bundle<'_>) -> Result<Self, Refusal> {
        let document = bundle.graph.as_ref().ok_or("the graph cannot be parsed")?;
        let root = Value::of(document.root());
        let graph = Graph::of(&root).filter(Graph::has_sound_uids).ok_or("its tensors have no distinct UIDs")?;
        let mut renumbering = Self { uids: by_name(&graph), documents: Vec::new(), keeps_input_order: true };
        for (file, document) in [
            (&bundle.layout.graph, &bundle.graph),
            (&bundle.layout.sweep, &bundle.sweep),
            (&bundle.layout.metadata, &bundle.metadata),
        ] {
            match (file, document) {
                (Some(file), None) => return Err(format!("{} cannot be parsed", quote(file.name()))),
                (_, document) => {
                    renumbering.documents.extend(document.iter().map(|document| (document, Tokens::default())));
                }
            }
        }
        renumbering.make_room_for_added_tensors(bundle);
        let mut placeholders = Vec::new();
        alignment_placeholders(document.root(), &mut placeholders);
        renumbering.note(graph_references(&graph).chain(placeholders));
        let mut result = Ok(());
        bundle.for_each_test(|test| {
            result = std::mem::replace(&mut result, Ok(())).and_then(|()| renumbering.add_test(test));
        });
        result?;
        if bundle.cases().is_some_and(|cases| cases.len() != bundle.named_cases().count()) {
            return Err("a case has no id".to_owned());
        }
        for (document, tokens) in &renumbering.documents {
            if let Some(uid) =
                tokens.0.values().map(|(_, uid)| uid).filter(|uid| !renumbering.uids.contains_key(uid)).min()
            {
                return Err(format!("UID {uid} is named but not declared"));
            }
            if let Some(key) = tokens.unknown_key(document.root()) {
                return Err(format!("the unknown key {} may hold a UID", quote(key)));
            }
        }
        Ok(renumbering)
    }

    /// A tensor that a case adds keeps its UID, unless one of the template's now needs it.
    fn make_room_for_added_tensors(&mut self, bundle: &Bundle<'_>) {
        let added = bundle.named_cases().flat_map(|(case, ..)| case.list("add_tensors"));
        let added: Vec<i64> = added.filter_map(|tensor| tensor.get("uid")?.as_int()).collect();
        let taken: HashSet<i64> = self.uids.values().copied().collect();
        let kept: HashSet<i64> = added.iter().copied().collect();
        let mut free = (0..).filter(|uid| !taken.contains(uid) && !kept.contains(uid));
        for uid in added {
            self.uids.entry(uid).or_insert_with(|| if taken.contains(&uid) { free.next().unwrap_or(uid) } else { uid });
        }
    }

    fn note<'r>(&mut self, references: impl IntoIterator<Item = Reference<'r>>) {
        for reference in references {
            if let Some((document, tokens)) =
                self.documents.iter_mut().find(|(document, _)| reference.at.is_in(document))
            {
                // The same token, borrowed for as long as its document.
                let at = document.node_at(&reference.at.location());
                tokens.extend(at.map(|at| Reference { at, uid: reference.uid, place: "" }));
            }
        }
    }

    fn add_test(&mut self, test: &Test<'_>) -> Result<(), Refusal> {
        if let Some(key) = test.case.into_iter().flat_map(Node::members).find(|key| !CASE_KEYS.contains(&key.name)) {
            return Err(format!("case {} has the unknown key {}", quote(test.id), quote(key.name)));
        }
        let graph = test.graph.as_ref().ok_or_else(|| format!("case {} does not expand", quote(test.id)))?;
        self.note(graph_references(graph));
        self.note(
            test.case
                .into_iter()
                .flat_map(case_references)
                .chain(test.metadata.into_iter().flat_map(metadata::references)),
        );
        self.keeps_input_order &= graph.inputs().map(|(uid, _)| self.uids.get(&uid)).is_sorted();
        Ok(())
    }

    fn change(&self, document: &Document, tokens: &Tokens<'_>) -> FileChange {
        let mut editor = Editor::new(document);
        for &(at, old) in tokens.0.values() {
            let Some(new) = self.uids.get(&old).filter(|new| **new != old) else { continue };
            editor.replace(
                at,
                match at.as_str() {
                    None => new.to_string(),
                    Some(_) if placeholder_path(at).is_some() => format!("\"${{case.{ALIGNMENT}.{new}}}\""),
                    Some(_) => format!("\"{new}\""),
                },
            );
        }
        let root = document.root();
        let entries = root.list("cases").filter_map(|case| case.get("values")?.get("tensors"));
        for tensors in entries.chain(root.get("tensors").filter(|_| root.get("nodes").is_some())) {
            editor.sort_items(tensors, |tensor| tokens.new_uid(tensor.get("uid")?, &self.uids));
        }
        FileChange::rewrite(document.file(), editor.finish())
    }
}

pub fn by_name(graph: &Graph<'_>) -> Uids {
    let mut uids = Uids::with_capacity(graph.tensors.len());
    uids.extend(graph.numbers_by_name().into_iter().filter_map(|(tensor, number)| Some((tensor.uid?, number))));
    uids
}

/// The changes that number the bundle by name.
pub fn plan(layout: &Layout) -> Result<Vec<FileChange>, Refusal> {
    let bundle = Bundle::load(layout, false, &mut Outcome::default());
    let renumbering = Renumbering::by_name(&bundle)?;
    let documents = renumbering.documents.iter().filter(|(_, tokens)| !tokens.0.is_empty());
    let changes: Vec<FileChange> = documents.map(|(document, tokens)| renumbering.change(document, tokens)).collect();
    confirm(layout, &changes, Summary::of(layout, Reading::default()).identities())?;
    Ok(changes)
}
