//! One fault, as a rule reports it.

use std::sync::Arc;

use super::{Fix, Level, Rule};
use crate::document::Location;
use crate::failure::Failure;

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// What is wrong and what it costs.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    pub subject: String,
    pub primary: Label,
    pub related: Vec<Label>,
    pub fix: Option<Fix>,
    /// Whether the base of a change has this finding too.
    pub existing: bool,
    /// The one fault behind this finding and others. See [`super::baseline::merge_symptoms`].
    pub cause: Option<Arc<Finding>>,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub at: Location,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

impl Finding {
    pub(super) fn new(rule: &'static Rule, at: Location, subject: String, message: String) -> Self {
        Self {
            rule,
            severity: if rule.level == Level::Error { Severity::Error } else { Severity::Warning },
            message,
            help: None,
            subject,
            primary: Label { at, text: String::new() },
            related: Vec::new(),
            fix: None,
            existing: false,
            cause: None,
        }
    }

    /// The words under the token at fault.
    pub fn label(mut self, text: impl Into<String>) -> Self {
        self.primary.text = text.into();
        self
    }

    /// Shows the other half of the fault.
    pub fn related(mut self, at: Location, text: impl Into<String>) -> Self {
        self.related.push(Label { at, text: text.into() });
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn fix(mut self, fix: Fix) -> Self {
        self.fix = Some(fix);
        self
    }

    pub fn severity(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self
    }

    pub fn existing(mut self, existing: bool) -> Self {
        self.existing = existing;
        self
    }

    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        std::iter::once(&self.primary).chain(&self.related)
    }
}

/// For a fault in a file that a job cannot do without.
impl From<Finding> for Failure {
    fn from(finding: Finding) -> Self {
        Self { message: finding.message, help: finding.help, at: Some(finding.primary.at) }
    }
}
