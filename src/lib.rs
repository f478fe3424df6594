//! A linter for the test and tuning data in AMD's ROCm monorepos.
//!
//! The command line is the interface. Inside, data flows one way: snapshot,
//! document, family model, rules, findings, report. See `docs/architecture.md`.

mod bundle;
mod cli;
mod document;
mod engine;
mod failure;
mod fix;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod lint;
mod progress;
mod registry;
mod report;
mod snapshot;
mod tensile;
mod translation;
mod wording;

pub use cli::main;
