//! A graph whose leaves are borrowed from documents.
//!
//! A sweep builds one from its template and swaps the leaves for each case, so
//! every value knows the token it came from and a plain case allocates no tree.

#![expect(clippy::inline_always, reason = "most names are constants, which makes a look-up a few instructions")]

use serde_json::Value as Json;

use crate::document::{Member, Node, Scalar, same_key};

#[derive(Clone)]
pub struct Value<'a> {
    pub node: Node<'a>,
    /// The number of the placeholder that this value stands in for.
    pub hole: Option<usize>,
    parts: Parts<'a>,
}

#[derive(Clone)]
enum Parts<'a> {
    /// A scalar, or a list of literal scalars: `node` says it all.
    Flat,
    Items(Vec<Value<'a>>),
    /// Sorted by name.
    Fields(Vec<Field<'a>>),
}

#[derive(Clone)]
pub struct Field<'a> {
    pub name: &'a str,
    pub key: Node<'a>,
    pub value: Value<'a>,
}

impl<'a> Value<'a> {
    #[inline]
    pub fn of(node: Node<'a>) -> Self {
        let parts = if node.is_map() {
            let field =
                |member: Member<'a>| Field { name: member.name, key: member.key, value: Self::of(member.value) };
            Parts::Fields(node.sorted_members().into_iter().map(field).collect())
        } else if node.items().any(|item| item.is_map() || item.is_list()) {
            Parts::Items(node.items().map(Self::of).collect())
        } else {
            Parts::Flat
        };
        Self { node, hole: None, parts }
    }

    #[inline]
    pub fn fields(&self) -> &[Field<'a>] {
        match &self.parts {
            Parts::Fields(fields) => fields,
            _ => &[],
        }
    }

    pub fn fields_mut(&mut self) -> &mut [Field<'a>] {
        match &mut self.parts {
            Parts::Fields(fields) => fields,
            _ => &mut [],
        }
    }

    #[inline(always)]
    pub fn field(&self, name: &str) -> Option<&Field<'a>> {
        self.fields().iter().find(|field| same_key(field.name, name))
    }

    #[inline(always)]
    pub fn get(&self, name: &str) -> Option<&Self> {
        self.field(name).map(|field| &field.value)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Self> {
        self.fields_mut().iter_mut().find(|field| field.name == name).map(|field| &mut field.value)
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.get(name)?.node.as_str()
    }

    pub fn is_true(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value.node.as_bool() == Some(true))
    }

    /// The items of a list that is not flat.
    #[inline]
    pub fn children(&self) -> &[Self] {
        match &self.parts {
            Parts::Items(items) => items,
            _ => &[],
        }
    }

    /// The children of the list under `name`.
    pub fn list(&self, name: &str) -> &[Self] {
        self.get(name).map_or(&[], Self::children)
    }

    /// The items of a list that has children already; nothing for a flat one.
    pub fn children_mut(&mut self) -> &mut [Self] {
        match &mut self.parts {
            Parts::Items(items) => items,
            _ => &mut [],
        }
    }

    /// The items of any list, made ready for change.
    pub fn open_list(&mut self) -> Option<&mut Vec<Self>> {
        if self.node.is_list() && self.is_flat() {
            self.parts = Parts::Items(self.node.items().map(Self::of).collect());
        }
        match &mut self.parts {
            Parts::Items(items) => Some(items),
            _ => None,
        }
    }

    #[inline]
    pub fn is_flat(&self) -> bool {
        matches!(self.parts, Parts::Flat)
    }

    /// The origin of each item of any list.
    #[inline]
    pub fn items(&self) -> impl Iterator<Item = Node<'a>> {
        let flat = self.node.items().take(if self.is_flat() { usize::MAX } else { 0 });
        flat.chain(self.children().iter().map(|item| item.node))
    }

    /// Whether this still holds a placeholder's text, as in a template.
    pub fn is_placeholder(&self) -> bool {
        self.hole.is_some() && placeholder_path(self.node).is_some()
    }

    /// Keys are in the order of the source, with those that a patch adds last.
    pub fn to_json(&self) -> Json {
        match &self.parts {
            Parts::Flat => self.node.to_json(),
            Parts::Items(items) => items.iter().map(Self::to_json).collect(),
            Parts::Fields(fields) => {
                let mut fields: Vec<&Field<'a>> = fields.iter().collect();
                fields.sort_by_key(|field| self.node.get(field.name).map_or(usize::MAX, |value| value.extent().start));
                fields.into_iter().map(|field| (field.name, field.value.to_json())).collect()
            }
        }
    }

    pub fn set(&mut self, field: Field<'a>) {
        if let Parts::Fields(fields) = &mut self.parts {
            match fields.binary_search_by_key(&field.name, |field| field.name) {
                Ok(index) => fields[index] = field,
                Err(index) => fields.insert(index, field),
            }
        }
    }

    pub fn remove(&mut self, name: &str) {
        if let Parts::Fields(fields) = &mut self.parts {
            fields.retain(|field| field.name != name);
        }
    }
}

/// The `PATH` of a string that is wholly `${case.PATH}`.
pub fn placeholder_path(node: Node<'_>) -> Option<&str> {
    node.as_str()?.strip_prefix("${case.")?.strip_suffix('}').filter(|path| !path.is_empty())
}

pub fn scalar_json(scalar: Scalar<'_>) -> Json {
    match scalar {
        Scalar::Null => Json::Null,
        Scalar::Bool(value) => value.into(),
        Scalar::Int(value) => value.into(),
        Scalar::Unsigned(value) => value.into(),
        Scalar::Float(value) => value.into(),
        Scalar::Text(text) => text.into(),
    }
}
