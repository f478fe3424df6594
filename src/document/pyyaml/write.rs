//! Values as PyYAML writes them.

use super::scalar;
use crate::document::{Node, Slot, python_float};

/// The value in flow style, on one line.
pub fn flow_text(node: Node<'_>) -> String {
    match node.slot() {
        Slot::Null => "null".to_owned(),
        Slot::Bool(value) => value.to_string(),
        Slot::Int(value) => value.to_string(),
        Slot::Unsigned(value) => value.to_string(),
        Slot::Float(value) => match python_float(value) {
            text if !value.is_finite() => text.replace("inf", ".inf").replace("nan", ".nan"),
            text if !text.contains('.') => text.replace('e', ".0e"),
            text => text,
        },
        Slot::Text { .. } | Slot::Overridden { .. } => yaml_text(node.as_str().unwrap_or_default()),
        Slot::List { .. } => format!("[{}]", node.items().map(flow_text).collect::<Vec<_>>().join(", ")),
        Slot::Map { .. } => {
            let members = node.members_as_loaded().into_iter().map(|member| {
                // A key is held as text, but `0` must not come back as `'0'`.
                let is_typed = member.key.spelling() == member.name && scalar::typed(member.name).is_some();
                let key = if is_typed { member.name.to_owned() } else { yaml_text(member.name) };
                format!("{key}: {}", flow_text(member.value))
            });
            format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
        }
    }
}

/// Text, in quotes only where it could be read as something else.
pub fn yaml_text(text: &str) -> String {
    let is_harmless = |character: char| character.is_ascii_alphanumeric() || " _-+./()=".contains(character);
    let is_date = matches!(text.as_bytes(), [b'0'..=b'9', _, _, _, b'-', ..]);
    if !text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        serde_json::Value::from(text).to_string()
    } else if text.chars().all(is_harmless)
        && !text.starts_with([' ', '-', '='])
        && !text.ends_with(' ')
        && !is_date
        && scalar::typed(text).is_none()
    {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', "''"))
    }
}
