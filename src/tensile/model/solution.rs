//! One kernel of a logic file.

use std::rc::Rc;

use foldhash::HashMap;
use sha2::{Digest, Sha256};

use crate::document::{Location, Member, Node, flow_text};
use crate::tensile::tables::Table;
use crate::wording::hex;

/// The keys that rules read in every solution, found in one pass. The first few only label it.
const FIELDS: [&str; 30] = [
    "SolutionIndex",
    "SolutionNameMin",
    "KernelNameMin",
    "BaseName",
    "SolutionUID",
    "CustomKernel",
    "CustomKernelName",
    "DepthU",
    "EnableMatrixInstruction",
    "ISA",
    "KernelLanguage",
    "MIBlock",
    "MIWaveGroup",
    "MIWaveTile",
    "MIWaveTileA",
    "MIWaveTileB",
    "MacroTile0",
    "MacroTile1",
    "MatrixInstB",
    "MatrixInstBM",
    "MatrixInstBN",
    "MatrixInstK",
    "MatrixInstM",
    "MatrixInstN",
    "MatrixInstruction",
    "ProblemType",
    "ThreadTile",
    "WavefrontSize",
    "WorkGroup",
    "WorkGroupMappingXCC",
];
const LABELS: usize = 5;

pub struct Solution<'a> {
    pub position: usize,
    pub node: Node<'a>,
    /// Equal for solutions that differ only in their labels.
    pub digest: u64,
    /// The number of each field's value, or 0.
    fields: [u32; FIELDS.len()],
    defaults: Option<Defaults<'a>>,
}

/// A file's `DefaultSolution`, and behind it the table.
#[derive(Clone)]
pub struct Defaults<'a> {
    pub node: Node<'a>,
    own: Rc<HashMap<&'a str, Node<'a>>>,
    table: &'a Table,
}

impl<'a> Defaults<'a> {
    pub(super) fn new(node: Node<'a>, table: &'a Table) -> Self {
        Self { node, own: Rc::new(node.members().map(|member| (member.name, member.value)).collect()), table }
    }

    pub fn get(&self, name: &str) -> Option<Node<'a>> {
        self.own.get(name).copied().or_else(|| self.table.get(name))
    }
}

/// One more than the number of the field in each place, so that a look-up compares one name at most.
static FIELD_AT: [usize; 512] = {
    let (mut table, mut field) = ([0; 512], 0);
    while field < FIELDS.len() {
        assert!(table[place(FIELDS[field])] == 0, "two fields have one place; change the factors of `place`");
        table[place(FIELDS[field])] = field + 1;
        field += 1;
    }
    table
};

const fn place(name: &str) -> usize {
    match name.as_bytes() {
        [_, second, .., last] => (name.len() * 17 + *second as usize * 5 + *last as usize) % 512,
        _ => 0,
    }
}

#[inline]
fn field(name: &str) -> Option<usize> {
    FIELD_AT[place(name)].checked_sub(1).filter(|field| FIELDS[*field] == name)
}

impl<'a> Solution<'a> {
    pub(super) fn new(position: usize, node: Node<'a>, defaults: Option<Defaults<'a>>) -> Self {
        let mut solution = Self { position, node, digest: 0, fields: [0; FIELDS.len()], defaults };
        for member in node.members() {
            let field = field(member.name);
            if let Some(field) = field {
                solution.fields[field] = member.value.number();
            }
            if field.is_none_or(|field| field >= LABELS) && !solution.is_default(member) {
                solution.digest = solution.digest.wrapping_add(member.digest());
            }
        }
        solution
    }

    pub fn is_label(name: &str) -> bool {
        FIELDS[..LABELS].contains(&name)
    }

    #[inline]
    fn is_default(&self, member: Member<'_>) -> bool {
        let default = self.defaults.as_ref().and_then(|defaults| defaults.get(member.name));
        default.is_some_and(|default| default.is_like(member.value))
    }

    /// The value that the solution itself gives.
    pub fn stated(&self, name: &str) -> Option<Node<'a>> {
        match field(name).map(|field| self.fields[field]) {
            Some(0) => None,
            Some(number) => Some(self.node.document().node(number)),
            None => self.node.get(name),
        }
    }

    /// The value that the loader gives it.
    pub fn get(&self, name: &str) -> Option<Node<'a>> {
        self.stated(name).or_else(|| self.defaults.as_ref()?.get(name))
    }

    pub fn whole(&self, name: &str) -> Option<i64> {
        self.get(name)?.as_whole()
    }

    /// The first `N` values of a list of integers.
    pub fn wholes<const N: usize>(&self, name: &str) -> Option<[i64; N]> {
        let (mut items, mut values) = (self.get(name)?.items(), [0; N]);
        for value in &mut values {
            *value = items.next()?.as_whole()?;
        }
        Some(values)
    }

    /// Where `name` is set, or else the solution's start.
    pub fn place_of(&self, name: &str) -> Location {
        self.stated(name).unwrap_or(self.node).location()
    }

    pub fn name(&self) -> Option<&'a str> {
        self.stated("SolutionNameMin")?.as_str().filter(|name| !name.is_empty())
    }

    /// Its name, which survives a new parameter in every solution; without one, a hash of its content.
    pub fn subject(&self) -> String {
        self.name().map_or_else(
            || {
                let line = |member: &Member<'_>| format!("{}: {}\n", member.name, flow_text(member.value));
                let mut lines: Vec<String> = self.content().iter().map(line).collect();
                lines.sort_unstable();
                hex(&Sha256::digest(lines.concat())[..6])
            },
            str::to_owned,
        )
    }

    /// Whether it is written by hand, not generated from its parameters.
    pub fn is_custom(&self) -> bool {
        let is_by_hand = |kernel: Node<'_>| kernel.len() > 0 && !kernel.get("generated").is_some_and(Node::is_truthy);
        self.get("CustomKernelName").is_some_and(Node::is_truthy) || self.get("CustomKernel").is_some_and(is_by_hand)
    }

    fn content(&self) -> Vec<Member<'a>> {
        self.node.members().filter(|member| !Self::is_label(member.name) && !self.is_default(*member)).collect()
    }

    pub fn is_like(&self, other: &Solution<'_>) -> bool {
        self.digest == other.digest && Member::are_alike(self.content(), other.content())
    }
}
