//! What a bundle's files mean: its tests, their graphs, and when two tests are equal.

mod bundle;
pub mod canonical;
pub mod claims;
mod golden;
mod graph;
mod identity;
pub mod metadata;
pub mod schema;
mod test;
mod value;

pub use bundle::Bundle;
pub use golden::{Golden, Pointer};
pub use graph::{Graph, Reference, Tensor};
pub use identity::{Hasher, Identity};
pub use test::{Cost, Test};
pub use value::{Field, Value, placeholder_path};
