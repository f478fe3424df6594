//! The old and new cases of a sweep that is being extended.

use foldhash::HashSet;
use serde_json::{Map, Value as Json, json};

use super::naming::{Namer, short_hash};
use super::widen::{OldValues, Widening, merge_json};
use crate::document::{Document, Node};

#[derive(Default)]
pub struct Cases {
    /// `None` for a sweep that does not exist yet.
    pub document: Option<Document>,
    /// The old cases by their number in `document`. Copying them would cost more than all else.
    stored: Vec<u32>,
    /// The old cases with the values that a wider template needs; empty until it is widened.
    pub widened: Vec<Json>,
    pub added: Vec<Json>,
    namer: Namer,
}

impl Cases {
    pub fn of(document: Document) -> Self {
        let (stored, mut namer) = (document.root().list("cases").map(Node::number).collect(), Namer::default());
        document.root().list("cases").for_each(|case| namer.observe(case));
        Self { document: Some(document), stored, namer, ..Self::default() }
    }

    fn len(&self) -> usize {
        self.stored.len() + self.added.len()
    }

    fn copy_of(&self, number: usize) -> Json {
        let built = number.checked_sub(self.stored.len()).map_or(self.widened.get(number), |new| self.added.get(new));
        let stored = || Some(self.document.as_ref()?.node(*self.stored.get(number)?).to_json());
        built.cloned().or_else(stored).unwrap_or_default()
    }

    /// Gives `case` an id that is not `taken`, and returns it.
    pub fn add(&mut self, mut case: Json, taken: &HashSet<String>) -> String {
        match (self.added.last(), self.len().checked_sub(1)) {
            (Some(last), _) => order_like(&mut case["values"], &last["values"]),
            (None, Some(last)) => order_like(&mut case["values"], &self.copy_of(last)["values"]),
            (None, None) => {}
        }
        let (mut namer, last) = (std::mem::take(&mut self.namer), self.len());
        observe(&mut namer, &case);
        let hash_of = |number| if number == last { short_hash(&case) } else { short_hash(&self.copy_of(number)) };
        let id = namer.name_last(hash_of, taken);
        case["id"] = id.as_str().into();
        self.namer = namer;
        self.added.push(case);
        id
    }

    /// Gives every case the values that were literal. `None`, and no change, if one would pick up another.
    pub fn widen(&mut self, widenings: &[Widening<'_>]) -> Option<()> {
        if self.widened.is_empty() {
            self.widened = (0..self.stored.len()).map(|number| self.copy_of(number)).collect();
        }
        let mut cases = self.widened.iter().chain(&self.added);
        if cases.any(|case| widenings.iter().any(|widening| widening.is_taken_in(case))) {
            return None;
        }
        let old_values = OldValues::of(widenings);
        self.namer = Namer::default();
        for case in self.widened.iter_mut().chain(&mut self.added) {
            let absent: Vec<i64> =
                case["absent_tensors"].as_array().into_iter().flatten().filter_map(Json::as_i64).collect();
            merge_json(case, &json!({"values": old_values.for_case(&absent)}));
            observe(&mut self.namer, case);
        }
        Some(())
    }
}

fn observe(namer: &mut Namer, case: &Json) {
    if let Some(case) = Document::of_json(&case.to_string()) {
        namer.observe(case.root());
    }
}

/// With the keys of `order` first.
pub fn in_order(members: Map<String, Json>, order: &[&str]) -> Json {
    let mut members: Vec<(String, Json)> = members.into_iter().collect();
    members.sort_by_key(|(key, _)| order.iter().position(|first| first == key).unwrap_or(order.len()));
    members.into_iter().collect()
}

/// Puts keys, at any depth, in the order that the sweep's last case has them.
fn order_like(value: &mut Json, model: &Json) {
    match (&mut *value, model) {
        (Json::Array(items), Json::Array(models)) => {
            items.iter_mut().zip(models).for_each(|(item, model)| order_like(item, model));
        }
        (Json::Object(members), Json::Object(models)) => {
            for (key, member) in members.iter_mut() {
                order_like(member, models.get(key).unwrap_or(&Json::Null));
            }
            *value = in_order(std::mem::take(members), &models.keys().map(String::as_str).collect::<Vec<_>>());
        }
        _ => {}
    }
}
