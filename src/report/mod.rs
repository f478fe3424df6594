//! Findings as users see them: placed in their files, sorted, counted and formatted.

mod concise;
pub mod diff;
pub mod escape;
mod excerpt;
mod github;
mod human;
pub mod import;
mod json;
pub mod listing;
pub mod manual;
mod patch;
mod place;
mod sarif;
mod statistics;
pub mod step_summary;
mod summary;

use foldhash::{HashMap, HashMapExt};
use sha2::{Digest, Sha256};

pub use human::{Style, failure};
pub use place::Frame;
use place::Place;
pub use summary::{Scope, Summary};

use crate::failure::Failure;
use crate::fix::Mode;
use crate::lint::{Finding, Fixed, Label, Outcome, Safety, Severity};
use crate::wording::hex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Source snippets with advice
    Human,
    /// One line for each finding
    Concise,
    /// A versioned report for programs
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

pub struct Report {
    format: Format,
    entries: Vec<Entry>,
    /// What each fix did.
    fixed: Vec<Fixed>,
    /// Lines to show before the summary.
    pub notes: Vec<String>,
    /// What the fixes would do, under `--diff`.
    pub patch: Option<String>,
    /// The semantic diff as Markdown, for a job summary.
    pub test_changes: Option<String>,
    /// Whether to count the findings by rule. People then get the counts in place of the findings.
    pub with_statistics: bool,
    pub summary: Summary,
    /// Files that could not be read.
    pub failures: Vec<Failure>,
}

/// A finding with a place for each of its labels.
struct Entry {
    finding: Finding,
    place: Place,
    related: Vec<Place>,
}

impl Report {
    pub fn new(format: Format, scope: Scope, fix: Option<Mode>) -> Self {
        let patch = fix.filter(|mode| mode.is_preview).map(|_| String::new());
        Self {
            format,
            entries: Vec::new(),
            fixed: Vec::new(),
            notes: Vec::new(),
            patch,
            test_changes: None,
            with_statistics: false,
            summary: Summary::new(scope, fix),
            failures: Vec::new(),
        }
    }

    /// Adds the outcome of one check, whose paths `frame` places.
    pub fn add(&mut self, frame: &Frame, mut outcome: Outcome, show_existing: bool) {
        self.summary.files += outcome.files;
        self.summary.cases += outcome.cases;
        self.summary.not_compared += outcome.not_compared;
        self.summary.existing += outcome.findings.iter().filter(|finding| finding.existing).count();
        self.summary.shows_existing = show_existing;
        self.summary.fixed += outcome.fixed.len();
        self.summary.left_alone += outcome.left_alone;
        self.failures.extend(outcome.failures);
        self.notes.extend(outcome.notes);
        self.fixed.extend(outcome.fixed.into_iter().map(|fixed| Fixed { path: frame.display(&fixed.path), ..fixed }));
        if let Some(patch) = &mut self.patch {
            patch.extend(outcome.rewrites.iter().map(|rewrite| patch::render(rewrite, &frame.display(&rewrite.path))));
        }
        outcome.findings.retain(|finding| show_existing || !finding.existing);

        let labels = outcome.findings.iter().flat_map(Finding::labels);
        let locations: Vec<_> = labels.map(|label| &label.at).collect();
        let mut places = frame.place_all(&locations, self.format == Format::Human).into_iter();
        let mut entries = Vec::new();
        for finding in outcome.findings {
            let Some(place) = places.next() else { break };
            let related = places.by_ref().take(finding.related.len()).collect();
            entries.push(Entry { finding, place, related });
        }
        // Two checks of one run may cover the same bundle.
        let is_known = |entry: &Entry| self.entries.binary_search_by(|known| known.order().cmp(&entry.order())).is_ok();
        entries.retain(|entry| !is_known(entry));
        self.entries.extend(entries);
        self.entries.sort_by(|a, b| a.order().cmp(&b.order()));
        self.summary.errors = self.entries.iter().filter(|entry| entry.finding.severity == Severity::Error).count();
        self.summary.warnings = self.entries.len() - self.summary.errors;
        let fixes =
            self.entries.iter().filter(|entry| !entry.finding.existing).filter_map(|entry| entry.finding.fix.as_ref());
        let count = |safety| fixes.clone().filter(|fix| fix.safety == safety).count();
        (self.summary.safe_fixes, self.summary.unsafe_fixes) = (count(Safety::Safe), count(Safety::Unsafe));
    }

    /// What follows the findings in a report for people: the fixes, the notes and the summary.
    pub fn ending(&self) -> String {
        let verb = if self.patch.is_some() { "would fix" } else { "fixed" };
        let fixed =
            self.fixed.iter().map(|fixed| format!("{}: {verb}[{}] {}", fixed.path, fixed.rule, fixed.description));
        let statistics = if self.with_statistics { statistics::table(self) } else { Vec::new() };
        let cut = self
            .is_cut_short()
            .then(|| format!("The SARIF file has the first {} findings, errors first.", sarif::MOST_RESULTS));
        let lines =
            fixed.chain(self.notes.iter().cloned()).chain(statistics).chain(cut).chain([self.summary.sentences()]);
        escape::lines(lines)
    }

    fn is_cut_short(&self) -> bool {
        self.format == Format::Sarif && self.entries.len() > sarif::MOST_RESULTS
    }

    /// Whether [`Self::ending`] says more than the counts.
    pub fn has_news(&self) -> bool {
        let has_statistics = self.with_statistics && self.format != Format::Json;
        self.summary.found_no_files()
            || !self.fixed.is_empty()
            || !self.notes.is_empty()
            || self.is_cut_short()
            || has_statistics
    }

    /// Whether the format leaves out what [`Self::ending`] says.
    pub fn is_for_programs(&self) -> bool {
        matches!(self.format, Format::Json | Format::Sarif)
    }

    pub fn render(&self, style: Style) -> String {
        match self.format {
            Format::Human | Format::Concise if self.with_statistics => self.ending(),
            Format::Sarif => sarif::render(self),
            Format::Human => escape::workflow_commands(&human::render(self, style)) + &self.ending(),
            Format::Concise => escape::workflow_commands(&concise::render(self)) + &self.ending(),
            Format::Json => json::render(self),
            Format::Github => github::render(self) + &self.ending(),
        }
    }

    /// The findings and notes that stop a command, with no counts.
    pub fn render_refusal(&self, style: Style) -> String {
        escape::workflow_commands(&human::render(self, style)) + &escape::lines(&self.notes)
    }

    /// Names each finding in a way that survives edits elsewhere in its file.
    fn fingerprints(&self) -> Vec<String> {
        let mut seen: HashMap<[&str; 3], usize> = HashMap::new();
        let mut fingerprints = Vec::new();
        for Entry { finding, place, .. } in &self.entries {
            let key = [finding.rule.name, &place.path_in_repository, &finding.subject];
            let occurrence = seen.entry(key).or_default();
            *occurrence += 1;
            fingerprints.push(hex(&Sha256::digest(format!("{}\0{occurrence}", key.join("\0")))[..16]));
        }
        fingerprints
    }
}

impl Entry {
    fn order(&self) -> impl Ord {
        let Finding { rule, subject, message, .. } = &self.finding;
        (&*self.place.path, self.place.start, rule.name, subject, message)
    }

    fn related(&self) -> impl Iterator<Item = (&Label, &Place)> {
        self.finding.related.iter().zip(&self.related)
    }
}
