//! One test: a case of a sweep, or a single graph.

use super::metadata::CPP_SOURCE_PREFIX;
use super::{Bundle, Golden, Graph};
use crate::bundle::expand::{Expansion, Template};
use crate::document::{Location, Node};
use crate::lint::{Finding, Rule};
use crate::wording::{clip, quote};

pub struct Test<'a> {
    pub bundle: &'a Bundle<'a>,
    /// The case id, or the stem of the graph's file.
    pub id: &'a str,
    /// The token that stands for the test as a whole.
    pub at: Location,
    /// The id of an earlier case, if this one repeats it.
    pub same_id: Option<Node<'a>>,
    pub case: Option<Node<'a>>,
    pub metadata: Option<Node<'a>>,
    pub template: Option<&'a Template<'a>>,
    pub expansion: &'a Expansion<'a>,
    /// `None` if the test does not come out as a graph.
    pub graph: Option<Graph<'a>>,
    pub golden: Option<Golden<'a>>,
    /// Whether an earlier case has shown the rules the template's own keys and values, just as this one has them.
    pub repeats_the_template: bool,
}

/// What a fault does to a test.
#[derive(Clone, Copy)]
pub enum Cost<'a> {
    Dropped,
    Fails,
    Other(&'a str),
}

impl<'a> Test<'a> {
    pub fn setting(&self, name: &str) -> Option<Node<'a>> {
        self.metadata?.given(name)
    }

    /// The token of a flag in the metadata, if it is on.
    pub fn flag(&self, name: &str) -> Option<Node<'a>> {
        self.setting(name).filter(|flag| flag.as_bool() == Some(true))
    }

    /// The graph, unless it is wrong on purpose.
    pub fn graph_meant_to_be_valid(&self) -> Option<&Graph<'a>> {
        self.graph.as_ref().filter(|_| self.flag("expected_rejection").is_none())
    }

    /// The C++ test that this one was migrated from, and the token that says so.
    pub fn cpp_source(&self) -> Option<(&'a str, Node<'a>)> {
        let at = self.setting("reference_source")?;
        Some((at.as_str()?.strip_prefix(CPP_SOURCE_PREFIX)?.trim(), at))
    }

    /// Whether this is a single graph that would lose nothing by becoming a case.
    pub fn may_join_a_sweep(&self) -> bool {
        let Bundle { layout, support, .. } = self.bundle;
        self.case.is_none()
            && self.golden.is_none()
            && self.graph_meant_to_be_valid().is_some()
            && self.setting("standalone_reason").is_none()
            && self.bundle.first_claim().is_none()
            && layout.support.is_some() == support.is_some()
            && layout.metadata.is_some() == self.metadata.is_some()
    }

    /// Whether `node` belongs to the template, which all cases share.
    pub fn shares(&self, node: Node<'_>) -> bool {
        self.case.is_some() && self.bundle.graph.as_ref().is_some_and(|template| node.is_in(template))
    }

    /// Of several tokens that make one fault, the first that is this test's own, else the first.
    pub fn blame<const N: usize>(&self, nodes: [Node<'a>; N]) -> Node<'a> {
        nodes.into_iter().find(|node| !self.shares(*node)).unwrap_or(nodes[0])
    }

    /// A finding at `node`. One in the template reads the same for every case, and is reported once.
    pub fn fault(&self, rule: &'static Rule, node: Node<'_>, what: &str, problem: &str, cost: Cost<'_>) -> Finding {
        if self.shares(node) {
            let message = format!("{problem}, so {}", cost.for_whom("every case of this sweep"));
            rule.finding(node.location(), format!("template: {what}"), message)
        } else {
            self.fault_at(rule, node.location(), what, problem, cost)
        }
    }

    /// A finding about this test alone.
    pub fn fault_at(&self, rule: &'static Rule, at: Location, what: &str, problem: &str, cost: Cost<'_>) -> Finding {
        if self.case.is_some() {
            let message = format!("case {}: {problem}, so {}", quote(self.id), cost.for_whom("this case"));
            rule.finding(at, format!("{}: {what}", clip(self.id)), message)
        } else {
            rule.finding(at, what, format!("{problem}, so {}", cost.for_whom("this test")))
        }
    }
}

impl Cost<'_> {
    pub fn for_whom(self, victim: &str) -> String {
        match self {
            Self::Dropped => format!("the loader drops {victim} and CI stays green"),
            Self::Fails => format!("{victim} fails on every GPU lane"),
            Self::Other(words) => words.to_owned(),
        }
    }
}
