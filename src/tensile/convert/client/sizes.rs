//! Each size of a config, with its strides and pads.

use super::Lines;
use super::problem_type::ProblemType;
use crate::document::{Member, Node};
use crate::tensile::convert::{Conversion, Stop, needs, refusal};
use crate::tensile::model::{Dimension, integers};
use crate::tensile::rules::{bad_range, size_arity};
use crate::wording::{quote, suggest};

const STRIDES: [&str; 4] = ["stridesA", "stridesB", "stridesC", "stridesD"];
/// For A and B, the keys that fill the last two places of each pad.
const PADS: [[&str; 2]; 2] = [["padStartA", "padEndA"], ["padStartB", "padEndB"]];
/// For A, B, C and D, which of the values after a GEMM's size is its leading dimension.
const LEADING: [usize; 4] = [2, 3, 1, 0];

pub(super) struct Problem {
    /// With the leading dimensions, for a GEMM.
    pub size: Vec<i64>,
    strides: [Vec<i64>; 4],
    zero_pads: [Vec<[i64; 4]>; 2],
}

pub(super) type Problems<'a> = Box<dyn Iterator<Item = Conversion<Problem>> + 'a>;

/// All ranges, then all exact sizes. A range is expanded only as it is read.
pub(super) fn problems<'a>(lists: &[Node<'a>], kind: &'a ProblemType<'a>) -> Conversion<Problems<'a>> {
    let (mut ranges, mut exacts) = (Vec::new(), Vec::new());
    for entry in lists.iter().flat_map(|list| list.items()) {
        if !entry.is_map() {
            return Err(needs("an `Exact` or a `Range`", entry));
        }
        for Member { name, key, value } in entry.members() {
            match name {
                "Range" => {
                    size_arity::in_range(value, kind.arity).map_or(Ok(()), Err)?;
                    let mut range = bad_range::checked(value).map_err(Stop::Refused)?;
                    range.dimensions.resize(range.dimensions.len().max(kind.arity.indices), Dimension::Copy(0));
                    range.dimensions.resize(kind.arity.longest(), Dimension::ZERO);
                    ranges.push(range.sizes().map(move |size| Problem::new(size, value, kind)));
                }
                "Exact" => exacts.push(exact(value, kind)?),
                "MinStride" => {}
                _ => return Err(unknown(key, name, &["Exact", "Range", "MinStride"])),
            }
        }
    }
    Ok(Box::new(ranges.into_iter().flatten().chain(exacts.into_iter().map(Ok))))
}

fn unknown(key: Node<'_>, name: &str, known: &[&str]) -> Stop {
    refusal(key.location(), format!("a size of this problem has no key {}", quote(name)))
        .label("unknown key")
        .help(suggest(name, known))
        .into()
}

fn list_of_integers(node: Node<'_>) -> Conversion<Vec<i64>> {
    integers(node).ok_or_else(|| needs("a list of integers", node))
}

fn exact(node: Node<'_>, kind: &ProblemType<'_>) -> Conversion<Problem> {
    let known = [&["sizes", "count"], &STRIDES[..], PADS.as_flattened()].concat();
    if let Some(member) = node.members().find(|member| !known.contains(&member.name)) {
        return Err(unknown(member.key, member.name, &known));
    }
    size_arity::in_exact(node, kind.arity).map_or(Ok(()), Err)?;
    let mut size = list_of_integers(node.get("sizes").unwrap_or(node))?;
    if node.is_list() && size.len() == kind.arity.indices && size.contains(&-1) {
        return Err(needs("a size without -1", node));
    }
    size.resize(kind.arity.longest(), -1);
    Problem::new(size, node, kind)
}

impl Problem {
    /// `entry` is where the size is written. Only the mapping form of `Exact` has more to say.
    fn new(size: Vec<i64>, entry: Node<'_>, kind: &ProblemType<'_>) -> Conversion<Self> {
        let mut problem = Self { size, strides: Default::default(), zero_pads: Default::default() };
        for tensor in 0..STRIDES.len() {
            problem.strides[tensor] = problem.derive_strides(tensor, entry, kind)?;
        }
        for (tensor, input) in kind.inputs.iter().enumerate() {
            problem.zero_pads[tensor] = zero_pads(input.zero_pads.clone(), PADS[tensor], entry)?;
        }
        Ok(problem)
    }

    fn derive_strides(&mut self, tensor: usize, entry: Node<'_>, kind: &ProblemType<'_>) -> Conversion<Vec<i64>> {
        let input = kind.inputs.get(tensor);
        let given = entry.get(STRIDES[tensor]).filter(|given| given.is_truthy());
        let dimensions = input.map_or(kind.output_indices, |input| input.indices.len());
        let mut strides = given.map_or_else(|| Ok(vec![-1; dimensions]), list_of_integers)?;
        let too_few = || needs(&format!("a list of {dimensions} strides"), given.unwrap_or(entry));
        let stated = strides.get(1).copied().filter(|stride| *stride != -1);
        let constants = input.map_or(&[][..], |input| &input.constant_strides);
        for (place, stride, _) in constants {
            *strides.get_mut(*place).ok_or_else(too_few)? = *stride;
        }
        if !kind.arity.is_gemm {
            return Ok(strides);
        }
        let (place, first_index) = (kind.arity.indices + LEADING[tensor], input.map_or(0, |input| input.indices[0]));
        let leading = stated.unwrap_or(self.size[place].max(self.size[first_index]));
        let second = std::mem::replace(strides.get_mut(1).ok_or_else(too_few)?, leading);
        if let Some((.., constant)) =
            constants.iter().rfind(|(place, ..)| *place == 1 && ![-1, leading].contains(&second))
        {
            let message =
                format!("this size has the leading dimension {leading}, but its problem type fixes that at {second}");
            return Err(refusal(entry.location(), message)
                .label(format!("needs {leading}"))
                .related(constant.location(), format!("fixes it at {second}"))
                .help("change the size, or remove the constant stride")
                .into());
        }
        self.size[place] = leading;
        Ok(strides)
    }

    pub fn write(&self, indices: usize, lines: &mut Lines) {
        lines.add_lists("problem-size", &[&self.size[..indices]]);
        let strides = ["a-strides", "b-strides", "c-strides", "d-strides"].into_iter().zip(&self.strides);
        for (key, strides) in strides.filter(|(_, strides)| !strides.is_empty()) {
            lines.add_lists(key, &[strides]);
        }
        for (key, pads) in
            ["a-zero-pads", "b-zero-pads"].into_iter().zip(&self.zero_pads).filter(|(_, pads)| !pads.is_empty())
        {
            lines.add_lists(key, pads);
        }
    }
}

fn zero_pads(mut pads: Vec<[i64; 4]>, keys: [&str; 2], entry: Node<'_>) -> Conversion<Vec<[i64; 4]>> {
    for (key, place) in keys.into_iter().zip(2..) {
        if let Some(given) = entry.get(key) {
            let values = list_of_integers(given)?;
            let agrees = |(pad, value): (&[i64; 4], &i64)| pad[place] == -1 || pad[place] == *value;
            if values.len() != pads.len() || !pads.iter().zip(&values).all(agrees) {
                let fixed: Vec<i64> = pads.iter().map(|pad| pad[place]).collect();
                let message = format!("`{key}` is {}, but the problem type's pads have `{fixed:?}`", given.describe());
                let help = "give one value for each pad; it may differ only where the problem type has -1";
                return Err(refusal(given.location(), message).label("disagrees").help(help).into());
            }
            pads.iter_mut().zip(values).for_each(|(pad, value)| pad[place] = value);
        }
        if entry.is_map() && pads.iter().any(|pad| pad[place] == -1) {
            let message = format!("neither this size nor its problem type gives `{key}`");
            return Err(refusal(entry.location(), message)
                .help(format!("add `{key}`, with one value for each pad"))
                .into());
        }
    }
    Ok(pads)
}
