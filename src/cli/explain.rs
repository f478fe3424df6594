//! `sweeplint explain`.

use super::{Output, Status};
use crate::failure::Result;
use crate::lint::Rule;
use crate::registry;
use crate::report::manual;

/// Explain one rule, or list all
#[derive(clap::Args)]
pub struct Arguments {
    /// The rule's name, as a finding shows it
    rule: Option<String>,

    /// Print all rules as the Markdown of docs/rules.md
    #[arg(long, hide = true, conflicts_with = "rule")]
    markdown: bool,
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Status> {
        let text = match &self.rule {
            Some(name) => manual::explanation(Rule::named(name, &registry::rules())?),
            None if self.markdown => manual::markdown(&registry::sections()),
            None => manual::table(&registry::sections()),
        };
        output.deliver(None, |_| text)?;
        Ok(Status::Passed)
    }
}
