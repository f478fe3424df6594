//! Findings as users see them: placed in their files, sorted, counted and formatted.

mod concise;
pub mod escape;
mod excerpt;
mod github;
mod human;
mod json;
pub mod manual;
mod place;
mod summary;

use foldhash::{HashMap, HashMapExt};
use sha2::{Digest, Sha256};

pub use human::{Style, failure};
pub use place::Frame;
use place::Place;
pub use summary::{Scope, Summary};

use crate::failure::Failure;
use crate::lint::{Finding, Label, Outcome, Severity};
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
}

pub struct Report {
    format: Format,
    entries: Vec<Entry>,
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
    pub fn new(format: Format, scope: Scope) -> Self {
        Self { format, entries: Vec::new(), summary: Summary::new(scope), failures: Vec::new() }
    }

    /// Adds the outcome of one check, whose paths `frame` places.
    pub fn add(&mut self, frame: &Frame, mut outcome: Outcome, show_existing: bool) {
        self.summary.files += outcome.files;
        self.summary.cases += outcome.cases;
        self.summary.not_compared += outcome.not_compared;
        self.summary.existing += outcome.findings.iter().filter(|finding| finding.existing).count();
        self.summary.shows_existing = show_existing;
        self.failures.extend(outcome.failures);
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
    }

    pub fn render(&self, style: Style) -> String {
        match self.format {
            Format::Human => escape::workflow_commands(&human::render(self, style)),
            Format::Concise => escape::workflow_commands(&concise::render(self)),
            Format::Json => json::render(self),
            Format::Github => github::render(self),
        }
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
