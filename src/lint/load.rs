//! From a file to a document, reporting the shared rules on the way.

use super::rules::{conflicting_key, duplicate_key, encoding, json_syntax, limit, repeats, yaml_syntax};
use super::{Outcome, Refusal};
use crate::document::{Document, Problem, Syntax, Text};
use crate::snapshot::{File, ReadError};
use crate::wording::quote;

/// Reads and parses `file`. If that fails, `outcome` says why.
pub fn document(file: &File, syntax: Syntax, outcome: &mut Outcome) -> Option<Document> {
    let bytes = file.read().map_err(|error| unreadable(file, &error, outcome)).ok()?;
    parsed(file, bytes, syntax, outcome)
}

/// Like [`document`], for a file that has been read.
pub fn parsed(file: &File, bytes: Vec<u8>, syntax: Syntax, outcome: &mut Outcome) -> Option<Document> {
    outcome.files += 1;
    let text = Text::decode(bytes).map_err(|error| outcome.report(encoding::not_utf8(file, &error))).ok()?;
    if text.had_mark {
        outcome.report(encoding::byte_order_mark(file, &text.content));
    }
    match Document::parse(file, text, syntax) {
        Ok(document) => {
            // A pointer is valid YAML, so no parser would complain of it.
            let is_one_string = syntax != Syntax::Json && document.root().as_str().is_some();
            if let Some(leftover) = is_one_string.then(|| yaml_syntax::leftover(file, document.source())).flatten() {
                outcome.report(leftover);
                return None;
            }
            for repeat in repeats::in_document(&document) {
                let (earlier, later) = (repeat.earlier.value, repeat.later.value);
                let is_harmless = if syntax == Syntax::PyYaml { earlier.is_like(later) } else { earlier.equals(later) };
                outcome.report(if is_harmless { duplicate_key::at(&repeat) } else { conflicting_key::at(&repeat) });
            }
            Some(document)
        }
        Err((error, source)) => {
            outcome.report(match (&error.problem, syntax) {
                (Problem::TooDeep, _) => limit::too_deep(error.at),
                (Problem::TooManyAliases, _) => limit::too_many_aliases(error.at),
                (Problem::Syntax(words), Syntax::Json) => json_syntax::at(error.at, words, &source),
                (Problem::Syntax(words), Syntax::Yaml | Syntax::PyYaml) => yaml_syntax::at(error.at, words, &source),
            });
            None
        }
    }
}

/// Parses a file that a fix is about to edit, or has edited in memory.
pub fn for_fix(file: &File, syntax: Syntax) -> Result<Document, Refusal> {
    document(file, syntax, &mut Outcome::default()).ok_or_else(|| format!("{} cannot be parsed", quote(file.name())))
}

pub fn unreadable(file: &File, error: &ReadError, outcome: &mut Outcome) {
    match error {
        ReadError::TooLarge(size) => {
            outcome.files += 1;
            outcome.report(limit::too_large(file, *size));
        }
        ReadError::NotFetched => outcome.not_compared += 1,
        ReadError::DanglingLink | ReadError::Failed(_) => outcome.failures.push(error.failure(file)),
    }
}
