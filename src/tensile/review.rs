//! One version of one file: what it is, what is wrong in it, and what other files need to know of it.

use std::sync::Arc;

use super::Tables;
use super::findings::Findings;
use super::model::{Config, Logic, recognise};
use super::rules::row_retargeted::Choices;
use super::rules::sibling_devices::Target;
use super::rules::{self, Check};
use crate::document::{Document, Syntax, Text};
use crate::lint::rules::yaml_syntax;
use crate::lint::{self, Level, Outcome, Rule, load};
use crate::snapshot::{File, ReadError};

pub struct Reviewer {
    pub tables: Arc<Tables>,
    /// The rules that are on, each with whether the user has named it.
    checks: Vec<(&'static Check, bool)>,
    keeps_choices: bool,
}

/// Empty for a file that is not Tensile's.
#[derive(Default)]
pub struct Review {
    pub outcome: Outcome,
    pub target: Option<Target>,
    /// Only in a change.
    pub choices: Option<Choices>,
}

impl Reviewer {
    pub fn new(config: &lint::Config, tables: Tables, is_change: bool) -> Self {
        let checks = rules::ALL.iter().filter(|check| config.is_on(check.rule));
        // A rule that would be on even if it were off by default has been asked for.
        let checks = checks.map(|check| (*check, config.is_on(&Rule { level: Level::Off, ..*check.rule })));
        let keeps_choices = is_change && config.is_on(rules::row_retargeted::CHECK.rule);
        Self { tables: Arc::new(tables), checks: checks.collect(), keeps_choices }
    }

    pub fn review(&self, file: &File) -> Review {
        let mut review = Review::default();
        let Some(document) = open(file, &mut review.outcome) else { return review };
        if let Some(end) = recognise::early_end(&document) {
            review.outcome.report(yaml_syntax::cut_short(end));
            return review;
        }
        let (logic, config) = (Logic::of(&document, &self.tables), Config::of(&document));
        if logic.is_none() && config.is_none() {
            return Review::default();
        }
        for (check, is_requested) in &self.checks {
            let mut findings = Findings::new(*is_requested);
            if let Some(logic) = &logic {
                (check.logic)(logic, &mut findings);
            } else if let Some(config) = config {
                (check.config)(config, &mut findings);
            }
            review.outcome.findings.extend(findings.finish(&self.tables));
        }
        review.target = logic.as_ref().and_then(Target::of);
        review.choices = logic.as_ref().filter(|_| self.keeps_choices).and_then(Choices::of);
        review
    }

    /// What a file serves, from as little of it as tells.
    pub fn target(&self, file: &File) -> Option<Target> {
        let bytes = file.read().ok().filter(|bytes| recognise::is_worth_parsing(bytes))?;
        let parse = |bytes| Document::parse(file, Text::decode(bytes).ok()?, Syntax::PyYaml).ok();
        let head = recognise::head_of_list_form(&bytes).and_then(|head| parse(head.to_vec()));
        Target::of(&Logic::of(&head.or_else(|| parse(bytes))?, &self.tables)?)
    }
}

/// Parses a file that may be ours. `outcome` stays empty for one that is broken and not ours.
fn open(file: &File, outcome: &mut Outcome) -> Option<Document> {
    let bytes = file.read().map_err(|error| unreadable(file, &error, outcome)).ok()?;
    if !recognise::is_worth_parsing(&bytes) && !recognise::has_logic_name(file.name()) {
        return None;
    }
    let is_claimed = recognise::claims_to_be_ours(file.name(), &bytes);
    let document = load::parsed(file, bytes, Syntax::PyYaml, outcome);
    if document.is_none() && !is_claimed {
        *outcome = Outcome::default();
    }
    document
}

/// Monorepos hold YAML links that lead nowhere, and those must not stop a commit.
fn unreadable(file: &File, error: &ReadError, outcome: &mut Outcome) {
    if !matches!(error, ReadError::DanglingLink) || recognise::has_logic_name(file.name()) {
        load::unreadable(file, error, outcome);
    }
}
