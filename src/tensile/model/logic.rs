//! A library-logic file, in list or mapping form.

use std::cell::OnceCell;

use foldhash::{HashMap, HashMapExt};

use super::Solution;
use super::solution::Defaults;
use super::table::SizeRepeat;
use crate::document::{Document, Node};
use crate::tensile::tables::{Table, Tables};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Tensile,
    Tensilelite,
}

pub struct Logic<'a> {
    pub document: &'a Document,
    pub tables: &'a Tables,
    pub dialect: Dialect,
    /// The file's problem type.
    pub header: Node<'a>,
    pub solutions: Vec<Solution<'a>>,
    /// What solutions leave out; only newer files do.
    pub defaults: Option<Defaults<'a>>,
    /// The root's items; none in the mapping form.
    items: Vec<Node<'a>>,
    originals: OnceCell<Vec<usize>>,
    pub(super) size_repeats: OnceCell<Vec<SizeRepeat<'a>>>,
    pub(super) usage: OnceCell<super::table::Usage>,
}

impl<'a> Logic<'a> {
    pub fn of(document: &'a Document, tables: &'a Tables) -> Option<Self> {
        let root = document.root();
        let items: Vec<Node<'a>> = root.items().take(14).collect();
        let header = if root.is_list() {
            items.first()?.get("MinimumRequiredVersion")?;
            items.get(4).copied().filter(|header| header.get("OperationType").is_some())?
        } else {
            root.get("ArchitectureName").and(root.get("Solutions")).and(root.get("ProblemType"))?
        };
        let dialect = if header.get("UseBias").is_some() { Dialect::Tensilelite } else { Dialect::Tensile };
        let mut logic = Self {
            document,
            tables,
            dialect,
            header,
            solutions: Vec::new(),
            defaults: None,
            items,
            originals: OnceCell::new(),
            size_repeats: OnceCell::new(),
            usage: OnceCell::new(),
        };
        let defaults = logic.part(12, "DefaultSolution").filter(|defaults| defaults.is_map());
        logic.defaults = defaults.map(|own| Defaults::new(own, &tables.solution));
        let solutions = logic.part(5, "Solutions").into_iter().flat_map(Node::items).enumerate();
        logic.solutions =
            solutions.map(|(position, node)| Solution::new(position, node, logic.defaults.clone())).collect();
        Some(logic)
    }

    /// The part that the list form has at `item` and the mapping form under `key`, unless it is null.
    pub(super) fn part(&self, item: usize, key: &str) -> Option<Node<'a>> {
        self.items.get(item).copied().or_else(|| self.document.root().get(key)).filter(|part| !part.is_null())
    }

    pub fn version(&self) -> Option<Node<'a>> {
        self.items.first().unwrap_or(&self.document.root()).given("MinimumRequiredVersion")
    }

    pub fn schedule(&self) -> Option<Node<'a>> {
        self.part(1, "ScheduleName")
    }

    /// Such as `gfx942`.
    pub fn architecture(&self) -> Option<Node<'a>> {
        self.part(2, "ArchitectureName").map(|item| item.get("Architecture").unwrap_or(item))
    }

    /// `CUCount` or `IsAPU`, which narrow the architecture.
    pub fn hardware(&self, name: &str) -> Option<Node<'a>> {
        self.part(2, "ArchitectureName").and_then(|item| item.given(name)).or_else(|| self.document.root().given(name))
    }

    pub fn devices(&self) -> Option<Node<'a>> {
        self.part(3, "DeviceNames")
    }

    /// How sizes are matched, and where the file says so if it does.
    pub fn library_type(&self) -> (&'a str, Option<Node<'a>>) {
        let stated = match self.dialect {
            Dialect::Tensilelite => self.part(11, "LibraryType"),
            Dialect::Tensile => self.part(12, "LibraryType"),
        };
        // A mapping may leave the distance to its library.
        let distance = || self.document.root().get("Library")?.get("distance");
        let stated = stated.map(|node| distance().filter(|_| node.as_str() == Some("Matching")).unwrap_or(node));
        (stated.and_then(Node::as_str).unwrap_or("Euclidean"), stated)
    }

    /// Whether a solution must be named by something to be chosen.
    pub fn selects_by_position(&self) -> bool {
        !matches!(self.library_type().0, "FreeSize" | "Prediction")
    }

    pub fn total_indices(&self) -> Option<usize> {
        let stated = self.header.get("TotalIndices").and_then(|count| usize::try_from(count.as_int()?).ok());
        stated.or_else(|| super::Arity::of(self.header).map(|arity| arity.indices))
    }

    pub fn problem_type_defaults(&self) -> &'a Table {
        match self.dialect {
            Dialect::Tensile => &self.tables.tensile_problem_type,
            Dialect::Tensilelite => &self.tables.tensilelite_problem_type,
        }
    }

    /// The default of a solution's parameter.
    pub fn default_of(&self, name: &str) -> Option<Node<'a>> {
        self.defaults.as_ref().map_or_else(|| self.tables.solution.get(name), |defaults| defaults.get(name))
    }

    /// The solutions, if the table of parameters is meant for them. The built-in one is tensilelite's.
    pub fn tabled_solutions(&self) -> &[Solution<'a>] {
        if self.dialect == Dialect::Tensilelite || self.tables.has_custom_solution_table {
            &self.solutions
        } else {
            &[]
        }
    }

    /// The solution at the position that `reference` gives.
    pub fn solution_at(&self, reference: Node<'_>) -> Option<&Solution<'a>> {
        self.solutions.get(usize::try_from(reference.as_int()?).ok()?)
    }

    /// The first solution that is equal to `solution`, if that is an earlier one.
    pub fn original_of(&self, solution: &Solution<'a>) -> Option<&Solution<'a>> {
        let originals = self.originals.get_or_init(|| {
            let mut firsts = HashMap::with_capacity(self.solutions.len());
            let original = |solution: &Solution<'a>| {
                let first = *firsts.entry(solution.digest).or_insert(solution.position);
                let is_copy = first < solution.position && self.solutions[first].is_like(solution);
                if is_copy { first } else { solution.position }
            };
            self.solutions.iter().map(original).collect()
        });
        self.solutions[..solution.position].get(originals[solution.position])
    }
}
