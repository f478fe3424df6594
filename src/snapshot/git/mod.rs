//! Git, through gitoxide.

mod folder;
mod repository;
mod revision;
mod subprocess;
mod tree;

pub use repository::Repository;
pub use tree::Tree;
