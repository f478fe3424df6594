//! What all families share: rules, findings, configuration, and new against old.

pub mod baseline;
mod config;
mod config_schema;
mod finding;
mod fix;
mod job;
pub mod load;
mod rule;
pub mod rules;

pub use config::{Allow, CONFIG_FILE, CensusSource, Config};
pub use config_schema::config_schema;
pub use finding::{Finding, Label, Severity};
pub use fix::{FileChange, Fix, Fixed, Plan, Refusal, Rewrite, Safety, Site};
pub use job::{Family, Job, Outcome, Selection};
pub use rule::{Level, Rule, Runs};
