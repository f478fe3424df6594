//! The real binary, run in real git repositories.

#![expect(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "a helper that fails should fail its test")]

mod changes;
mod commands;
mod config;
mod corpus;
mod duplicates;
mod expansion;
mod files;
mod hook;
mod repositories;
mod rules;
mod support;
mod tensile;
