//! The parts of a logic file that name solutions by position.

use foldhash::{HashMap, HashMapExt};

use super::{Logic, Solution};
use crate::document::{Node, flow_text};

/// `[size, [position, speed]]`. A part that is missing is stood in for by what should hold it.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub node: Node<'a>,
    pub size: Node<'a>,
    pub position: Node<'a>,
    pub speed: Option<Node<'a>>,
}

/// A value that should be a solution's position.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub position: Node<'a>,
    kind: &'static str,
    size: Option<Node<'a>>,
}

/// A row whose size an earlier row has.
pub struct SizeRepeat<'a> {
    pub row: Row<'a>,
    /// An earlier row with the size: one with the same position and speed too, as far as there is one.
    pub earlier: Row<'a>,
    pub has_same_position: bool,
    pub has_same_speed: bool,
}

pub(super) struct Usage {
    is_named: Vec<bool>,
    has_stray_reference: bool,
}

impl<'a> Row<'a> {
    #[inline]
    fn of(node: Node<'a>) -> Self {
        let mut parts = node.items();
        let (size, choice) = (parts.next().unwrap_or(node), parts.next());
        let mut parts = choice.unwrap_or(node).items().filter(|_| choice.is_some());
        Self { node, size, position: parts.next().or(choice).unwrap_or(node), speed: parts.next() }
    }

    /// Its size, position and speed.
    pub fn digests(self) -> [u64; 3] {
        [self.size.digest(), self.position.digest(), self.speed.map_or(0, Node::digest)]
    }
}

impl Reference<'_> {
    /// What holds it, by content.
    pub fn subject(self) -> String {
        self.size.map_or_else(|| self.kind.to_owned(), flow_text)
    }

    pub fn title(self) -> String {
        self.size.map_or_else(|| format!("this {}", self.kind), |size| format!("the row for {}", size.describe()))
    }
}

impl<'a> Logic<'a> {
    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> + use<'a> {
        self.part(7, "ExactLogic").into_iter().flat_map(Node::items).map(Row::of)
    }

    pub fn references(&self) -> impl Iterator<Item = Reference<'a>> + use<'a> {
        let of_kind = |kind| move |position| Reference { position, kind, size: None };
        let mut ranges = Vec::new();
        self.part(8, "RangeLogic").into_iter().for_each(|rules| range_positions(rules, &mut ranges));
        let tiles = self.part(9, "TileSelectionIndices").map(|part| part.get("TileSelectionIndices").unwrap_or(part));
        let trees = self.document.root().list("Library").flat_map(|forest| {
            // A forest without a fallback has -1 there.
            let fallback = forest.given("fallback").filter(|position| position.as_int() != Some(-1));
            fallback.into_iter().chain(forest.list("trees").filter_map(|tree| tree.get("solution")))
        });
        self.rows()
            .map(|row| Reference { position: row.position, kind: "row", size: Some(row.size) })
            .chain(ranges.into_iter().map(of_kind("range rule")))
            .chain(tiles.into_iter().flat_map(Node::items).map(of_kind("tile index")))
            .chain(trees.map(of_kind("decision tree")))
    }

    fn usage(&self) -> &Usage {
        self.usage.get_or_init(|| {
            let mut usage = Usage { is_named: vec![false; self.solutions.len()], has_stray_reference: false };
            for reference in self.references() {
                match self.solution_at(reference.position) {
                    Some(solution) => usage.is_named[solution.position] = true,
                    None => usage.has_stray_reference = true,
                }
            }
            usage
        })
    }

    /// Whether something names a position that holds no solution.
    pub fn has_stray_reference(&self) -> bool {
        self.usage().has_stray_reference
    }

    pub fn unused_solutions(&self) -> impl Iterator<Item = &Solution<'a>> {
        let solutions = if self.selects_by_position() { self.solutions.as_slice() } else { &[] };
        solutions.iter().filter(|solution| !self.usage().is_named[solution.position])
    }

    pub fn size_repeats(&self) -> &[SizeRepeat<'a>] {
        self.size_repeats.get_or_init(|| {
            let mut firsts = HashMap::with_capacity(self.part(7, "ExactLogic").map_or(0, Node::len));
            // Only repeated sizes get into these.
            let (mut by_position, mut by_speed) = (HashMap::new(), HashMap::new());
            let repeat = |row: Row<'a>| {
                let first = *firsts.entry(row.size.digest()).or_insert(row.node.number());
                let first = (first != row.node.number()).then(|| Row::of(self.document.node(first)))?;
                let [_, (same_position, same_speed)] = [first, row].map(|row| {
                    let digests @ [size, position, _] = row.digests();
                    (*by_position.entry((size, position)).or_insert(row), *by_speed.entry(digests).or_insert(row))
                });
                let [same_position, same_speed] = [same_position, same_speed]
                    .map(|earlier| Some(earlier).filter(|earlier| earlier.node.number() != row.node.number()));
                first.size.is_like(row.size).then(|| SizeRepeat {
                    row,
                    earlier: same_speed.or(same_position).unwrap_or(first),
                    has_same_position: same_position.is_some(),
                    has_same_speed: same_speed.is_some_and(|earlier| earlier.node.is_like(row.node)),
                })
            };
            self.rows().filter_map(repeat).collect()
        })
    }
}

/// Range logic is a list of `[threshold, position or further range logic]`.
fn range_positions<'a>(rules: Node<'a>, positions: &mut Vec<Node<'a>>) {
    for outcome in rules.items().filter_map(|rule| rule.items().nth(1)) {
        if outcome.is_list() {
            range_positions(outcome, positions);
        } else {
            positions.push(outcome);
        }
    }
}
