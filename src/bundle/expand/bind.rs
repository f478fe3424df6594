//! Finds the case's value for each placeholder, and the values that are left over.

use super::{Expansion, Fault, Hole, Template};
use crate::bundle::model::Value;
use crate::document::{Member, Node};

/// A value that no placeholder reads.
pub struct Unread<'a> {
    pub member: Member<'a>,
    /// Its keys, from `values` or from its entry, joined by dots.
    pub path: String,
    /// The UID of its entry in `values.tensors`.
    pub entry: Option<i64>,
}

/// Its lists are reused from case to case.
pub struct Binder<'a> {
    template: &'a Template<'a>,
    /// For each hole, the rank of the tensor that it is in.
    ranks: Vec<Option<usize>>,
    /// For each tensor's rank, its entry in `values.tensors`.
    entries: Vec<Option<Node<'a>>>,
    bound: Vec<Option<Node<'a>>>,
    /// For each slot within `values`, how far placeholders read it.
    reads: Vec<Read>,
    first_slot: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Read {
    Not,
    InPart,
    Whole,
}

impl<'a> Binder<'a> {
    pub fn new(template: &'a Template<'a>) -> Self {
        Self {
            template,
            ranks: template.holes.iter().map(|hole| template.rank(hole.scope?)).collect(),
            entries: vec![None; template.tensor_count()],
            bound: vec![None; template.holes.len()],
            reads: Vec::new(),
            first_slot: 0,
        }
    }

    pub fn bind(&mut self, case: Node<'a>, expansion: &mut Expansion<'a>) {
        let Some(values) = case.given("values").filter(|values| values.is_map()) else {
            let needed = self.template.holes.iter().find(|hole| !is_pruned(hole, expansion));
            expansion.faults.extend(match case.given("values") {
                Some(at) => {
                    Some(Fault::Mistyped { at, part: "values", expected: "an object", is_ignored: needed.is_none() })
                }
                None => needed.map(|hole| Fault::NoValues { hole }),
            });
            return;
        };
        self.first_slot = values.extent().start;
        self.reads.clear();
        self.reads.resize(values.extent().len(), Read::Not);
        self.read_entries(values, expansion);
        // A bad entry is likely the one that a placeholder would then miss.
        if expansion.is_dropped() {
            return;
        }
        for (number, hole) in self.template.holes.iter().enumerate() {
            let entry = self.ranks[number].and_then(|rank| self.entries[rank]);
            let own = entry.and_then(|entry| self.look_up(entry, hole));
            self.bound[number] = own.or_else(|| if hole.needs_entry { None } else { self.look_up(values, hole) });
            if self.bound[number].is_none() && !is_pruned(hole, expansion) {
                expansion.faults.push(unbound(hole, entry, values));
            }
        }
        self.collect_unread(values, "", None, &mut expansion.unread);
        for entry in self.entries.iter().flatten() {
            self.collect_unread(*entry, "", Some(*entry), &mut expansion.unread);
        }
    }

    fn read_entries(&mut self, values: Node<'a>, expansion: &mut Expansion<'a>) {
        const PART: &str = "values.tensors";
        self.entries.fill(None);
        for entry in expansion.items(values, PART, false) {
            let Some((uid, at)) = expansion.uid(entry, PART) else { continue };
            let Some(rank) = self.template.rank(uid).filter(|_| expansion.absence(uid).is_none()) else {
                expansion.not_found(at, PART, uid);
                continue;
            };
            if let Some(earlier) = self.entries[rank].replace(entry).and_then(|earlier| earlier.get("uid")) {
                expansion.faults.push(Fault::RepeatedUid { at, earlier, part: PART, uid });
            }
            self.mark(at, Read::Whole);
        }
        if let Some(entries) = values.get("tensors") {
            self.mark(entries, Read::Whole);
        }
    }

    #[inline]
    fn look_up(&mut self, holder: Node<'a>, hole: &Hole<'a>) -> Option<Node<'a>> {
        let mut node = holder;
        for key in &hole.keys {
            node = node.get(key)?;
            self.mark(node, Read::InPart);
        }
        self.mark(node, Read::Whole);
        Some(node)
    }

    #[inline]
    fn mark(&mut self, node: Node<'a>, read: Read) {
        let known = &mut self.reads[node.extent().start - self.first_slot];
        *known = read.max(*known);
    }

    fn collect_unread(&self, holder: Node<'a>, prefix: &str, entry: Option<Node<'a>>, unread: &mut Vec<Unread<'a>>) {
        for member in holder.members() {
            match self.reads[member.value.extent().start - self.first_slot] {
                Read::Whole => {}
                Read::InPart if member.value.is_map() => {
                    self.collect_unread(member.value, &[prefix, member.name, "."].concat(), entry, unread);
                }
                Read::InPart | Read::Not => unread.push(Unread {
                    member,
                    path: [prefix, member.name].concat(),
                    entry: entry.and_then(|entry| entry.get("uid")?.as_int()),
                }),
            }
        }
    }

    /// Puts the bound values into a copy of the template, in place of the last case's.
    pub fn fill(&self, value: &mut Value<'a>) {
        if let Some(hole) = value.hole {
            *value = Value::of(self.bound[hole].unwrap_or(self.template.holes[hole].node));
            value.hole = Some(hole);
            return;
        }
        for field in value.fields_mut().iter_mut().filter(|field| field.value.hole.is_some() || !field.value.is_flat())
        {
            self.fill(&mut field.value);
        }
        for item in value.children_mut() {
            self.fill(item);
        }
    }
}

fn is_pruned(hole: &Hole<'_>, expansion: &Expansion<'_>) -> bool {
    hole.scope.is_some_and(|uid| expansion.absence(uid).is_some())
}

fn unbound<'a>(hole: &'a Hole<'a>, entry: Option<Node<'a>>, values: Node<'a>) -> Fault<'a> {
    let is_per_tensor = hole.needs_entry || hole.keys.len() == 1;
    match entry {
        None if hole.needs_entry => Fault::NoEntry { hole, entries: values.get("tensors") },
        Some(holder) if is_per_tensor => Fault::NoValue { hole, holder },
        _ => {
            let found = hole.keys.iter().scan(values, |holder, key| {
                *holder = holder.get(key)?;
                Some(*holder)
            });
            Fault::NoValue { hole, holder: found.last().unwrap_or(values) }
        }
    }
}
