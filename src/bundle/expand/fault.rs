//! What can be wrong with a case. The rules put these into words.

use super::{Expansion, Hole};
use crate::document::Node;

pub enum Fault<'a> {
    /// A part of the case has the wrong type. The loader passes over some of these.
    Mistyped {
        at: Node<'a>,
        part: &'static str,
        expected: &'static str,
        is_ignored: bool,
    },
    /// An item of the list `part` lacks `key`.
    MissingKey {
        at: Node<'a>,
        part: &'static str,
        key: &'static str,
    },
    /// The case breaks a term of `absent_tensors` or `node_patches`.
    Breach {
        at: Node<'a>,
        part: &'static str,
        problem: &'static str,
        remedy: &'static str,
    },
    /// `part` names a tensor that the graph lacks.
    UnknownUid {
        at: Node<'a>,
        part: &'static str,
        uid: i64,
    },
    RepeatedUid {
        at: Node<'a>,
        earlier: Node<'a>,
        part: &'static str,
        uid: i64,
    },
    /// The case has no `values` at all.
    NoValues {
        hole: &'a Hole<'a>,
    },
    /// `values.tensors` has no entry for the tensor that holds `hole`.
    NoEntry {
        hole: &'a Hole<'a>,
        entries: Option<Node<'a>>,
    },
    /// The value was looked for in `holder`.
    NoValue {
        hole: &'a Hole<'a>,
        holder: Node<'a>,
    },
}

impl<'a> Expansion<'a> {
    /// The items of the optional list `owner[key]`, which messages call `part`.
    pub(super) fn items(
        &mut self,
        owner: Node<'a>,
        part: &'static str,
        is_ignored: bool,
    ) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let list = owner.get(part.rsplit('.').next().unwrap_or(part));
        if let Some(at) = list.filter(|list| !(list.is_list() || is_ignored && list.is_null())) {
            self.faults.push(Fault::Mistyped { at, part, expected: "a list", is_ignored });
        }
        list.into_iter().flat_map(Node::items)
    }

    /// The value of `key` in an item of the list `part`.
    pub(super) fn required(&mut self, item: Node<'a>, part: &'static str, key: &'static str) -> Option<Node<'a>> {
        let value = item.get(key);
        if !item.is_map() {
            self.faults.push(Fault::Mistyped { at: item, part, expected: "a list of objects", is_ignored: false });
        } else if value.is_none() {
            self.faults.push(Fault::MissingKey { at: item, part, key });
        }
        value
    }

    /// The `uid` of an item of the list `part`, with its token.
    pub(super) fn uid(&mut self, item: Node<'a>, part: &'static str) -> Option<(i64, Node<'a>)> {
        let at = self.required(item, part, "uid")?;
        if at.as_int().is_none() {
            self.faults.push(Fault::Mistyped { at, part, expected: "an integer `uid`", is_ignored: false });
        }
        Some((at.as_int()?, at))
    }

    /// Records that `part` names `uid`, which the graph does not have.
    pub(super) fn not_found(&mut self, at: Node<'a>, part: &'static str, uid: i64) {
        self.faults.push(match self.absence(uid) {
            Some(_) => Fault::Breach {
                at,
                part,
                problem: "names a tensor that `absent_tensors` removes",
                remedy: "remove this entry, or keep the tensor",
            },
            None => Fault::UnknownUid { at, part, uid },
        });
    }
}
