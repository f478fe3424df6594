//! The counts at the end of a report.

use crate::fix::Mode;
use crate::lint::Safety;
use crate::wording::{count, series};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    Tree,
    Change,
}

#[derive(Default)]
pub struct Summary {
    scope: Scope,
    fix: Option<Mode>,
    pub files: usize,
    pub cases: usize,
    pub errors: usize,
    pub warnings: usize,
    pub existing: usize,
    pub shows_existing: bool,
    pub fixed: usize,
    pub left_alone: usize,
    pub safe_fixes: usize,
    pub unsafe_fixes: usize,
    pub not_compared: usize,
}

impl Summary {
    pub(super) fn new(scope: Scope, fix: Option<Mode>) -> Self {
        Self { scope, fix, ..Self::default() }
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
        self.scope == Scope::Tree && self.files == 0 && self.is_clean()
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
        sentences.extend(self.on_fixes());
        sentences.join(" ")
    }

    fn on_fixes(&self) -> impl Iterator<Item = String> {
        let verb = if self.fix.is_some_and(|mode| mode.is_preview) { "Would fix" } else { "Fixed" };
        let is_held_back = |safety| self.fix.is_none_or(|mode| mode.up_to < safety);
        let offers =
            [(self.safe_fixes, Safety::Safe, "--fix"), (self.unsafe_fixes, Safety::Unsafe, "--fix --unsafe-fixes")];
        let offers = offers.map(|(number, safety, flags)| {
            let which = if self.fix.is_some() { "held back; it takes" } else { "can be fixed with" };
            (number > 0 && is_held_back(safety)).then(|| format!("{number} {which} {flags}."))
        });
        let fixed = (self.fixed > 0).then(|| format!("{verb} {}.", count(self.fixed, "finding")));
        let left_alone = (self.left_alone > 0).then(|| format!("{} left alone; see why above.", self.left_alone));
        [fixed, left_alone].into_iter().chain(offers).flatten()
    }

    fn headline(&self) -> String {
        let cases = if self.cases > 0 { format!(" ({})", count(self.cases, "case")) } else { String::new() };
        let checked = format!("{}{cases}", count(self.files, "file"));
        let levels = [(self.errors, "error"), (self.warnings, "warning")];
        let found = series(levels.iter().filter(|level| level.0 > 0).map(|level| count(level.0, level.1)), "and");
        match (self.scope, self.files) {
            _ if self.has_findings() => format!("Found {found} in {checked}."),
            _ if self.fixed > 0 => "No findings remain.".to_owned(),
            (Scope::Tree, 0) => "Nothing was checked: found no file that sweeplint knows.".to_owned(),
            (Scope::Change, 0) => "Nothing to check: no file that sweeplint knows was added or edited.".to_owned(),
            (Scope::Tree, _) => format!("No findings in {checked}."),
            (Scope::Change, _) => format!("No new findings in {checked}."),
        }
    }
}
