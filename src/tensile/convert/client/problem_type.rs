//! A problem type, with what Tensile derives from it.

use super::Lines;
use crate::document::Node;
use crate::tensile::Tables;
use crate::tensile::convert::{Conversion, needs, refusal};
use crate::tensile::model::{Arity, integers};
use crate::tensile::tables::DataType;
use crate::wording::{series, suggest};

const INDEX_NAMES: &[u8] = b"ijklmnopqrstuvwxyz";

pub(super) struct ProblemType<'a> {
    node: Node<'a>,
    tables: &'a Tables,
    pub arity: Arity,
    /// How many indices the output has. The rest are summed over.
    pub output_indices: usize,
    /// A and B.
    pub inputs: [Tensor<'a>; 2],
    /// Input, destination, compute, and the one for `F32XdlMathOp`.
    types: [&'a DataType; 4],
}

#[derive(Default)]
pub(super) struct Tensor<'a> {
    pub indices: Vec<usize>,
    /// Each with its place among the tensor's strides, and where it is written.
    pub constant_strides: Vec<(usize, i64, Node<'a>)>,
    /// `[free index, summation index, start, end]`.
    pub zero_pads: Vec<[i64; 4]>,
}

pub fn refuse_convolution(problem_type: Node<'_>) -> Conversion<()> {
    match problem_type.get("OperationType") {
        Some(kind) if kind.as_str().is_some_and(|name| name.starts_with("Convolution")) => {
            let message = format!("{} is a convolution, and convolutions are not supported", kind.describe());
            Err(refusal(kind.location(), message)
                .label("not a GEMM or a tensor contraction")
                .help("write the problem as a `TensorContraction`, or use Tensile's own script")
                .into())
        }
        _ => Ok(()),
    }
}

impl<'a> ProblemType<'a> {
    pub fn of(node: Node<'a>, tables: &'a Tables, warnings: &mut Vec<String>) -> Conversion<Self> {
        refuse_convolution(node)?;
        let (arity, inputs) = (Arity { indices: 0, is_gemm: true }, Default::default());
        let mut this = Self { node, tables, arity, output_indices: 0, inputs, types: data_types(node, tables)? };
        let [input, _, compute, _] = this.types;
        if this.is_set("HighPrecisionAccumulate")
            && input.number == compute.number
            && matches!(input.letter.as_str(), "H" | "B")
            && let Some(single) = tables.data_types.iter().find(|kind| kind.letter == "S")
        {
            warnings.push(format!(
                "`HighPrecisionAccumulate` makes the compute type {}, not {}",
                single.name, compute.name
            ));
            this.types[2] = single;
        }
        match this.get("OperationType").filter(|kind| kind.as_str() != Some("GEMM")) {
            None => this.derive_gemm()?,
            Some(kind) if kind.as_str() == Some("TensorContraction") => this.derive_contraction()?,
            Some(kind) => return Err(needs("`GEMM` or `TensorContraction`", kind)),
        }
        for (tensor, letter) in ['A', 'B'].into_iter().enumerate() {
            this.read_strides_and_pads(tensor, letter)?;
        }
        Ok(this)
    }

    fn get(&self, name: &str) -> Option<Node<'a>> {
        self.node.get(name).or_else(|| self.tables.tensile_problem_type.get(name))
    }

    fn is_set(&self, name: &str) -> bool {
        self.get(name).is_some_and(Node::is_truthy)
    }

    fn place_of(&self, name: &str) -> Node<'a> {
        self.node.get(name).unwrap_or(self.node)
    }

    pub fn uses_beta(&self) -> bool {
        self.is_set("UseBeta")
    }

    fn derive_gemm(&mut self) -> Conversion<()> {
        let letters: Vec<&str> = self.types[..3].iter().map(|kind| kind.letter.as_str()).collect();
        if !self.tables.gemm_types.iter().any(|valid| *valid == letters) {
            let valid =
                self.tables.gemm_types.iter().filter(|valid| valid.first().is_some_and(|input| input == letters[0]));
            let valid = series(valid.map(|valid| format!("({})", valid.join(", "))), "or");
            let message =
                format!("Tensile has no GEMM with the input, destination and compute types ({})", letters.join(", "));
            let help = if valid.is_empty() { "use another `DataType`".to_owned() } else { format!("use {valid}") };
            return Err(refusal(self.place_of("DataType").location(), message)
                .label("the input type")
                .help(help)
                .into());
        }
        let is_batched = self.is_set("Batched");
        let sum = 2 + usize::from(is_batched);
        for (tensor, (mut indices, transpose)) in
            [(vec![0, sum], "TransposeA"), (vec![sum, 1], "TransposeB")].into_iter().enumerate()
        {
            if self.is_set(transpose) {
                indices.reverse();
            }
            indices.extend(is_batched.then_some(2));
            self.inputs[tensor].indices = indices;
        }
        (self.output_indices, self.arity) = (sum, Arity { indices: sum + 1, is_gemm: true });
        Ok(())
    }

    fn derive_contraction(&mut self) -> Conversion<()> {
        let index = |node: Node<'_>| {
            let index = node.as_int().and_then(|index| usize::try_from(index).ok());
            index.filter(|index| *index < INDEX_NAMES.len()).ok_or_else(|| needs("an index from 0 to 17", node))
        };
        for (tensor, name) in ["IndexAssignmentsA", "IndexAssignmentsB"].into_iter().enumerate() {
            let list = self.get(name).unwrap_or(self.node);
            let indices: Vec<usize> = list.items().map(index).collect::<Conversion<_>>()?;
            if indices.is_empty() || (1..indices.len()).any(|later| indices[..later].contains(&indices[later])) {
                return Err(needs("a list of distinct indices", list));
            }
            self.inputs[tensor].indices = indices;
        }
        self.output_indices = index(self.get("NumIndicesC").unwrap_or(self.node))?;
        let last = self.inputs.iter().flat_map(|tensor| &tensor.indices).max().copied().unwrap_or_default();
        self.arity = Arity { indices: last + 1, is_gemm: false };
        let free = (0..self.output_indices).filter(|index| self.holders(*index) == 1).count();
        let fault = if let Some(index) = (0..self.output_indices).find(|index| self.holders(*index) == 0) {
            format!("the output's index {index} is in neither A nor B")
        } else if let Some(index) = (self.output_indices..=last).find(|index| self.holders(*index) < 2) {
            format!("the summation index {index} is not in both A and B")
        } else if self.output_indices > last {
            "no index is left to sum over".to_owned()
        } else if free < 2 && !self.is_set("AllowNoFreeDims") {
            "there are fewer than two free indices, and `AllowNoFreeDims` is not set".to_owned()
        } else {
            return Ok(());
        };
        Err(refusal(self.place_of("NumIndicesC").location(), format!("this is not a contraction: {fault}"))
            .label("indices below this belong to the output")
            .help("correct `NumIndicesC`, `IndexAssignmentsA` or `IndexAssignmentsB`")
            .into())
    }

    /// In how many of A and B an index is.
    fn holders(&self, index: usize) -> usize {
        self.inputs.iter().filter(|tensor| tensor.indices.contains(&index)).count()
    }

    fn read_strides_and_pads(&mut self, tensor: usize, letter: char) -> Conversion<()> {
        let indices = self.inputs[tensor].indices.clone();
        let place = |index: i64| indices.iter().position(|held| usize::try_from(index) == Ok(*held));
        for pair in self.get(&format!("SetConstStride{letter}")).into_iter().flat_map(Node::items) {
            let stride = match integers(pair).as_deref() {
                Some(&[index, stride, ..]) => place(index).map(|place| (place, stride, pair)),
                _ => None,
            };
            let stride = stride.ok_or_else(|| needs(&format!("an index of {letter} with a stride"), pair))?;
            self.inputs[tensor].constant_strides.push(stride);
        }
        for node in self.get(&format!("ZeroPad{letter}")).into_iter().flat_map(Node::items) {
            let is_sound = |pad: &[i64; 4]| {
                let is_free = |place: usize| indices[place] < self.output_indices && self.holders(indices[place]) == 1;
                place(pad[0]).is_some_and(is_free)
                    && place(pad[1]).is_some_and(|place| indices[place] >= self.output_indices)
                    && !self.inputs[tensor].zero_pads.iter().any(|other| other[0] == pad[0] || other[1] == pad[1])
            };
            let pad = integers(node).and_then(|values| values.try_into().ok()).filter(is_sound);
            let what = format!("a free and a summation index of {letter}, each padded once, with a start and an end");
            self.inputs[tensor].zero_pads.push(pad.ok_or_else(|| needs(&what, node))?);
        }
        Ok(())
    }

    fn identifier(&self) -> String {
        let name = |index: usize| char::from(INDEX_NAMES[index]);
        let [a, b] = [(0, 'A'), (1, 'B')].map(|(tensor, letter)| {
            let mirrored = self.get(&format!("MirrorDims{letter}")).and_then(integers).unwrap_or_default();
            let spell = |&index: &usize| {
                let is_mirrored =
                    index >= self.output_indices && i64::try_from(index).is_ok_and(|index| mirrored.contains(&index));
                if is_mirrored { name(index).to_ascii_uppercase() } else { name(index) }
            };
            let conjugate = self.is_set(&format!("ComplexConjugate{letter}")).then_some('C');
            self.inputs[tensor].indices.iter().map(spell).chain(conjugate).collect::<String>()
        });
        let [output, sum] = [0..self.output_indices, self.output_indices..self.arity.indices]
            .map(|indices| indices.map(name).collect::<String>());
        format!("Contraction_{sum}_A{a}_B{b}_C{output}_D{output}")
    }

    pub fn write(&self, lines: &mut Lines) -> Conversion<()> {
        lines.add("problem-identifier", self.identifier());
        let [input, destination, compute, math] = self.types.map(|kind| kind.name.as_str());
        let (a, b) = match self.types[0].letter.as_str() {
            "F8B8" => ("Float8", "BFloat8"),
            "B8F8" => ("BFloat8", "Float8"),
            _ => (input, input),
        };
        for (key, name) in
            [("a", a), ("b", b), ("c", destination), ("d", destination), ("alpha", compute), ("beta", compute)]
        {
            lines.add(&format!("{key}-type"), name);
        }
        lines.add("f32-xdl-math-op", math);
        for (key, name) in [
            ("stochastic-rounding", "StochasticRounding"),
            ("high-precision-accumulate", "HighPrecisionAccumulate"),
            ("strided-batched", "StridedBatched"),
        ] {
            match self.get(name) {
                Some(value) => lines.add_value(key, value)?,
                None => lines.add(key, if name == "StridedBatched" { "True" } else { "False" }),
            }
        }
        Ok(())
    }
}

fn data_types<'a>(node: Node<'_>, tables: &'a Tables) -> Conversion<[&'a DataType; 4]> {
    let named = |value: Node<'_>| {
        let word = value.as_str().unwrap_or_default();
        let is_meant = |kind: &&DataType| {
            value.as_int() == Some(kind.number)
                || kind.spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(word))
        };
        tables.data_types.iter().find(is_meant).ok_or_else(|| {
            let names: Vec<&str> = tables.data_types.iter().map(|kind| kind.name.as_str()).collect();
            refusal(value.location(), format!("{} is not a data type of Tensile", value.describe()))
                .label("unknown type")
                .help(suggest(word, &names))
                .into()
        })
    };
    let or_else = |key, default: &'a DataType| -> Conversion<_> { node.get(key).map_or(Ok(default), named) };
    let missing =
        || refusal(node.location(), "this problem type has no `DataType`").help("add one, such as `DataType: s`");
    let input = named(node.get("DataType").ok_or_else(missing)?)?;
    let destination = or_else("DestDataType", input)?;
    let single = tables.data_types.iter().find(|kind| kind.number == 0).unwrap_or(input);
    Ok([input, destination, or_else("ComputeDataType", destination)?, or_else("F32XdlMathOp", single)?])
}
