//! Repeated keys, each named by content so that its name survives reordering.

use crate::document::{Document, Member, Node, Scalar};
use crate::wording::clip;

/// Keys whose value tells one item of a list from the others.
const NAMING_KEYS: [&str; 4] = ["id", "name", "uid", "SolutionNameMin"];

pub struct RepeatedKey<'a> {
    pub earlier: Member<'a>,
    pub later: Member<'a>,
    pub route: String,
}

pub fn in_document(document: &Document) -> Vec<RepeatedKey<'_>> {
    let repeated = |(earlier, later)| RepeatedKey { earlier, later, route: String::new() };
    let mut repeats: Vec<RepeatedKey<'_>> = document.repeats().map(repeated).collect();
    repeats.sort_unstable_by_key(position);
    name_routes(document.root(), "", &mut repeats);
    repeats
}

fn position(repeat: &RepeatedKey<'_>) -> usize {
    repeat.later.key.extent().start
}

/// Names `repeats`, all of which lie within `node`, in one pass over its parts.
fn name_routes(node: Node<'_>, route: &str, repeats: &mut [RepeatedKey<'_>]) {
    if repeats.is_empty() {
        return;
    }
    for repeat in repeats.iter_mut() {
        repeat.route = format!("{route}{}", clip(repeat.later.name));
    }
    let items = node.items().map(|item| (None, item));
    for (key, part) in items.chain(node.members().map(|member| (Some(member.name), member.value))) {
        let [start, end] = [part.extent().start, part.extent().end]
            .map(|bound| repeats.partition_point(|repeat| position(repeat) < bound));
        if start < end {
            let step = key.map_or_else(|| item_name(part), clip);
            name_routes(part, &format!("{route}{step}/"), &mut repeats[start..end]);
        }
    }
}

fn item_name(item: Node<'_>) -> String {
    let name = NAMING_KEYS.iter().find_map(|key| match item.get(key)?.as_scalar()? {
        Scalar::Text(text) if !text.is_empty() => Some(clip(text)),
        Scalar::Int(number) => Some(number.to_string()),
        _ => None,
    });
    name.unwrap_or_else(|| "*".to_owned())
}
