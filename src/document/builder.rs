//! Fills a document's slots from any serde deserializer, borrowing strings from the source.

use std::fmt;

use foldhash::{HashMap, HashMapExt};
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::location::narrow;
use super::pyyaml::Layout;
use super::{MAX_ALIASED_NODES, MAX_DEPTH, Problem, Repeat, Slot, same_key};

/// Up to this many keys, comparing each pair is faster than hashing.
const SMALL_MAP: usize = 48;

#[derive(Default)]
pub(super) struct Built {
    pub slots: Vec<Slot>,
    pub repeats: Vec<Repeat>,
    pub decoded: String,
    pub layout: Layout,
}

pub(super) struct Builder<'source> {
    source: &'source str,
    pub built: Built,
    /// The limit that stopped the parse, if one did.
    pub limit: Option<Problem>,
    depth: usize,
    /// The keys of every open map.
    pub keys: Vec<Key>,
}

#[derive(Clone, Copy)]
pub(super) struct Key {
    pub slot: u32,
    pub start: u32,
    pub len: u32,
}

impl<'source> Builder<'source> {
    pub fn new(source: &'source str) -> Self {
        let built = Built { slots: Vec::with_capacity(source.len() / 12), ..Built::default() };
        Self { source, built, limit: None, depth: 0, keys: Vec::new() }
    }

    #[expect(clippy::unnecessary_wraps, reason = "it is the body of most visitor methods")]
    fn push<E>(&mut self, slot: Slot) -> Result<(), E> {
        self.built.slots.push(slot);
        Ok(())
    }

    fn refuse<E: Error>(&mut self, limit: Problem) -> E {
        self.limit = Some(limit);
        E::custom("past a limit")
    }

    /// Only aliases can make a document larger than its source.
    fn is_overgrown(&self) -> bool {
        let size = self.built.slots.len() + self.built.decoded.len() / size_of::<Slot>();
        size > self.source.len() + MAX_ALIASED_NODES
    }

    fn open<E: Error>(&mut self) -> Result<usize, E> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.refuse(Problem::TooDeep));
        }
        if self.is_overgrown() {
            return Err(self.refuse(Problem::TooManyAliases));
        }
        self.built.slots.push(Slot::Null);
        Ok(self.built.slots.len() - 1)
    }

    fn close(&mut self) -> u32 {
        self.depth -= 1;
        narrow(self.built.slots.len())
    }

    /// Marks each key from `first` on that a later one repeats. Returns how many there are.
    pub fn override_repeats(&mut self, first: usize) -> usize {
        let (source, built) = (self.source.as_bytes(), &mut self.built);
        let keys = &self.keys[first..];
        let text = |key: &Key| {
            let (start, len) = (key.start as usize, key.len as usize);
            match start.checked_sub(source.len()) {
                None => &source[start..start + len],
                Some(start) => &built.decoded.as_bytes()[start..start + len],
            }
        };
        let known = built.repeats.len();
        let mut record = |earlier: &Key, later: &Key| {
            built.slots[earlier.slot as usize] = Slot::Overridden { start: earlier.start, len: earlier.len };
            built.repeats.push(Repeat { earlier: earlier.slot, later: later.slot });
        };
        if keys.len() <= SMALL_MAP {
            for (position, later) in keys.iter().enumerate() {
                let same = |key: &&Key| key.len == later.len && same_key(text(key), text(later));
                if let Some(earlier) = keys[..position].iter().rfind(same) {
                    record(earlier, later);
                }
            }
        } else if !keys.is_sorted_by(|a, b| text(a) < text(b)) {
            let mut latest = HashMap::with_capacity(keys.len());
            for later in keys {
                if let Some(earlier) = latest.insert(text(later), later) {
                    record(earlier, later);
                }
            }
        }
        self.keys.truncate(first);
        built.repeats.len() - known
    }
}

impl<'de> DeserializeSeed<'de> for &mut Builder<'_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// Reads a key as text, also where YAML would make it a number.
struct KeySeed<'a, 'source>(&'a mut Builder<'source>);

impl<'de> DeserializeSeed<'de> for KeySeed<'_, '_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_str(&mut *self.0)?;
        if let Some(&Slot::Text { start, len }) = self.0.built.slots.last() {
            self.0.keys.push(Key { slot: narrow(self.0.built.slots.len() - 1), start, len });
        }
        Ok(())
    }
}

impl<'de> Visitor<'de> for &mut Builder<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a plain value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.push(Slot::Null)
    }

    fn visit_none<E>(self) -> Result<(), E> {
        self.push(Slot::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.push(Slot::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.push(Slot::Int(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.push(i64::try_from(value).map_or(Slot::Unsigned(value), Slot::Int))
    }

    fn visit_u128<E: Error>(self, value: u128) -> Result<(), E> {
        // YAML reads a checksum that happens to have no letters as a number.
        self.visit_str(&value.to_string())
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.push(Slot::Float(value))
    }

    #[inline]
    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<(), E> {
        let start = text.as_ptr().addr().wrapping_sub(self.source.as_ptr().addr());
        if start >= self.source.len() {
            return self.visit_str(text);
        }
        self.push(Slot::Text { start: narrow(start), len: narrow(text.len()) })
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        if self.is_overgrown() {
            return Err(self.refuse(Problem::TooManyAliases));
        }
        let start = narrow(self.source.len() + self.built.decoded.len());
        self.built.decoded.push_str(text);
        self.push(Slot::Text { start, len: narrow(text.len()) })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let slot = self.open()?;
        let mut len = 0;
        while items.next_element_seed(&mut *self)?.is_some() {
            len += 1;
        }
        self.built.slots[slot] = Slot::List { len, end: self.close() };
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let slot = self.open()?;
        let first_key = self.keys.len();
        while members.next_key_seed(KeySeed(&mut *self))?.is_some() {
            members.next_value_seed(&mut *self)?;
        }
        let keys = self.keys.len() - first_key;
        let len = narrow(keys - self.override_repeats(first_key));
        self.built.slots[slot] = Slot::Map { len, end: self.close() };
        Ok(())
    }
}
