//! The description of a rule, which `explain` and the manual are made from.

use super::Finding;
use crate::document::Location;

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub level: Level,
    /// One line, for the table of all rules.
    pub summary: &'static str,
    pub finds: &'static str,
    pub cost: &'static str,
    pub remedy: &'static str,
    /// What its fix does and when that is safe, if it has one.
    pub fix: Option<&'static str>,
    pub runs: Runs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runs {
    /// In every check of a whole tree.
    Always,
    InAChange,
    /// Given a census or captures.
    WithMigration,
    /// Given the artifacts of a test run.
    WithLogs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Off,
    Warning,
    Error,
}

impl Level {
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Off];

    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl Rule {
    /// Starts a finding. `subject` names what is at fault by content, never by position.
    pub fn finding(&'static self, at: Location, subject: impl Into<String>, message: impl Into<String>) -> Finding {
        Finding::new(self, at, subject.into(), message.into())
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
