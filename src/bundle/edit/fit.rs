//! The reverse of expansion: the case that makes a template give a certain graph.

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use serde_json::{Map, Value as Json};

use super::renumber::{Tokens, Uids};
use crate::bundle::expand::{Hole, Template};
use crate::bundle::model::schema::{self, GRAPH_ID, Key, Presence};
use crate::bundle::model::{Graph, Value, scalar_json};
use crate::document::{Node, Scalar};

/// The parts of a case, in the template's UID numbers.
#[derive(Default)]
pub struct Fit {
    /// From the graph's UIDs to the template's.
    pub uids: Uids,
    pub values: Map<String, Json>,
    /// For each UID, its entry in `values.tensors`.
    pub entries: HashMap<i64, Map<String, Json>>,
    pub patches: Vec<Patch>,
}

/// Sets or removes a tensor's field that only some cases have.
pub struct Patch {
    pub uid: i64,
    pub name: String,
    pub value: Option<Json>,
}

/// How `graph`, which must come straight from a document, fits `template` as that stands.
pub fn fit(graph: &Graph<'_>, template: &Template<'_>) -> Option<Fit> {
    let pattern = template.graph().filter(|pattern| pattern.has_sound_uids() && graph.has_sound_uids())?;
    let uids = pair_tensors(graph, &pattern)?;
    if !graph.references().all(|reference| reference.uid.is_some_and(|uid| uids.contains_key(&uid))) {
        return None;
    }
    let fit = Fit { uids, ..Fit::default() };
    let mut fitter = Fitter { holes: &template.holes, tokens: Tokens::of_graph(graph), fit };
    fitter.object(&template.root, graph.root.node, schema::GRAPH, None)?;
    for tensor in &graph.tensors {
        let uid = *fitter.fit.uids.get(&tensor.uid?)?;
        fitter.object(pattern.tensor(uid)?.value, tensor.value.node, schema::TENSOR, Some(uid))?;
    }
    Some(fitter.fit)
}

/// Guesses which tensor is which: by port, then by link, then by name. The fit checks the guess.
pub fn pair_tensors(graph: &Graph<'_>, pattern: &Graph<'_>) -> Option<Uids> {
    if graph.tensors.len() != pattern.tensors.len() {
        return None;
    }
    let mut pairs = Pairs { uids: HashMap::new(), taken: HashSet::new() };
    let mut ports: HashMap<_, Vec<Option<i64>>> = HashMap::new();
    for port in pattern.ports.iter().rev() {
        ports.entry((port.owner, port.is_output, port.reference.place)).or_default().push(port.reference.uid);
    }
    for port in &graph.ports {
        let theirs = ports.get_mut(&(port.owner, port.is_output, port.reference.place)).and_then(Vec::pop);
        pairs.offer(port.reference.uid, theirs.flatten());
    }
    for tensor in &graph.tensors {
        let theirs = tensor.uid.and_then(|uid| pattern.tensor(*pairs.uids.get(&uid)?)?.link()?.uid);
        pairs.offer(tensor.link().and_then(|link| link.uid), theirs);
    }
    let [mut ours, mut theirs] = [graph, pattern].map(Graph::numbers_by_name);
    ours.retain(|(tensor, _)| tensor.uid.is_some_and(|uid| !pairs.uids.contains_key(&uid)));
    theirs.retain(|(tensor, _)| tensor.uid.is_some_and(|uid| !pairs.taken.contains(&uid)));
    for ((ours, _), (theirs, _)) in ours.into_iter().zip(theirs) {
        pairs.offer(ours.uid, theirs.uid);
    }
    Some(pairs.uids)
}

struct Pairs {
    uids: Uids,
    taken: HashSet<i64>,
}

impl Pairs {
    fn offer(&mut self, ours: Option<i64>, theirs: Option<i64>) {
        if let (Some(ours), Some(theirs)) = (ours, theirs)
            && !self.uids.contains_key(&ours)
            && self.taken.insert(theirs)
        {
            self.uids.insert(ours, theirs);
        }
    }
}

struct Fitter<'a> {
    holes: &'a [Hole<'a>],
    tokens: Tokens<'a>,
    fit: Fit,
}

impl Fitter<'_> {
    /// Fits the graph's root or, given `uid`, a tensor. These have defaults, and a tensor takes patches.
    fn object(&mut self, pattern: &Value<'_>, actual: Node<'_>, keys: &[Key], uid: Option<i64>) -> Option<()> {
        let is_fitted_apart = |name: &str| if uid.is_some() { name == "uid" } else { name == "tensors" };
        let is_default = |name, node| schema::is_default(keys, name, node) || uid.is_none() && name == GRAPH_ID;
        for field in pattern.fields().iter().filter(|field| !is_fitted_apart(field.name)) {
            let (name, presence) = (field.name, schema::presence(keys, field.name));
            match (actual.get(name), field.value.hole, presence) {
                (Some(value), _, _) if self.value(&field.value, value).is_some() => {}
                (Some(value), None, _) if is_default(name, value) && is_default(name, field.value.node) => {}
                (Some(value), None, _) if is_default(name, value) || is_default(name, field.value.node) => {
                    self.patch(uid?, name, Some(value));
                }
                (Some(_), _, _) | (None, _, Presence::Required) => return None,
                (None, None, _) if is_default(name, field.value.node) => {}
                (None, Some(hole), Presence::Default(default)) => self.bind(hole, &scalar_json(default))?,
                (None, hole, _) => {
                    hole.map_or(Some(()), |hole| self.bind(hole, &Json::Null))?;
                    self.patch(uid?, name, None);
                }
            }
        }
        for member in actual.members().filter(|member| pattern.get(member.name).is_none()) {
            if !is_default(member.name, member.value) {
                self.patch(uid?, member.name, Some(member.value));
            }
        }
        Some(())
    }

    fn value(&mut self, pattern: &Value<'_>, actual: Node<'_>) -> Option<()> {
        if let Some(hole) = pattern.hole {
            return self.bind(hole, &self.json(actual));
        }
        let node = pattern.node;
        if node.len() != actual.len() || node.is_map() != actual.is_map() || node.is_list() != actual.is_list() {
            None
        } else if node.is_map() {
            let mut pairs = pattern.fields().iter().zip(actual.sorted_members());
            pairs.try_for_each(|(field, member)| {
                (field.name == member.name).then(|| self.value(&field.value, member.value))?
            })
        } else if !pattern.is_flat() {
            pattern.children().iter().zip(actual.items()).try_for_each(|(item, actual)| self.value(item, actual))
        } else if node.is_list() {
            node.items().zip(actual.items()).try_for_each(|(item, actual)| self.value(&Value::of(item), actual))
        } else {
            let uid = self.tokens.new_uid(actual, &self.fit.uids);
            (node.as_scalar() == uid.map_or(actual.as_scalar(), |uid| Some(Scalar::Int(uid)))).then_some(())
        }
    }

    fn json(&self, node: Node<'_>) -> Json {
        self.tokens.json(node, &self.fit.uids)
    }

    fn patch(&mut self, uid: i64, name: &str, value: Option<Node<'_>>) {
        let value = value.map(|value| self.json(value));
        self.fit.patches.push(Patch { uid, name: name.to_owned(), value });
    }

    /// A tensor's own fields go to its entry, as upstream writes them; so does a value that others contradict.
    fn bind(&mut self, hole: usize, value: &Json) -> Option<()> {
        let hole = &self.holes[hole];
        let is_own_field = hole.needs_entry || schema::TENSOR.iter().any(|key| key.name == hole.path);
        if !(is_own_field && hole.scope.is_some()) && store(&mut self.fit.values, &hole.keys, value) {
            return Some(());
        }
        store(self.fit.entries.entry(hole.scope?).or_default(), &hole.keys, value).then_some(())
    }
}

/// Puts `value` at `keys`, unless another value is there.
pub fn store(holder: &mut Map<String, Json>, keys: &[&str], value: &Json) -> bool {
    match keys {
        [] => false,
        [key] => holder.entry(*key).or_insert_with(|| value.clone()) == value,
        [key, rest @ ..] => {
            let inner = holder.entry(*key).or_insert_with(|| Map::new().into());
            inner.as_object_mut().is_some_and(|inner| store(inner, rest, value))
        }
    }
}
