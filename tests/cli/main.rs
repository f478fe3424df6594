//! The real binary, run in real git repositories.

#![expect(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "a helper that fails should fail its test")]

mod action;
mod changes;
mod commands;
mod config;
mod corpus;
mod diff;
mod docs;
mod duplicates;
mod expansion;
mod files;
mod fixes;
mod history;
mod hook;
mod hook_runners;
mod import;
mod interruptions;
mod limits;
mod links;
mod mutations;
mod oracles;
mod renumbering;
mod reports;
mod repositories;
mod rules;
mod support;
mod tensile;
mod translations;
mod verify;
