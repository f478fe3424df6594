//! The work behind the bundle family's own commands.

pub mod diff;
pub mod import;
pub mod list;
pub mod show;
pub mod verify;
