//! The counts at the end of a report.

use crate::wording::{count, series};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Tree,
    Change,
}

pub struct Summary {
    scope: Scope,
    pub files: usize,
    pub cases: usize,
    pub errors: usize,
    pub warnings: usize,
    pub existing: usize,
    pub shows_existing: bool,
    pub fixed: usize,
    pub not_compared: usize,
}

impl Summary {
    pub(super) fn new(scope: Scope) -> Self {
        Self {
            scope,
            files: 0,
            cases: 0,
            errors: 0,
            warnings: 0,
            existing: 0,
            shows_existing: false,
            fixed: 0,
            not_compared: 0,
        }
    }

    pub fn has_findings(&self) -> bool {
        self.errors + self.warnings > 0
    }

    /// Whether there is nothing that a committer needs to hear.
    pub fn is_clean(&self) -> bool {
        !self.has_findings() && self.fixed + self.not_compared == 0
    }

    /// Whether a check of a whole tree came upon nothing that it knows.
    pub fn found_no_files(&self) -> bool {
        self.scope == Scope::Tree && self.files == 0 && !self.has_findings()
    }

    pub fn sentences(&self) -> String {
        let mut sentences = vec![self.headline()];
        if self.existing > 0 {
            let older = count(self.existing, "older finding");
            sentences.push(if self.shows_existing {
                format!("That includes {older}.")
            } else {
                format!("{older} not shown (--show-existing).")
            });
        }
        if self.not_compared > 0 {
            sentences
                .push(format!("{} not compared: absent from this partial clone.", count(self.not_compared, "file")));
        }
        sentences.join(" ")
    }

    fn headline(&self) -> String {
        let cases = if self.cases > 0 { format!(" ({})", count(self.cases, "case")) } else { String::new() };
        let checked = format!("{}{cases}", count(self.files, "file"));
        let levels = [(self.errors, "error"), (self.warnings, "warning")];
        let found = series(levels.iter().filter(|level| level.0 > 0).map(|level| count(level.0, level.1)), "and");
        match (self.scope, self.files) {
            _ if self.has_findings() => format!("Found {found} in {checked}."),
            (Scope::Tree, 0) => "Nothing was checked: found no file that sweeplint knows.".to_owned(),
            (Scope::Change, 0) => "Nothing to check: no file that sweeplint knows was added or edited.".to_owned(),
            (Scope::Tree, _) => format!("No findings in {checked}."),
            (Scope::Change, _) => format!("No new findings in {checked}."),
        }
    }
}
