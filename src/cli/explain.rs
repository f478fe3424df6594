//! `sweeplint explain`.

use super::{Output, Status};
use crate::document::pretty_json;
use crate::failure::Result;
use crate::lint::{Rule, config_schema};
use crate::registry;
use crate::report::manual;

/// Explain one rule, or list all
#[derive(clap::Args)]
#[command(after_help = "Example:
  sweeplint explain duplicate-case")]
pub struct Arguments {
    /// The rule's name, as a finding shows it
    rule: Option<String>,

    /// Print all rules as the Markdown of docs/rules.md
    #[arg(long, hide = true, conflicts_with = "rule")]
    markdown: bool,

    /// Print the JSON Schema of the configuration
    #[arg(long, hide = true, conflicts_with_all = ["rule", "markdown"])]
    schema: bool,
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Status> {
        let text = match &self.rule {
            Some(name) => manual::explanation(Rule::named(name, &registry::rules())?),
            None if self.schema => pretty_json(&config_schema(&registry::rules())),
            None if self.markdown => manual::markdown(&registry::sections()),
            None => manual::table(&registry::sections()),
        };
        output.deliver(None, |_| text)?;
        Ok(Status::Passed)
    }
}
