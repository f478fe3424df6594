//! The keys of a test's metadata that change its run or name its tensors.

use super::Reference;
use crate::document::{Node, Scalar};

pub const DEFAULT_SEED: Scalar<'static> = Scalar::Int(42);
pub const CPP_SOURCE_PREFIX: &str = "c++ integration suite:";
pub const FLAGS: [&str; 3] = ["no_cpu_reference", "no_gpu_reference", "expected_rejection"];

/// Keys besides `seed` and `inputs` that change how a test runs, with their defaults.
pub static SETTINGS: &[(&str, Scalar<'static>)] = &[
    ("aliases", Scalar::Null),
    ("enforcement_level", Scalar::Text("full")),
    ("expected_rejection", Scalar::Bool(false)),
    ("gpu_architecture", Scalar::Text("")),
    ("live_rows", Scalar::Null),
    ("minimum_vram_mb", Scalar::Int(0)),
    ("no_cpu_reference", Scalar::Bool(false)),
    ("no_gpu_reference", Scalar::Bool(false)),
    ("placement", Scalar::Null),
    ("placement_uid", Scalar::Null),
    ("start_offsets", Scalar::Null),
];

/// The keys that hold a UID in each item of the list `setting`.
pub fn uid_keys(setting: &str) -> &'static [&'static str] {
    match setting {
        "aliases" => &["uid", "of"],
        "start_offsets" => &["uid"],
        "live_rows" => &["uid", "lengths", "like"],
        _ => &[],
    }
}

/// The UID that a key of `inputs` spells.
pub fn input_uid(key: &str) -> Option<i64> {
    key.trim_start().parse().ok()
}

/// Every token of `metadata` that names a tensor.
pub fn references(metadata: Node<'_>) -> Vec<Reference<'_>> {
    let mut references = Vec::new();
    for member in metadata.members() {
        match member.name {
            "inputs" => references.extend(member.value.members().map(|input| Reference {
                at: input.key,
                uid: input_uid(input.name),
                place: member.name,
            })),
            "placement_uid" => references.push(Reference::new(member.value, member.name)),
            name => {
                for key in uid_keys(name) {
                    let tokens = member.value.items().filter_map(|item| item.get(key));
                    references.extend(tokens.map(|token| Reference::new(token, name)));
                }
            }
        }
    }
    references
}
