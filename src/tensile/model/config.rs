//! A benchmark config, a part of one, or a list of sizes.

use crate::document::{Document, Member, Node};

pub const PARAMETER_LISTS: [&str; 2] = ["BenchmarkCommonParameters", "ForkParameters"];

#[derive(Clone, Copy)]
pub struct Config<'a> {
    pub root: Node<'a>,
}

/// `Name: [values]` in a group's common or fork list.
#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    /// The list's item, which seldom holds more than this parameter.
    pub entry: Node<'a>,
    pub member: Member<'a>,
}

/// How many values a size of some problem type has.
#[derive(Clone, Copy)]
pub struct Arity {
    pub indices: usize,
    /// A GEMM's size may go on with four leading dimensions.
    pub is_gemm: bool,
}

impl<'a> Config<'a> {
    pub fn of(document: &'a Document) -> Option<Self> {
        let root = document.root();
        let has_any = |node: Node<'_>, keys: &[&str]| keys.iter().any(|key| node.get(key).is_some());
        let is_size_list =
            root.is_list() && root.len() > 0 && root.items().all(|item| has_any(item, &["Exact", "Range"]));
        let is_part = ["GlobalParameters", "ProblemType"]
            .iter()
            .filter_map(|key| root.get(key))
            .any(|part| part.is_map() || part.is_null());
        (is_size_list || is_part || has_any(root, &["BenchmarkProblems"])).then_some(Self { root })
    }

    /// Each is `[problem type, group, group, ...]`.
    pub fn problems(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.root.list("BenchmarkProblems")
    }

    /// Each group with its problem type. A part is a group itself.
    fn typed_groups(self) -> impl Iterator<Item = (Option<Node<'a>>, Node<'a>)> {
        let groups = |problem: Node<'a>| problem.items().skip(1).map(move |group| (problem.items().next(), group));
        self.problems().flat_map(groups).chain([(self.root.get("ProblemType"), self.root)])
    }

    pub fn groups(self) -> impl Iterator<Item = Node<'a>> {
        self.typed_groups().map(|(_, group)| group)
    }

    /// The common and fork lists of all groups, whatever they hold.
    pub fn parameter_lists(self) -> impl Iterator<Item = Member<'a>> {
        self.groups().flat_map(|group| PARAMETER_LISTS.iter().filter_map(move |name| group.member(name)))
    }

    pub fn parameters(self) -> impl Iterator<Item = Parameter<'a>> {
        self.groups().flat_map(Parameter::all_in)
    }

    /// Each parameter that its group has set before, after that previous entry.
    pub fn repeated_parameters(self) -> Vec<(Parameter<'a>, Parameter<'a>)> {
        let in_group = |group| {
            let mut latest = foldhash::HashMap::default();
            Parameter::all_in(group).filter_map(move |later| Some((latest.insert(later.member.name, later)?, later)))
        };
        self.groups().flat_map(in_group).collect()
    }

    /// Every value given for `MatrixInstruction`, with the list that holds it if there is one.
    pub fn instructions(self) -> Vec<(Node<'a>, Option<Node<'a>>)> {
        let mut instructions = Vec::new();
        for Parameter { member, .. } in self.parameters() {
            match member.name {
                "MatrixInstruction" => {
                    instructions.extend(member.value.items().map(|value| (value, Some(member.value))));
                }
                "Groups" => {
                    let choices = member.value.items().flat_map(Node::items);
                    instructions.extend(choices.filter_map(|choice| Some((choice.get("MatrixInstruction")?, None))));
                }
                _ => {}
            }
        }
        instructions
    }

    /// Each list of sizes, with their arity if the file tells it.
    pub fn size_lists(self) -> Vec<(Node<'a>, Option<Arity>)> {
        let in_group = |(problem_type, group): (Option<Node<'a>>, Node<'a>)| {
            let lists = group.list("BenchmarkFinalParameters").filter_map(|entry| entry.get("ProblemSizes"));
            lists.map(move |list| (list, problem_type.and_then(Arity::of)))
        };
        self.typed_groups().flat_map(in_group).chain(self.root.is_list().then_some((self.root, None))).collect()
    }

    /// Each `Exact` or `Range`, as `kind` says.
    pub fn sizes(self, kind: &'static str) -> impl Iterator<Item = (Node<'a>, Option<Arity>)> {
        let entries =
            move |(list, arity): (Node<'a>, _)| list.items().filter_map(move |entry| Some((entry.get(kind)?, arity)));
        self.size_lists().into_iter().flat_map(entries)
    }
}

impl<'a> Parameter<'a> {
    /// In the order in which later ones override earlier ones.
    fn all_in(group: Node<'a>) -> impl Iterator<Item = Self> {
        let entries = PARAMETER_LISTS.iter().flat_map(move |name| group.list(name));
        entries.flat_map(|entry| entry.members().map(move |member| Self { entry, member }))
    }
}

impl Arity {
    /// `None` for a convolution, whose indices depend on its layout.
    pub fn of(problem_type: Node<'_>) -> Option<Self> {
        match problem_type.get("OperationType").map_or(Some("GEMM"), Node::as_str)? {
            "GEMM" if problem_type.is_map() => {
                let is_batched = problem_type.get("Batched").is_some_and(Node::is_truthy);
                Some(Self { indices: 3 + usize::from(is_batched), is_gemm: true })
            }
            "TensorContraction" => {
                let indices = problem_type.list("IndexAssignmentsA").chain(problem_type.list("IndexAssignmentsB"));
                let last = u8::try_from(indices.filter_map(Node::as_int).max()?).ok()?;
                Some(Self { indices: usize::from(last) + 1, is_gemm: false })
            }
            _ => None,
        }
    }

    pub fn longest(self) -> usize {
        self.indices + if self.is_gemm { 4 } else { 0 }
    }
}
