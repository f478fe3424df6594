//! The keys of a graph, as hipDNN's JSON converters read them.

use crate::document::{Node, Scalar, same_key};

pub const DATA_TYPES: [&str; 19] = [
    "unset",
    "float",
    "half",
    "bfloat16",
    "double",
    "uint8",
    "int4",
    "int8",
    "int32",
    "int64",
    "boolean",
    "fp4_e2m1",
    "fp6_e2m3",
    "fp6_e3m2",
    "fp8_e4m3",
    "fp8_e5m2",
    "fp8_e8m0",
    "fp8_e4m3_fnuz",
    "fp8_e5m2_fnuz",
];

pub const VALUE_TYPES: [&str; 8] = [
    "Float32Value",
    "Float16Value",
    "BFloat16Value",
    "Float8Value",
    "Float64Value",
    "Int32Value",
    "Int64Value",
    "BoolValue",
];

/// A random UUID that does not change what a graph does.
pub const GRAPH_ID: &str = "id";
pub const RUNTIME_FLAG: &str = "is_runtime_pass_by_value";
/// The one field of a tensor that names another tensor.
pub const TENSOR_LINK: &str = "ragged_offset_tensor_uid";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Text,
    Bool,
    Uid,
    /// The loader converts any number, so `16.0` will do.
    Whole,
    Wholes,
    /// One of [`DATA_TYPES`].
    Element,
    Constant,
    /// One of [`VALUE_TYPES`].
    ConstantKind,
    List,
    Object,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Required,
    Optional,
    Default(Scalar<'static>),
}

pub struct Key {
    pub name: &'static str,
    pub holds: Type,
    pub presence: Presence,
}

const fn key(name: &'static str, holds: Type, presence: Presence) -> Key {
    Key { name, holds, presence }
}

pub static GRAPH: &[Key] = &[
    key("name", Type::Text, Presence::Required),
    key("compute_data_type", Type::Element, Presence::Required),
    key("io_data_type", Type::Element, Presence::Required),
    key("intermediate_data_type", Type::Element, Presence::Required),
    key("nodes", Type::List, Presence::Required),
    key("tensors", Type::List, Presence::Required),
    key("is_override_shape_enabled", Type::Bool, Presence::Default(Scalar::Bool(false))),
    key("preferred_engine_id", Type::Whole, Presence::Optional),
];

pub static NODE: &[Key] = &[
    key("type", Type::Text, Presence::Required),
    key("name", Type::Text, Presence::Required),
    key("compute_data_type", Type::Element, Presence::Required),
    key("inputs", Type::Object, Presence::Optional),
    key("outputs", Type::Object, Presence::Optional),
];

pub static TENSOR: &[Key] = &[
    key("uid", Type::Uid, Presence::Required),
    key("name", Type::Text, Presence::Required),
    key("data_type", Type::Element, Presence::Required),
    key("dims", Type::Wholes, Presence::Required),
    key("strides", Type::Wholes, Presence::Required),
    key("virtual", Type::Bool, Presence::Required),
    key("value", Type::Constant, Presence::Optional),
    key("value_type", Type::ConstantKind, Presence::Optional),
    key(RUNTIME_FLAG, Type::Bool, Presence::Default(Scalar::Bool(false))),
    key("alignment", Type::Whole, Presence::Default(Scalar::Int(16))),
    key(TENSOR_LINK, Type::Uid, Presence::Optional),
    key("ragged_offset_multiplier", Type::Whole, Presence::Default(Scalar::Int(1))),
];

pub fn presence(keys: &[Key], name: &str) -> Presence {
    keys.iter().find(|key| key.name == name).map_or(Presence::Optional, |key| key.presence)
}

/// Whether `value` only spells out what leaving `name` away would mean.
#[inline]
pub fn is_default(keys: &[Key], name: &str, value: Node<'_>) -> bool {
    // No default is a string or a list, which most values are.
    if value.is_list() || value.as_str().is_some() {
        return false;
    }
    let mut optional = keys.iter().rev().take_while(|key| !matches!(key.presence, Presence::Required));
    optional.any(|key| matches!(key.presence, Presence::Default(default) if same_key(key.name, name) && value.as_scalar() == Some(default)))
}

/// Whether this key of a node, or of its `inputs` or `outputs`, holds UIDs.
#[inline]
pub fn is_port(name: &str) -> bool {
    // Despite its name, `axis_tensor_uid` is an axis.
    name.ends_with("_tensor_uid") && name != "axis_tensor_uid" || name.ends_with("_tensor_uids")
}

/// Whether the harness takes this port, which sits directly in its node, for an output.
pub fn is_flat_output(name: &str) -> bool {
    matches!(name, "output_tensor_uids" | "out_tensor_uid" | "y_tensor_uid" | "dx_tensor_uid")
}
