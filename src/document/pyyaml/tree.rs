//! Fills a document's slots and spans, and follows aliases and merge keys.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::{Layout, Stop, scalar, syntax};
use crate::document::builder::{Builder, Built, Key};
use crate::document::location::narrow;
use crate::document::{MAX_ALIASED_NODES, MAX_DEPTH, Problem, Slot, Span};

pub(super) const MERGE_KEY: &str = "<<";

pub(super) struct Tree<'s> {
    pub source: &'s str,
    builder: Builder<'s>,
    layout: Layout,
    /// The innermost collection that is not closed yet, and those around it.
    inner: Open,
    outer: Vec<Open>,
    /// The node for each of the parser's anchor numbers.
    anchored: HashMap<usize, usize>,
    anchor_names: HashSet<&'s str>,
    aliased_nodes: usize,
    /// Where the last token ends.
    reached: usize,
}

#[derive(Clone, Copy, Default)]
struct Open {
    slot: usize,
    first_key: usize,
    /// Items, or keys and values.
    parts: u32,
    is_map: bool,
    is_flow: bool,
    merge_key: Option<usize>,
}

impl<'s> Tree<'s> {
    pub fn new(source: &'s str) -> Self {
        Self {
            source,
            builder: Builder::new(source),
            layout: Layout { spans: Vec::with_capacity(source.len() / 12), ..Layout::default() },
            inner: Open::default(),
            outer: Vec::new(),
            anchored: HashMap::default(),
            anchor_names: HashSet::default(),
            aliased_nodes: 0,
            reached: 0,
        }
    }

    pub fn finish(self) -> Built {
        Built { layout: self.layout, ..self.builder.built }
    }

    fn slots(&self) -> &[Slot] {
        &self.builder.built.slots
    }

    pub fn is_empty(&self) -> bool {
        self.slots().is_empty()
    }

    pub fn is_in_block(&self) -> bool {
        !self.outer.is_empty() && !self.inner.is_flow
    }

    pub fn is_in_list(&self) -> bool {
        !self.inner.is_map
    }

    #[inline]
    pub fn awaits_key(&self) -> bool {
        self.inner.is_map && self.inner.parts.is_multiple_of(2)
    }

    #[inline]
    fn push(&mut self, slot: Slot, at: Range<usize>) {
        self.inner.parts += 1;
        self.reached = at.end;
        self.builder.built.slots.push(slot);
        self.layout.spans.push(Span::new(at));
    }

    /// A scalar whose text is the bytes `content`. A key is text, whatever `typed` says.
    #[expect(clippy::inline_always, reason = "a call costs as much as its body, for every token")]
    #[inline(always)]
    pub fn scalar(&mut self, at: Range<usize>, content: Range<usize>, typed: Option<Slot>) {
        let (start, len) = (narrow(content.start), narrow(content.len()));
        if !self.awaits_key() {
            return self.push(typed.unwrap_or(Slot::Text { start, len }), at);
        }
        if len == 2 && self.source.get(at.clone()) == Some(MERGE_KEY) {
            self.inner.merge_key = Some(self.slots().len());
        }
        self.builder.keys.push(Key { slot: narrow(self.slots().len()), start, len });
        self.push(Slot::Text { start, len }, at);
    }

    /// A plain scalar on one line.
    #[inline]
    pub fn plain(&mut self, at: Range<usize>) {
        let typed = self.source.get(at.clone()).filter(|_| !self.awaits_key()).and_then(scalar::typed);
        self.scalar(at.clone(), at, typed);
    }

    /// A scalar whose `text` may differ from its spelling.
    pub fn decoded(&mut self, mut at: Range<usize>, text: &str, typed: Option<Slot>) {
        let content = if self.source.get(at.clone()) == Some(text) {
            at.clone()
        } else {
            let start = self.source.len() + self.builder.built.decoded.len();
            self.builder.built.decoded.push_str(text);
            start..start + text.len()
        };
        if at.is_empty() && self.inner.is_map && !self.awaits_key() {
            // A value that is left out is shown by its key.
            at = self.layout.spans.last().map_or(at, |key| key.range());
        }
        self.scalar(at, content, typed);
    }

    #[inline]
    pub fn open(&mut self, is_map: bool, is_flow: bool, at: usize) -> Result<(), Stop> {
        if self.awaits_key() {
            return Err(syntax("a list or mapping as a key", at));
        }
        if self.outer.len() >= MAX_DEPTH {
            return Err((Problem::TooDeep, at));
        }
        let (slot, first_key) = (self.slots().len(), self.builder.keys.len());
        self.push(Slot::Null, at..at);
        let open = Open { slot, first_key, parts: 0, is_map, is_flow, merge_key: None };
        self.outer.push(std::mem::replace(&mut self.inner, open));
        Ok(())
    }

    /// `end` is the end of the closing bracket, if there is one.
    #[inline]
    pub fn close(&mut self, end: usize) -> Result<(), Stop> {
        let Open { slot, first_key, is_map, is_flow, merge_key, .. } = self.inner;
        let mut start = self.layout.spans.get(slot).map_or(0, |span| span.range().start);
        let is_bracketed = is_flow && self.source.as_bytes().get(start) == Some(if is_map { &b'{' } else { &b'[' });
        let end = if is_bracketed { end } else { self.reached };
        if let Some(first) = self.layout.spans.get(slot + 1).filter(|_| !is_bracketed) {
            let first = self.layout.outer_start(narrow(slot + 1), first.range().start);
            start = if is_map { first } else { dash_before(self.source, first).unwrap_or(start) };
        }
        if let Some(key) = merge_key {
            self.merge(key)?;
        }
        let next = narrow(self.slots().len());
        self.builder.built.slots[slot] = if is_map {
            let keys = self.builder.keys.len() - first_key;
            Slot::Map { len: narrow(keys - self.builder.override_repeats(first_key)), end: next }
        } else {
            Slot::List { len: self.inner.parts, end: next }
        };
        self.layout.spans[slot] = Span::new(start..end.max(start));
        (self.inner, self.reached) = (self.outer.pop().unwrap_or_default(), end);
        Ok(())
    }

    /// Names the node that came last.
    pub fn anchor(&mut self, id: usize, at: Range<usize>) -> Result<(), Stop> {
        // YAML allows this and PyYAML does not. Merging two generated files causes it.
        if !self.anchor_names.insert(self.source.get(at.clone()).unwrap_or_default()) {
            return Err(syntax("an anchor's name is used twice", at.start));
        }
        let node = self.slots().len().saturating_sub(1);
        self.anchored.insert(id, node);
        self.layout.anchors.push((narrow(node), Span::new(at)));
        Ok(())
    }

    pub fn alias(&mut self, id: usize, at: Range<usize>) -> Result<(), Stop> {
        let target = self.anchored.get(&id).copied().ok_or_else(|| syntax("an unknown anchor", at.start))?;
        if self.outer.iter().skip(1).chain([&self.inner]).any(|open| open.slot == target) {
            return Err((Problem::TooManyAliases, at.start));
        }
        self.layout.aliases.push((narrow(self.slots().len()), narrow(target)));
        if !self.awaits_key() {
            return self.copy(target, at);
        }
        let content = match self.slots()[target] {
            Slot::List { .. } | Slot::Map { .. } => return Err(syntax("a list or mapping as a key", at.start)),
            Slot::Text { start, len } | Slot::Overridden { start, len } => start as usize..(start + len) as usize,
            _ => self.layout.spans[target].range(),
        };
        self.scalar(at, content, None);
        Ok(())
    }

    fn end_of(&self, node: usize) -> usize {
        match self.slots().get(node) {
            Some(Slot::List { end, .. } | Slot::Map { end, .. }) => *end as usize,
            _ => node + 1,
        }
    }

    fn copy(&mut self, node: usize, at: Range<usize>) -> Result<(), Stop> {
        let (end, first) = (self.end_of(node), self.slots().len());
        // A long text weighs as much as the nodes that would fit in it.
        let weight = |slot: &Slot| if let Slot::Text { len, .. } = slot { 1 + *len as usize / 64 } else { 1 };
        self.aliased_nodes += self.slots()[node..end].iter().map(weight).sum::<usize>();
        if self.aliased_nodes > MAX_ALIASED_NODES {
            return Err((Problem::TooManyAliases, at.start));
        }
        let slots = &mut self.builder.built.slots;
        slots.extend_from_within(node..end);
        let mut around: Vec<u32> = Vec::new();
        for (number, slot) in slots.iter_mut().enumerate().skip(first) {
            if let Slot::List { end, .. } | Slot::Map { end, .. } = slot {
                *end += narrow(first - node);
                around.truncate(around.partition_point(|end| *end as usize > number));
                around.push(*end);
                if self.outer.len() + around.len() > MAX_DEPTH {
                    return Err((Problem::TooDeep, at.start));
                }
            }
        }
        self.layout.spans.resize(slots.len(), Span::new(at.clone()));
        self.inner.parts += 1;
        self.reached = at.end;
        Ok(())
    }

    fn parts(&self, node: usize) -> Vec<usize> {
        let parts = std::iter::successors(Some(node + 1), |part| Some(self.end_of(*part)));
        parts.take_while(|part| *part < self.end_of(node)).collect()
    }

    fn text(&self, start: u32, len: u32) -> String {
        let (text, start) = match (start as usize).checked_sub(self.source.len()) {
            Some(start) => (self.builder.built.decoded.as_str(), start),
            None => (self.source, start as usize),
        };
        text.get(start..start + len as usize).unwrap_or_default().to_owned()
    }

    /// Gives the open map each member under its `<<` key that it lacks, and hides that key.
    fn merge(&mut self, key: usize) -> Result<(), Stop> {
        if let Slot::Text { start, len } = self.slots()[key] {
            self.builder.built.slots[key] = Slot::Overridden { start, len };
        }
        let mut own = self.builder.keys.split_off(self.inner.first_key);
        own.retain(|own| own.slot as usize != key);
        let mut names: HashSet<String> = own.iter().map(|own| self.text(own.start, own.len)).collect();
        self.builder.keys.append(&mut own);
        let is_list = matches!(self.slots().get(key + 1), Some(Slot::List { .. }));
        for map in if is_list { self.parts(key + 1) } else { vec![key + 1] } {
            let at = self.layout.spans.get(map).copied().unwrap_or_default().range();
            if !matches!(self.slots().get(map), Some(Slot::Map { .. })) {
                return Err(syntax("`<<` needs a mapping", at.start));
            }
            for key in self.parts(map).into_iter().step_by(2) {
                if let Slot::Text { start, len } = self.slots()[key]
                    && names.insert(self.text(start, len))
                {
                    self.scalar(at.clone(), start as usize..(start + len) as usize, None);
                    self.copy(key + 1, at.clone())?;
                }
            }
        }
        Ok(())
    }
}

impl Layout {
    pub(super) fn anchor_of(&self, node: u32) -> Option<Range<usize>> {
        let found = self.anchors.binary_search_by_key(&node, |(anchored, _)| *anchored).ok()?;
        Some(self.anchors[found].1.range())
    }

    /// Where a node that starts at `start` does so with its anchor.
    pub(super) fn outer_start(&self, node: u32, start: usize) -> usize {
        self.anchor_of(node).map_or(start, |anchor| anchor.start)
    }
}

/// The `-` of the block list's item that starts at `item`. Only comments and a tag can lie between.
pub(super) fn dash_before(source: &str, item: usize) -> Option<usize> {
    let mut before = source.get(..item)?;
    if before.ends_with("- ") {
        return Some(item - 2);
    }
    loop {
        let line_start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let code = before[line_start..].split('#').next()?;
        if let Some(dash) = code.rfind('-') {
            return Some(line_start + dash);
        }
        before = &before[..line_start.checked_sub(1)?];
    }
}
