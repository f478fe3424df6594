//! Applies fixes: plans them in memory round by round, checks them, then writes them.

mod disk;
mod journal;
mod lock;
mod rounds;
mod session;

pub use session::{Mode, Session};
