//! `.sweeplint.yaml`, and the flags that choose rules.

use std::path::PathBuf;

use foldhash::HashMap;
use globset::{GlobBuilder, GlobMatcher};

use super::{Finding, Level, Outcome, Rule, Severity, load};
use crate::document::{Location, Member, Node, Syntax};
use crate::failure::{Failure, Result};
use crate::snapshot::{File, Workspace, fetch, path};
use crate::wording::{nearest, quote, suggest};

pub const CONFIG_FILE: &str = ".sweeplint.yaml";

#[derive(Default)]
pub struct Config {
    /// The folder that paths and patterns start from.
    home: String,
    /// The name of the top folder, which no path in a snapshot spells.
    pub top_name: String,
    levels: HashMap<&'static str, Level>,
    /// The rules of `--select`, if it was given.
    selected: Option<Vec<&'static Rule>>,
    ignored: Vec<&'static Rule>,
    exclude: Vec<GlobMatcher>,
    pub census: Option<CensusSource>,
    pub capture_dir: Option<PathBuf>,
    /// Each with the place where the configuration names it, if it does.
    pub bundle_roots: Vec<(String, Option<Location>)>,
    /// The path of `tensile.defaults`, and where the configuration names it.
    pub tensile_defaults: Option<(String, Location)>,
    pub allow: Vec<Allow>,
}

pub enum CensusSource {
    /// A path in the checked snapshot, and where the configuration names it.
    Configured(String, Location),
    /// A file on disk, from the command line.
    Named(PathBuf),
}

pub struct Allow {
    pub rule: &'static Rule,
    pub at: Location,
    /// The entry in words.
    pub description: String,
    path: Option<GlobMatcher>,
    subject: Option<String>,
}

impl Config {
    /// Reads `file`, if there is one. `rules` are the rules that it may name.
    pub fn load(file: Option<&File>, workspace: &Workspace, rules: &[&'static Rule]) -> Result<Self> {
        let top_name = workspace.top().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut config = Self { home: workspace.home().to_owned(), top_name, ..Self::default() };
        let Some(file) = file else { return Ok(config) };
        fetch([file])?;
        let mut outcome = Outcome::default();
        let document = load::document(file, Syntax::Yaml, &mut outcome);
        if let Some(fault) = outcome.findings.into_iter().find(|fault| fault.severity == Severity::Error) {
            return Err(fault.into());
        }
        let Some(document) = document else {
            return Err(outcome.failures.pop().unwrap_or_else(|| Failure::new("cannot read the configuration")));
        };
        for section in known_members(document.root(), &["rules", "exclude", "bundles", "tensile", "allow"])? {
            config.read_section(section, rules)?;
        }
        Ok(config)
    }

    fn read_section(&mut self, section: Member<'_>, rules: &[&'static Rule]) -> Result<()> {
        match section.name {
            "rules" => {
                for setting in members(section.value)? {
                    self.levels.insert(rule(setting.key, rules)?.name, level(setting.value)?);
                }
            }
            "exclude" => self.exclude = items(section.value)?.map(pattern).collect::<Result<_>>()?,
            "bundles" => {
                for setting in known_members(section.value, &["roots", "census"])? {
                    if setting.name == "census" {
                        self.census =
                            Some(CensusSource::Configured(self.inner_path(setting.value)?, setting.value.location()));
                    } else {
                        let roots =
                            items(setting.value)?.map(|root| Ok((self.inner_path(root)?, Some(root.location()))));
                        self.bundle_roots = roots.collect::<Result<_>>()?;
                    }
                }
            }
            "tensile" => {
                for setting in known_members(section.value, &["defaults"])? {
                    self.tensile_defaults = Some((self.inner_path(setting.value)?, setting.value.location()));
                }
            }
            _ => self.allow = items(section.value)?.map(|entry| allow(entry, rules)).collect::<Result<_>>()?,
        }
        Ok(())
    }

    fn inner_path(&self, node: Node<'_>) -> Result<String> {
        path::resolve(&self.home, text(node)?).ok_or_else(|| {
            Failure::new(format!("{} leaves the repository", node.describe()))
                .help("write the path from the repository root")
                .at(node.location())
        })
    }

    pub fn home(&self) -> &str {
        &self.home
    }

    pub fn choose_rules(&mut self, selected: Vec<&'static Rule>, ignored: Vec<&'static Rule>) {
        self.selected = Some(selected).filter(|selected| !selected.is_empty());
        self.ignored = ignored;
    }

    /// The rules that `--select` names.
    pub fn selected(&self) -> impl Iterator<Item = &'static Rule> {
        self.selected.iter().flatten().copied()
    }

    /// Whether `path` is an excluded file, or a folder in which any file would be one.
    pub fn excludes_all_of(&self, path: &str) -> bool {
        self.excludes(path) || self.excludes(&path::join(path, "any"))
    }

    pub fn is_on(&self, rule: &Rule) -> bool {
        !self.ignored.contains(&rule)
            && match &self.selected {
                Some(selected) => selected.contains(&rule),
                None => self.levels.get(rule.name).unwrap_or(&rule.level) != &Level::Off,
            }
    }

    pub fn severity(&self, finding: &Finding) -> Severity {
        match self.levels.get(finding.rule.name) {
            Some(Level::Error) => Severity::Error,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Off) | None => finding.severity,
        }
    }

    pub fn excludes(&self, path: &str) -> bool {
        self.exclude.iter().any(|pattern| self.matches(pattern, path))
    }

    /// Whether `entry` covers `finding`. Either half of a fault may match its path.
    pub fn allows(&self, entry: &Allow, finding: &Finding) -> bool {
        let is_at = |pattern| finding.labels().any(|label| self.matches(pattern, label.at.path()));
        entry.rule == finding.rule
            && entry.subject.as_ref().is_none_or(|subject| *subject == finding.subject)
            && entry.path.as_ref().is_none_or(is_at)
    }

    /// A pattern that matches a folder matches all that is in it.
    fn matches(&self, pattern: &GlobMatcher, path: &str) -> bool {
        let path = path::below(path, &self.home).unwrap_or(path);
        path::ancestors(path).any(|path| !path.is_empty() && pattern.is_match(path))
    }
}

impl Rule {
    pub fn named(name: &str, rules: &[&'static Rule]) -> Result<&'static Rule> {
        rules.iter().copied().find(|rule| rule.name == name).ok_or_else(|| {
            let help = match nearest(name, rules.iter().map(|rule| rule.name)) {
                Some(name) => format!("did you mean `{name}`?"),
                None => "`sweeplint explain` lists all rules".to_owned(),
            };
            Failure::new(format!("there is no rule {}", quote(name))).help(help)
        })
    }
}

fn allow(entry: Node<'_>, rules: &[&'static Rule]) -> Result<Allow> {
    known_members(entry, &["rule", "path", "subject", "reason"])?;
    let Some(name) = entry.get("rule") else {
        return Err(Failure::new("this `allow` entry names no rule").help("add `rule: NAME`").at(entry.location()));
    };
    let rule = rule(name, rules)?;
    let path = entry.get("path").map(pattern).transpose()?;
    let subject = entry.get("subject").map(text).transpose()?.map(str::to_owned);
    let narrowed = [("in", path.as_ref().map(|path| path.glob().glob())), ("for", subject.as_deref())];
    let narrowed = narrowed.into_iter().filter_map(|(word, text)| Some(format!(" {word} {}", quote(text?))));
    let description = quote(rule.name) + &narrowed.collect::<String>();
    Ok(Allow { rule, at: name.location(), description, path, subject })
}

fn rule(node: Node<'_>, rules: &[&'static Rule]) -> Result<&'static Rule> {
    Rule::named(text(node)?, rules).map_err(|failure| failure.at(node.location()))
}

fn level(node: Node<'_>) -> Result<Level> {
    // Tools that read YAML 1.1 write a bare `off` back as false.
    let name = if node.as_bool() == Some(false) { Level::Off.name() } else { node.as_str().unwrap_or_default() };
    Level::ALL.into_iter().find(|level| level.name() == name).ok_or_else(|| {
        Failure::new(format!("{} is not a level", node.describe()))
            .help(suggest(name, &Level::ALL.map(Level::name)))
            .at(node.location())
    })
}

fn pattern(node: Node<'_>) -> Result<GlobMatcher> {
    let text = text(node)?.trim_start_matches("./").trim_matches('/');
    let glob = GlobBuilder::new(text).literal_separator(true).build();
    glob.map(|glob| glob.compile_matcher()).map_err(|error| {
        Failure::new(format!("{} is not a pattern: {}", quote(text), error.kind())).at(node.location())
    })
}

fn expected(what: &str, node: Node<'_>) -> Failure {
    Failure::new(format!("the configuration needs {what} here, not {}", node.describe())).at(node.location())
}

fn text(node: Node<'_>) -> Result<&str> {
    node.as_str().ok_or_else(|| expected("text", node).help("put the value in quotes"))
}

fn items(node: Node<'_>) -> Result<impl Iterator<Item = Node<'_>>> {
    if node.is_list() || node.is_null() { Ok(node.items()) } else { Err(expected("a list", node)) }
}

fn members(node: Node<'_>) -> Result<impl Iterator<Item = Member<'_>>> {
    if node.is_map() || node.is_null() { Ok(node.members()) } else { Err(expected("keys with values", node)) }
}

fn known_members<'a>(node: Node<'a>, known: &[&str]) -> Result<Vec<Member<'a>>> {
    let check = |member: Member<'a>| {
        if known.contains(&member.name) {
            return Ok(member);
        }
        Err(Failure::new(format!("the configuration has no key {} here", quote(member.name)))
            .help(suggest(member.name, known))
            .at(member.key.location()))
    };
    members(node)?.map(check).collect()
}
