//! The `translations` command: a pair against the evidence of one run.

use super::evidence::{Evidence, Observed, Offline, RunLog, Sources};
use super::layout::Slot;
use super::pair::{COUNT_KEY, Entry, Pair, as_count};
use super::rules::{self, rewrite_count_drift};
use crate::document::{Location, Node};
use crate::failure::Result;
use crate::lint::{Finding, Outcome, Rule, Severity};
use crate::snapshot::{Draft, File};
use crate::wording::{count, quote};

pub struct Audit {
    /// The selection, then the expectations.
    files: [File; 2],
    evidence: Evidence,
}

/// One selected test, with all that is known of it.
pub struct Test<'a> {
    pub name: &'a str,
    pub selected: Node<'a>,
    pub pinned: Option<Entry<'a>>,
    pub observed: &'a Observed,
    pub evidence: &'a Evidence,
    pub pair: &'a Pair,
}

impl Audit {
    /// Runs the translator, if there is one, and reads the logs of every selected test.
    pub fn gather(selection: File, expectations: File, sources: &Sources<'_>) -> Result<Self> {
        let pair = Pair::load(Slot::of_named(selection.clone(), expectations.clone()), &mut Outcome::default());
        let names: Vec<&str> = pair.tests().into_iter().flat_map(|(selected, _)| selected.into_keys()).collect();
        Ok(Self { files: [selection, expectations], evidence: Evidence::gather(&names, sources)? })
    }

    /// Checks the files as `draft` has them. `sift` drops the findings that the user does not want.
    pub fn check(&self, draft: &Draft, sift: impl Fn(&mut Outcome)) -> Outcome {
        let [selection, expectations] =
            self.files.each_ref().map(|file| draft.get(file.path()).cloned().flatten().unwrap_or_else(|| file.clone()));
        let mut outcome = Outcome::default();
        let mut pair = Pair::load(Slot::of_named(selection, expectations), &mut outcome);
        pair.agreed = self.evidence.agreed_counts();
        rules::check_files(&pair, &mut outcome.findings);
        let tests = self.tests(&pair);
        for check in rules::ALL {
            (check.run)(&tests, &mut outcome.findings);
        }
        sift(&mut outcome);

        let mut drifted = Vec::new();
        for test in &tests {
            let mut own = Outcome::default();
            for check in rules::ALL {
                (check.test)(test, &mut own.findings);
                // A finding that the user turned off must not hide its consequences.
                sift(&mut own);
            }
            if own.findings.iter().all(|finding| finding.severity != Severity::Error) {
                outcome.notes.extend(test.passing_line());
            }
            if own.findings.iter().any(|finding| finding.rule == &rewrite_count_drift::RULE) {
                drifted.push(test);
            }
            outcome.absorb(own);
        }
        outcome.cases = tests.len();
        outcome.notes.extend(rewrite_count_drift::table(&drifted));
        outcome.notes.extend(self.account());
        outcome
    }

    /// In the order of the expectations; tests without a pin come last.
    fn tests<'a>(&'a self, pair: &'a Pair) -> Vec<Test<'a>> {
        let Some((selected, pinned)) = pair.tests() else { return Vec::new() };
        let test = |entry: &Entry<'a>| {
            let (name, evidence) = (entry.name, &self.evidence);
            let observed = evidence.tests.get(name)?;
            Some(Test { name, selected: entry.key, pinned: pinned.get(name).copied(), observed, evidence, pair })
        };
        let mut tests: Vec<Test<'a>> = selected.values().filter_map(test).collect();
        tests.sort_by_key(|test| pinned.get_index_of(test.name).unwrap_or(usize::MAX));
        tests
    }

    /// Says which check was made.
    fn account(&self) -> Vec<String> {
        let tests = &self.evidence.tests;
        let number = |holds: fn(&Observed) -> bool| tests.values().filter(|test| holds(test)).count();
        let reported = number(|test| matches!(test.offline, Offline::Counted(_)) && test.lost.is_empty());
        let by_logs = number(|test| matches!(test.offline, Offline::Absent) && test.lost.is_empty());
        let abandoned = number(|test| matches!(test.offline, Offline::Abandoned));
        let source = if self.evidence.is_live { "the translator" } else { "the saved diffs" };
        let lines = [
            (reported, format!("against {source} and the logs.")),
            (
                by_logs,
                "against the logs alone. That is the weaker check: any record may carry the pinned count.".into(),
            ),
        ];
        let lines = lines.into_iter().filter(|(number, _)| *number > 0);
        let mut lines: Vec<String> = lines.map(|(n, how)| format!("Checked {} {how}", count(n, "test"))).collect();
        if abandoned > 0 {
            let tests = count(abandoned, "test");
            lines.push(format!("The translator was not started for {tests}, since none of its runs came to an end."));
        }
        if lines.is_empty() {
            lines.push("No test could be checked in full.".to_owned());
        }
        lines
    }
}

impl<'a> Test<'a> {
    pub fn title(&self) -> String {
        quote(self.name)
    }

    /// The test's key in the expectations or, if it has none, its name in the selection.
    pub fn location(&self) -> Location {
        self.pinned.map_or(self.selected, |entry| entry.key).location()
    }

    /// The pinned count with its place, if it is valid.
    pub fn pin(&self) -> Option<(u64, Node<'a>)> {
        let value = self.pinned?.value.get(COUNT_KEY)?;
        Some((as_count(value)?, value))
    }

    pub fn comparison(&self) -> Option<&'a RunLog> {
        self.observed.comparison.as_ref()
    }

    /// Whether `findings` hold an error of one of `causes` on this test's comparison run.
    pub fn is_explained(&self, findings: &[Finding], causes: &[&Rule]) -> bool {
        let is_cause = |finding: &Finding| finding.subject == self.name && causes.contains(&finding.rule);
        findings.iter().any(|finding| is_cause(finding) && finding.severity == Severity::Error)
    }

    /// The line that scripts around the upstream validator expect.
    fn passing_line(&self) -> Option<String> {
        let ((pin, _), log) = (self.pin()?, self.comparison()?);
        let identity = match &self.observed.offline {
            Offline::Counted(report) if report.changed == pin => Some(report.identity),
            Offline::Absent => None,
            _ => return None,
        };
        let records = log.records().filter(|record| identity.is_none_or(|identity| identity == record.identity));
        let matching: u64 = records.filter(|record| record.changed == pin).map(|record| record.times).sum();
        let is_whole = self.observed.lost.is_empty() && !self.observed.shares_identity;
        (matching > 0 && is_whole).then(|| {
            let identity = identity.map_or_else(|| "unknown".to_owned(), |identity| identity.to_string());
            format!(
                "{}: source_id={identity} changed={pin} matching_runtime_records={matching} runtime_translations={}",
                self.name, log.successes
            )
        })
    }
}
