//! The two conversions: configs to the client's `.ini` file, and a logic file's solutions to configs.

pub mod client;
pub mod extract;
mod output;

use std::path::Path;

use crate::document::{Document, Location, Node, Syntax};
use crate::failure::Failure;
use crate::lint::rules::conflicting_key;
use crate::lint::{Finding, Level, Outcome, Rule, Runs, load};
use crate::snapshot::{File, require_existing};

/// Not a rule of `check`: it gives a refusal the form of a finding, with its places.
static REFUSED: Rule = Rule {
    name: "not-converted",
    level: Level::Error,
    summary: "An input cannot be converted",
    finds: "",
    cost: "",
    remedy: "",
    fix: None,
    runs: Runs::Always,
};

/// Why nothing was written.
pub enum Stop {
    /// The input is at fault.
    Refused(Box<Finding>),
    Failed(Failure),
}

pub type Conversion<T> = Result<T, Stop>;

impl From<Finding> for Stop {
    fn from(finding: Finding) -> Self {
        Self::Refused(finding.into())
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

fn refusal(at: Location, message: impl Into<String>) -> Finding {
    REFUSED.finding(at, "", message)
}

/// The refusal of a value that is not what `what` describes.
fn needs(what: &str, node: Node<'_>) -> Stop {
    refusal(node.location(), format!("{} is not {what}", node.describe())).label(format!("needs {what}")).into()
}

fn read(path: &Path, warnings: &mut Vec<String>) -> Conversion<Document> {
    require_existing(path, path)?;
    let mut outcome = Outcome::default();
    let Some(document) = load::document(&File::on_disk(path), Syntax::PyYaml, &mut outcome) else {
        let failure = outcome.failures.pop().unwrap_or_else(|| Failure::new(format!("cannot read {}", path.display())));
        return Err(outcome.findings.pop().map_or(failure.into(), Stop::from));
    };
    if let Some(conflict) = outcome.findings.iter().find(|finding| *finding.rule == conflicting_key::RULE) {
        warnings.push(format!("{}: {}; `sweeplint check` shows where", path.display(), conflict.message));
    }
    Ok(document)
}
