//! What a bundle's files mean: its tests, their graphs, and when two tests are equal.

mod bundle;
pub mod canonical;
pub mod claims;
mod form;
mod golden;
mod graph;
mod identity;
mod likeness;
pub mod metadata;
mod operation_table;
pub mod operations;
pub mod schema;
mod skeleton;
mod test;
mod value;

pub use bundle::Bundle;
pub use form::{Depth, Difference, Form};
pub use golden::{Golden, Pointer};
pub use graph::{Graph, Reference, Tensor, lead_shape};
pub use identity::{Digest, Hasher, Identity};
pub use likeness::{Frame, Outline, RESHAPING_KEYS};
pub use skeleton::skeleton_hash;
pub use test::{Cost, Test};
pub use value::{Field, Value, placeholder_path, scalar_json};
