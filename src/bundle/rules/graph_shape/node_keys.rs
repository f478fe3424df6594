//! A node's ports and settings. Which of them exist changes with hipDNN, so a lack is only a warning.

use super::RULE;
use crate::bundle::model::operations::{Holds, Key, Need, Section, sections};
use crate::bundle::model::{Cost, Graph, Test, Value};
use crate::document::{Node, same_key};
use crate::lint::{Finding, Severity};
use crate::wording::{quote, series, suggest};

pub fn check(test: &Test<'_>, graph: &Graph<'_>, findings: &mut Vec<Finding>) {
    for (number, node) in graph.nodes().iter().enumerate() {
        let mut keys = NodeKeys { test, graph, number, findings };
        for section in sections(node.text("type").unwrap_or_default()) {
            match if section.name.is_empty() { Some(node) } else { node.get(section.name) } {
                Some(holder) if holder.node.is_map() => keys.section(holder, section),
                // That these two are objects is checked for every node.
                Some(_) if matches!(section.name, "inputs" | "outputs") => {}
                Some(other) => keys.mistyped(other.node, section.name, "an object", Severity::Error),
                None => keys.lacks(node.node, &[section.name], "add it"),
            }
        }
    }
}

struct NodeKeys<'k, 'a> {
    test: &'k Test<'a>,
    graph: &'k Graph<'k>,
    number: usize,
    findings: &'k mut Vec<Finding>,
}

impl NodeKeys<'_, '_> {
    fn section(&mut self, holder: &Value<'_>, section: &Section) {
        // Both lists are sorted, so the next field is nearly always the one.
        let (mut rest, mut lacking) = (holder.fields(), Vec::new());
        for key in &section.keys {
            match rest.iter().position(|field| same_key(field.name, &key.name)) {
                Some(place) => {
                    self.value(&rest[place].value, key);
                    rest = &rest[place + 1..];
                }
                None if key.need == Need::Nothing => {}
                None => lacking.push(key.name.as_str()),
            }
        }
        if !lacking.is_empty() {
            self.lacks(
                holder.node,
                &lacking,
                "add each one; an optional port or setting that is unused must be `null`",
            );
        }
    }

    #[inline]
    fn value(&mut self, value: &Value<'_>, key: &Key) {
        let node = value.node;
        // The loader converts booleans to most of its number types.
        let is_number = |node: Node<'_>| node.is_number() || node.as_bool().is_some();
        let (misfit, expected) = match key.holds {
            _ if node.is_null() && key.need != Need::Value => return,
            Holds::Choice(words) => return self.choice(node, key, words),
            Holds::Port => ((node.is_null() || node.is_list()).then_some(node), "one UID"),
            Holds::Ports => ((node.is_null() || node.is_number()).then_some(node), "a list of UIDs"),
            Holds::Flag => (node.as_bool().is_none().then_some(node), "`true` or `false`"),
            Holds::Number => ((!is_number(node)).then_some(node), "a number"),
            Holds::Numbers if node.is_list() => (value.items().find(|item| !is_number(*item)), "a list of numbers"),
            Holds::Numbers => (Some(node), "a list of numbers"),
        };
        if let Some(at) = misfit {
            self.mistyped(at, &key.name, expected, if node.is_null() { Severity::Warning } else { Severity::Error });
        }
    }

    fn choice(&mut self, at: Node<'_>, key: &Key, words: &[&str]) {
        let Some(word) = at.as_str().filter(|word| !words.iter().any(|known| same_key(known, word))) else { return };
        let problem = format!("is {}, which is not known", quote(word));
        let cost = format!("it silently loads as {}, unless hipDNN has added it", quote(words[0]));
        let same_letters = words.iter().find(|known| known.eq_ignore_ascii_case(word));
        let finding = self.fault(at, &key.name, &problem, Cost::Other(&cost)).severity(Severity::Warning);
        self.findings.push(finding.label("unknown value").help(suggest(same_letters.unwrap_or(&word), words)));
    }

    fn mistyped(&mut self, at: Node<'_>, name: &str, expected: &str, severity: Severity) {
        let finding = self.fault(at, name, &format!("needs {expected}, not {}", at.describe()), Cost::Dropped);
        self.findings
            .push(finding.severity(severity).label(format!("expected {expected}")).help(super::remedy(at, expected)));
    }

    fn fault(&self, at: Node<'_>, name: &str, problem: &str, cost: Cost<'_>) -> Finding {
        let title = self.graph.node_title(self.number);
        self.test.fault(
            &RULE,
            at,
            &format!("{name} of {title}"),
            &format!("{} of {title} {problem}", quote(name)),
            cost,
        )
    }

    fn lacks(&mut self, at: Node<'_>, names: &[&str], help: &str) {
        let title = self.graph.node_title(self.number);
        let problem = format!("{title} has no {}", series(names.iter().map(|name| quote(name)), "or"));
        let finding = self.test.fault(&RULE, at, &format!("keys of {title}"), &problem, Cost::Dropped);
        self.findings.push(finding.severity(Severity::Warning).label("incomplete").help(help));
    }
}
