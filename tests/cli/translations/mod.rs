//! The rocjitsu family: its files at commit time, and `translations` on the artifacts of a run.

mod commits;
mod fixes;
mod logs;
mod mock;
mod schema;
#[cfg(unix)]
mod translator;
