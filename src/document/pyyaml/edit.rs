//! Edits to a YAML document that keep its comments, its anchors and every other byte.

use std::collections::{BTreeMap, BTreeSet};

use super::removal::{self, Edit};
use super::{flow_text, tree};
use crate::document::location::narrow;
use crate::document::{Document, Member, Node, Syntax, Text};

/// Gathers edits. They all refer to the document as it was parsed.
pub struct YamlEditor<'a> {
    document: &'a Document,
    removed: BTreeSet<u32>,
    replaced: BTreeMap<u32, String>,
}

impl<'a> YamlEditor<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, removed: BTreeSet::new(), replaced: BTreeMap::new() }
    }

    /// Removes an item of a list, or a value of a mapping with its key.
    pub fn remove(&mut self, node: Node<'_>) {
        self.removed.insert(node.number());
    }

    /// Puts `text`, a value in flow style, in place of `node`.
    pub fn replace(&mut self, node: Node<'_>, text: impl Into<String>) {
        self.replaced.insert(node.number(), text.into());
    }

    /// The file's new content and its document, provided that it reads as the edits intend.
    pub fn finish(self) -> Result<(String, Document), String> {
        let (mut edits, mut survivors) = (Vec::new(), Vec::new());
        self.gather(self.document.root(), &mut edits, &mut survivors);
        self.mend_aliases(&survivors, &mut edits);
        let content = self.document.edited(edits);
        let parse = |text| Document::parse(self.document.file(), text, Syntax::PyYaml).ok();
        match Text::decode(content.clone().into_bytes()).ok().and_then(parse) {
            Some(result) if self.has_become(self.document.root(), result.root()) => Ok((content, result)),
            _ => Err("the edit would change other values too, as through a shared anchor".to_owned()),
        }
    }

    fn alias_target(&self, node: Node<'_>) -> Option<Node<'a>> {
        let aliases = &self.document.layout.aliases;
        let found = aliases.binary_search_by_key(&node.number(), |(alias, _)| *alias).ok()?;
        Some(self.document.node(aliases[found].1))
    }

    /// Makes the edits within `node`, and lists the anchored nodes and aliases that stay.
    fn gather(&self, node: Node<'a>, edits: &mut Vec<Edit>, survivors: &mut Vec<Node<'a>>) {
        let is_alias = self.alias_target(node).is_some();
        if is_alias || self.document.layout.anchor_of(node.number()).is_some() {
            survivors.push(node);
        }
        if is_alias {
            return;
        }
        if let Some(text) = self.replaced.get(&node.number()) {
            // A block list may be level with its key, and a flow value may not.
            let is_block_list = node.is_list() && node.spelling().starts_with('-');
            return edits.push((node.span(), format!("{}{text}", if is_block_list { "  " } else { "" })));
        }
        let is_removed = |part: Node<'_>| self.removed.contains(&part.number());
        let mut has_cuts = false;
        for part in node.items().chain(node.entries().map(|entry| entry.value)) {
            if is_removed(part) {
                has_cuts = true;
            } else {
                self.gather(part, edits, survivors);
            }
        }
        if has_cuts {
            edits.extend(removal::cuts(node, is_removed));
        }
    }

    /// An alias stays unless it should now differ from its anchor. If that is gone, it takes its place.
    fn mend_aliases(&self, survivors: &[Node<'a>], edits: &mut Vec<Edit>) {
        let mut defined: BTreeMap<u32, Option<String>> = BTreeMap::new();
        for &node in survivors {
            let intended = self.is_touched(node).then(|| self.intended_text(node));
            let Some(target) = self.alias_target(node) else {
                defined.insert(node.number(), intended);
                continue;
            };
            let text = || intended.clone().unwrap_or_else(|| flow_text(node));
            match defined.get(&target.number()) {
                Some(anchored) if *anchored == intended => {}
                Some(_) => edits.push((node.span(), text())),
                None => {
                    edits.push((node.span(), format!("{} {}", node.spelling().replacen('*', "&", 1), text())));
                    defined.insert(target.number(), intended);
                }
            }
        }
    }

    fn is_touched(&self, node: Node<'_>) -> bool {
        let (first, end) = (node.number(), narrow(node.extent().end));
        self.replaced.range(first..end).next().is_some() || self.removed.range(first + 1..end).next().is_some()
    }

    fn kept_items<'n>(&self, list: Node<'n>) -> Vec<Node<'n>> {
        list.items().filter(|item| !self.removed.contains(&item.number())).collect()
    }

    /// Removing the last of equal keys uncovers the one before it.
    fn kept_members<'n>(&self, map: Node<'n>) -> Vec<Member<'n>> {
        let is_kept =
            |entry: &Member<'_>| entry.name != tree::MERGE_KEY && !self.removed.contains(&entry.value.number());
        let kept: indexmap::IndexMap<_, _> = map.entries().filter(is_kept).map(|entry| (entry.name, entry)).collect();
        kept.into_values().collect()
    }

    fn intended_text(&self, node: Node<'_>) -> String {
        if let Some(text) = self.replaced.get(&node.number()) {
            text.clone()
        } else if !self.is_touched(node) {
            flow_text(node)
        } else if node.is_list() {
            let items: Vec<String> = self.kept_items(node).into_iter().map(|item| self.intended_text(item)).collect();
            format!("[{}]", items.join(", "))
        } else {
            let member =
                |member: Member<'_>| format!("{}: {}", flow_text(member.key), self.intended_text(member.value));
            format!("{{{}}}", self.kept_members(node).into_iter().map(member).collect::<Vec<_>>().join(", "))
        }
    }

    fn has_become(&self, old: Node<'_>, new: Node<'_>) -> bool {
        if let Some(text) = self.replaced.get(&old.number()) {
            flow_text(new) == *text
        } else if old.is_list() {
            let kept = self.kept_items(old);
            new.is_list()
                && kept.len() == new.len()
                && kept.into_iter().zip(new.items()).all(|(a, b)| self.has_become(a, b))
        } else if old.is_map() {
            let mut kept = self.kept_members(old);
            kept.sort_unstable_by_key(|member| member.name);
            let is_same = |(a, b): (&Member<'_>, Member<'_>)| a.name == b.name && self.has_become(a.value, b.value);
            new.is_map() && kept.len() == new.len() && kept.iter().zip(new.sorted_members()).all(is_same)
        } else {
            old.is_like(new) && old.as_bool() == new.as_bool()
        }
    }
}
