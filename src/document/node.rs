//! Reading a document's values.

#![expect(clippy::inline_always, reason = "most names are constants, which makes a look-up a few instructions")]

use std::ops::Range;

use super::{Anchor, Document, Location, Slot, Syntax};
use crate::wording;

/// One value of a document.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document,
    index: u32,
}

/// One key of a map with its value.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub name: &'a str,
    pub key: Node<'a>,
    pub value: Node<'a>,
}

/// A value with no parts. Numbers are equal by value: `1.0` reads as `Int(1)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Unsigned(u64),
    Float(f64),
    Text(&'a str),
}

impl<'a> Member<'a> {
    #[inline]
    pub(super) fn new(document: &'a Document, key: u32) -> Self {
        let (key, value) = (Node::new(document, key), Node::new(document, key + 1));
        Self { name: key.as_str().unwrap_or_default(), key, value }
    }
}

impl<'a> Node<'a> {
    pub(super) fn new(document: &'a Document, index: u32) -> Self {
        Self { document, index }
    }

    #[inline]
    pub(super) fn slot(self) -> Slot {
        self.document.slots.get(self.index as usize).copied().unwrap_or(Slot::Null)
    }

    /// The slot after this value and all that it holds.
    #[inline]
    fn end(self) -> u32 {
        match self.slot() {
            Slot::List { end, .. } | Slot::Map { end, .. } => end,
            _ => self.index + 1,
        }
    }

    pub fn document(self) -> &'a Document {
        self.document
    }

    /// The numbers of this value and its descendants among the document's keys and values.
    pub fn extent(self) -> Range<usize> {
        self.index as usize..self.end() as usize
    }

    /// Its number among the document's keys and values.
    pub fn number(self) -> u32 {
        self.index
    }

    pub fn is_in(self, document: &Document) -> bool {
        std::ptr::eq(self.document, document)
    }

    pub fn is_null(self) -> bool {
        matches!(self.slot(), Slot::Null)
    }

    pub fn is_map(self) -> bool {
        matches!(self.slot(), Slot::Map { .. })
    }

    pub fn is_list(self) -> bool {
        matches!(self.slot(), Slot::List { .. })
    }

    pub fn is_number(self) -> bool {
        matches!(self.slot(), Slot::Int(_) | Slot::Unsigned(_) | Slot::Float(_))
    }

    /// The number of items or members.
    pub fn len(self) -> usize {
        match self.slot() {
            Slot::List { len, .. } | Slot::Map { len, .. } => len as usize,
            _ => 0,
        }
    }

    pub fn as_bool(self) -> Option<bool> {
        match self.slot() {
            Slot::Bool(value) => Some(value),
            _ => None,
        }
    }

    /// A number written with a fraction or an exponent.
    pub fn as_float(self) -> Option<f64> {
        match self.slot() {
            Slot::Float(value) => Some(value),
            _ => None,
        }
    }

    /// A number written as an integer. The largest ones wrap, as in a C++ reader.
    #[inline]
    pub fn as_int(self) -> Option<i64> {
        match self.slot() {
            Slot::Int(value) => Some(value),
            Slot::Unsigned(value) => Some(value.cast_signed()),
            _ => None,
        }
    }

    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        match self.slot() {
            Slot::Text { start, len } | Slot::Overridden { start, len } => {
                self.document.text.get(start as usize..start as usize + len as usize)
            }
            _ => None,
        }
    }

    #[inline]
    pub fn as_scalar(self) -> Option<Scalar<'a>> {
        Some(match self.slot() {
            Slot::List { .. } | Slot::Map { .. } => return None,
            Slot::Null => Scalar::Null,
            Slot::Bool(value) => Scalar::Bool(value),
            Slot::Int(value) => Scalar::Int(value),
            Slot::Unsigned(value) => Scalar::Unsigned(value),
            Slot::Float(value) => whole_number(value).map_or(Scalar::Float(value), Scalar::Int),
            Slot::Text { .. } | Slot::Overridden { .. } => Scalar::Text(self.as_str()?),
        })
    }

    /// The items of a list; nothing for any other value.
    #[inline]
    pub fn items(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let (mut next, end) = (self.index + 1, if self.is_list() { self.end() } else { 0 });
        std::iter::from_fn(move || {
            let item = (next < end).then_some(Node::new(self.document, next))?;
            next = item.end();
            Some(item)
        })
    }

    /// The slots of a map's keys, with the range of each key's text.
    #[inline]
    fn keys(self) -> impl Iterator<Item = (u32, Range<usize>)> + Clone {
        let (mut next, end) = (self.index + 1, if self.is_map() { self.end() } else { 0 });
        std::iter::from_fn(move || {
            while next < end {
                let key = next;
                next = Node::new(self.document, key + 1).end();
                if let Slot::Text { start, len } = Node::new(self.document, key).slot() {
                    return Some((key, start as usize..start as usize + len as usize));
                }
            }
            None
        })
    }

    /// The members of a map; nothing for any other value. Of equal keys, the last counts.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = Member<'a>> + Clone {
        self.keys().map(move |(key, _)| Member::new(self.document, key))
    }

    #[inline(always)]
    fn find_key(self, name: &str) -> Option<u32> {
        let text = self.document.text.as_bytes();
        // `Iterator::find` would not be inlined.
        for (key, range) in self.keys() {
            if range.len() == name.len() && text.get(range).is_some_and(|key| same_key(key, name)) {
                return Some(key);
            }
        }
        None
    }

    pub fn member(self, name: &str) -> Option<Member<'a>> {
        self.find_key(name).map(|key| Member::new(self.document, key))
    }

    #[inline(always)]
    pub fn get(self, name: &str) -> Option<Node<'a>> {
        self.find_key(name).map(|key| Node::new(self.document, key + 1))
    }

    /// Like [`Self::get`], but a null counts as absent.
    #[inline]
    pub fn given(self, name: &str) -> Option<Node<'a>> {
        self.get(name).filter(|value| !value.is_null())
    }

    /// The items of the list under `name`, if there is one.
    pub fn list(self, name: &str) -> impl Iterator<Item = Node<'a>> + Clone + use<'a> {
        self.get(name).into_iter().flat_map(Node::items)
    }

    pub fn sorted_members(self) -> Vec<Member<'a>> {
        let mut members: Vec<Member<'a>> = self.members().collect();
        // Keys mostly differ in their first byte, which is found sooner without a call.
        members.sort_unstable_by(|a, b| a.name.bytes().cmp(b.name.bytes()));
        members
    }

    /// Equality by value: the order of keys and the spelling of numbers do not count.
    pub fn equals(self, other: Node<'_>) -> bool {
        if self.len() != other.len() {
            false
        } else if self.is_list() {
            other.is_list() && self.items().zip(other.items()).all(|(a, b)| a.equals(b))
        } else if self.is_map() {
            let mut pairs = self.sorted_members().into_iter().zip(other.sorted_members());
            other.is_map() && pairs.all(|(a, b)| a.name == b.name && a.value.equals(b.value))
        } else {
            self.as_scalar() == other.as_scalar()
        }
    }

    pub fn to_json(self) -> serde_json::Value {
        match self.slot() {
            Slot::Null => serde_json::Value::Null,
            Slot::Bool(value) => value.into(),
            Slot::Int(value) => value.into(),
            Slot::Unsigned(value) => value.into(),
            Slot::Float(value) => value.into(),
            Slot::Text { .. } | Slot::Overridden { .. } => self.as_str().into(),
            Slot::List { .. } => self.items().map(Node::to_json).collect(),
            Slot::Map { .. } => self.members().map(|member| (member.name, member.value.to_json())).collect(),
        }
    }

    /// The value as a message shows it.
    pub fn describe(self) -> String {
        let is_yaml = self.document.syntax == Syntax::PyYaml;
        match self.slot() {
            Slot::List { .. } | Slot::Map { .. } if is_yaml && self.extent().len() > 24 => {
                if self.is_map() { "a mapping" } else { "a list" }.to_owned()
            }
            _ if is_yaml => wording::quote(&super::flow_text(self)),
            Slot::List { len: 1.., .. } if self.extent().len() > 12 => "a list".to_owned(),
            Slot::Map { len: 1.., .. } => "an object".to_owned(),
            _ => wording::quote(&self.to_json().to_string()),
        }
    }

    pub fn location(self) -> Location {
        let file = self.document.file.clone();
        match self.document.syntax {
            Syntax::Json => Location { file, anchor: Anchor::JsonToken(self.index) },
            Syntax::Yaml => Location::of_bytes(&file, self.nearest_text()),
            Syntax::PyYaml => Location::of_bytes(&file, self.first_line()),
        }
    }

    /// The YAML parser gives no spans, but the strings that it borrows show where they are.
    fn nearest_text(self) -> Range<usize> {
        let (before, after) = self.document.slots.split_at(self.index as usize);
        let inside = after.iter().take(self.extent().len());
        let in_source = |slot: &Slot| match *slot {
            Slot::Text { start, len } | Slot::Overridden { start, len } => {
                Some(start as usize..start as usize + len as usize)
                    .filter(|range| range.start < self.document.source_len)
            }
            _ => None,
        };
        inside.chain(before.iter().rev()).find_map(in_source).unwrap_or(0..0)
    }
}

/// Equality for keys, most of which are too short to repay a call to `memcmp`.
#[inline(always)]
pub fn same_key(one: impl AsRef<[u8]>, other: impl AsRef<[u8]>) -> bool {
    fn same_ends<const N: usize>(one: &[u8], other: &[u8]) -> bool {
        one.first_chunk::<N>() == other.first_chunk() && one.last_chunk::<N>() == other.last_chunk()
    }
    let (one, other) = (one.as_ref(), other.as_ref());
    match one.len() {
        len if len != other.len() => false,
        2..4 => same_ends::<2>(one, other),
        4..8 => same_ends::<4>(one, other),
        8..=16 => same_ends::<8>(one, other),
        _ => one == other,
    }
}

#[expect(clippy::cast_possible_truncation, reason = "the value is whole and in range")]
fn whole_number(value: f64) -> Option<i64> {
    (value.fract() == 0.0 && value.abs() < 9.2e18).then_some(value as i64)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_byte_of_a_key_counts() {
        for key in (0..20).map(|len| "k".repeat(len)) {
            assert!(super::same_key(&key, &key) && !super::same_key(&key, format!("{key}k")));
            assert!((0..key.len()).all(|at| !super::same_key(format!("{}x{}", &key[..at], &key[at + 1..]), &key)));
        }
    }
}
