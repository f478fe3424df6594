//! Equality as Python has it: `1`, `1.0` and `true` are alike, and the order of keys does not count.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::{Member, Node, Scalar};

const HASHER: FixedState = FixedState::with_seed(0);

#[derive(PartialEq, Eq, Hash)]
enum Leaf<'a> {
    Null,
    Whole(i64),
    /// The bits of any other number.
    Other(u64),
    Text(&'a str),
}

impl<'a> Node<'a> {
    #[inline]
    fn leaf(self) -> Option<Leaf<'a>> {
        Some(match self.as_scalar()? {
            Scalar::Null => Leaf::Null,
            Scalar::Bool(value) => Leaf::Whole(value.into()),
            Scalar::Int(value) => Leaf::Whole(value),
            Scalar::Unsigned(value) => Leaf::Other(value),
            Scalar::Float(value) => Leaf::Other(value.to_bits()),
            Scalar::Text(text) => Leaf::Text(text),
        })
    }

    /// The integer that this value is like.
    #[inline]
    pub fn as_whole(self) -> Option<i64> {
        match self.leaf()? {
            Leaf::Whole(value) => Some(value),
            _ => None,
        }
    }

    /// Whether Python's `if` would take it.
    pub fn is_truthy(self) -> bool {
        self.leaf().map_or(self.len() > 0, |leaf| !matches!(leaf, Leaf::Null | Leaf::Whole(0) | Leaf::Text("")))
    }

    pub fn is_like(self, other: Node<'_>) -> bool {
        if self.len() != other.len() {
            false
        } else if self.is_list() {
            other.is_list() && self.items().zip(other.items()).all(|(a, b)| a.is_like(b))
        } else if self.is_map() {
            other.is_map() && Member::are_alike(self.members().collect(), other.members().collect())
        } else {
            self.leaf() == other.leaf()
        }
    }

    /// Equal for values that are alike. It is for look-ups within one run, not for keeping.
    #[inline]
    pub fn digest(self) -> u64 {
        match self.leaf() {
            Some(leaf) => HASHER.hash_one(leaf),
            None if self.is_list() => self.items().fold(1, |digest, item| HASHER.hash_one((digest, item.digest()))),
            None => self.members().fold(2, |digest, member| digest.wrapping_add(member.digest())),
        }
    }
}

impl Member<'_> {
    /// The sum of these, wrapping, is a digest of a set of members.
    #[inline]
    pub fn digest(self) -> u64 {
        HASHER.hash_one((self.name, self.value.digest()))
    }

    pub fn are_alike(mut these: Vec<Member<'_>>, mut others: Vec<Member<'_>>) -> bool {
        these.sort_unstable_by_key(|member| member.name);
        others.sort_unstable_by_key(|member| member.name);
        these.len() == others.len()
            && these.iter().zip(others).all(|(a, b)| a.name == b.name && a.value.is_like(b.value))
    }
}
