//! The list of C++ tests: upstream's `census.json`, or the output of `--gtest_list_tests`.

use crate::bundle::rules::census_mismatch;
use crate::document::{Document, Location, Node, Syntax, Text};
use crate::lint::{Outcome, load};
use crate::snapshot::File;

pub struct Census {
    pub entries: Vec<Entry>,
}

pub struct Entry {
    /// As GoogleTest spells it.
    pub full_name: String,
    /// As its capture and its case spell it.
    pub source: String,
    pub at: Location,
    /// Whether it builds a graph, and so must be migrated.
    pub is_graph: bool,
}

impl Census {
    /// `None`, with one finding in `outcome`, if the file is no census.
    pub fn read(file: &File, outcome: &mut Outcome) -> Option<Self> {
        let text = file.read().ok().and_then(|bytes| Text::decode(bytes).ok()).map(|text| text.content);
        let listing = text.filter(|text| {
            !text.trim_start().starts_with('{') && (is_listing(text) || file.name().rsplit('.').next() != Some("json"))
        });
        let is_json = listing.is_none();
        let entries = match listing {
            Some(text) => Ok(from_listing(file, &text)),
            None => from_json(&load::document(file, Syntax::Json, outcome)?),
        };
        outcome.files += usize::from(!is_json);
        let (at, problem) = match entries {
            Ok(entries) if is_json || !entries.is_empty() => return Some(Self { entries }),
            Ok(_) => (Location::of_file(file), "this file lists no test"),
            Err(flaw) => flaw,
        };
        outcome.report(census_mismatch::unusable_census(at, problem));
        None
    }

    pub fn graph_tests(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.is_graph)
    }
}

impl Entry {
    fn new(suite: &str, name: &str, at: Location, is_graph: bool) -> Self {
        Self {
            full_name: format!("{suite}.{name}"),
            source: format!("{suite}.{}", name.replace('/', "_")),
            at,
            is_graph,
        }
    }
}

/// A suite's name without its final dot, or the comment that typed suites have.
fn suite_name(line: &str) -> &str {
    line.split('#').next().unwrap_or(line).trim().trim_end_matches('.')
}

fn from_json(census: &Document) -> Result<Vec<Entry>, (Location, &'static str)> {
    let root = census.root();
    let cases =
        root.get("cases").filter(|cases| cases.is_list()).ok_or((root.location(), "this file has no `cases` list"))?;
    let entry = |case: Node<'_>| {
        let text = |key| case.get(key).and_then(Node::as_str);
        let names = text("suite").zip(text("name")).or_else(|| text("full")?.rsplit_once('.'));
        let (suite, name) = names.ok_or((case.location(), "this entry has no `full` name of the form `Suite.Test`"))?;
        let at = case.get("full").or(case.get("name")).unwrap_or(case).location();
        Ok(Entry::new(suite_name(suite), name, at, text("kind").is_none_or(|kind| kind == "graph")))
    };
    cases.items().map(entry).collect()
}

fn is_listing(text: &str) -> bool {
    text.lines().any(is_suite_line)
}

/// Start-up messages of the test binary are unindented too, but are no single word with a final dot.
fn is_suite_line(line: &str) -> bool {
    let name = line.split('#').next().unwrap_or(line).trim_end();
    name.ends_with('.') && !name.contains(char::is_whitespace)
}

fn from_listing(file: &File, text: &str) -> Vec<Entry> {
    let (mut entries, mut suite, mut next) = (Vec::new(), None, 0);
    for line in text.split_inclusive('\n') {
        let start = next + line.len() - line.trim_start().len();
        next += line.len();
        let (name, comment) = line.split_once('#').unwrap_or((line, ""));
        let name = name.trim();
        if is_suite_line(line) {
            suite = Some(suite_name(line));
        } else if let Some(suite) =
            suite.filter(|_| line.starts_with([' ', '\t']) && !name.is_empty() && !name.contains(' '))
        {
            let runs_a_bundle =
                comment.split_once("GetParam() =").is_some_and(|(_, param)| param.trim().ends_with(".json\""));
            let class = suite.split_once('/').map_or(suite, |(_, class)| class);
            let at = Location::of_bytes(file, start..start + name.len());
            entries.push(Entry::new(suite, name, at, !runs_a_bundle && class.starts_with("IntegrationGpu")));
        }
    }
    entries
}
