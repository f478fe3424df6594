//! Writes the config that would tune one solution of a logic file again.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::output::Draft;
use super::{Conversion, read, refusal};
use crate::document::{Document, Location, Member, Node, flow_text, yaml_text};
use crate::tensile::Tables;
use crate::tensile::model::{Config, Dialect, Instruction, Logic, Solution, integers};
use crate::tensile::rules::mi_round_trip;
use crate::wording::count;

const ALWAYS_COPIED: [&str; 6] =
    ["DataType", "DestDataType", "ComputeDataType", "HighPrecisionAccumulate", "TransposeA", "TransposeB"];

pub struct Request<'a> {
    pub input: &'a Path,
    pub positions: &'a [i64],
    pub output: &'a Path,
    pub skips_instruction: bool,
}

/// Returns the files that it has written.
pub fn run(request: &Request<'_>, tables: &Tables, warnings: &mut Vec<String>) -> Conversion<Vec<PathBuf>> {
    let document = read(request.input, warnings)?;
    let whole_file = Location::of_file(document.file());
    let logic = Logic::of(&document, tables).ok_or_else(|| {
        refusal(whole_file.clone(), "this is not a library-logic file, so it has no solutions")
            .help("name a file that Tensile's tuning has written, such as one under `3_LibraryLogic`")
    })?;
    super::client::refuse_convolution(logic.header)?;
    if logic.dialect == Dialect::Tensile && !tables.has_custom_solution_table {
        warnings.push(
            "this file is Tensile's, but the tables are tensilelite's, so parameters that only Tensile has are left out"
                .to_owned(),
        );
    }
    if let Some(units) = logic.hardware("CUCount") {
        warnings.push(format!("the file is for {} CUs, but a config has no place for `CUCount`", flow_text(units)));
    }
    let mut configs = Vec::new();
    for position in request.positions.iter().collect::<indexmap::IndexSet<_>>() {
        let solution =
            usize::try_from(*position).ok().and_then(|position| logic.solutions.get(position)).ok_or_else(|| {
                let total = count(logic.solutions.len(), "solution");
                let help = logic
                    .solutions
                    .last()
                    .map_or("name another file".to_owned(), |last| format!("use an index from 0 to {}", last.position));
                refusal(whole_file.clone(), format!("the index {position} is out of range: this file has {total}"))
                    .help(help)
            })?;
        let path = if request.positions.len() == 1 {
            request.output.to_owned()
        } else {
            numbered(request.output, solution.position)
        };
        configs.push((path, config(&logic, solution, request.skips_instruction, warnings)?));
    }
    let mut drafts = Vec::new();
    for (path, text) in &configs {
        let mut draft = Draft::new(path, &[request.input.to_owned()])?;
        draft.write(text)?;
        drafts.push(draft);
    }
    Draft::publish(drafts)?;
    Ok(configs.into_iter().map(|(path, _)| path).collect())
}

fn numbered(path: &Path, position: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{position}"));
    if let Some(extension) = path.extension() {
        name.extend([".".as_ref(), extension]);
    }
    path.with_file_name(name)
}

fn config(
    logic: &Logic<'_>,
    solution: &Solution<'_>,
    skips_instruction: bool,
    warnings: &mut Vec<String>,
) -> Conversion<String> {
    if !solution.node.is_map() {
        return Err(super::needs("a solution", solution.node));
    }
    if let Some(fault) = mi_round_trip::in_solution(solution).filter(|_| !skips_instruction) {
        return Err(fault.into());
    }
    let instruction =
        Instruction::of(solution).ok().filter(|_| Instruction::is_enabled(solution) && !skips_instruction);
    let mut lines = vec!["GlobalParameters:".to_owned()];
    lines.extend(indented("  ", "  ", globals(logic)));
    lines.push("BenchmarkProblems:".to_owned());
    lines.extend(indented("- - ", "    ", problem_type(logic)));
    let group =
        ["InitialSolutionParameters:", "BenchmarkCommonParameters:", "- KernelLanguage: [Assembly]", "ForkParameters:"];
    let mut group = group.map(str::to_owned).to_vec();
    group.extend(forks(logic, solution, instruction));
    group.extend(["BenchmarkJoinParameters:", "BenchmarkFinalParameters:", "- ProblemSizes:"].map(str::to_owned));
    group.extend(sizes(logic, solution, warnings).iter().map(|size| format!("  - Exact: {size}")));
    group.extend(indented("- ", "  ", final_arguments(logic)));
    lines.extend(indented("  - ", "    ", group));
    lines.push("LibraryLogic:".to_owned());
    lines.extend(indented("  ", "  ", library(logic)));
    let text = lines.join("\n") + "\n";
    check_round_trip(&text, solution, instruction.is_some())?;
    Ok(text)
}

/// Reads the config back, and expands its instruction as Tensile would.
fn check_round_trip(text: &str, solution: &Solution<'_>, has_instruction: bool) -> Conversion<()> {
    let unreadable =
        || refusal(solution.node.location(), "the config for this solution would not read back as it was written");
    let document = Document::of_yaml(text).ok_or_else(unreadable)?;
    if !has_instruction {
        return Ok(());
    }
    let written = Config::of(&document).and_then(|config| integers(config.instructions().pop()?.0)?.try_into().ok());
    let fault = mi_round_trip::against(solution, Instruction(written.ok_or_else(unreadable)?));
    fault.map_or(Ok(()), |fault| Err(fault.into()))
}

fn indented(first: &'static str, others: &'static str, lines: Vec<String>) -> impl Iterator<Item = String> {
    lines
        .into_iter()
        .enumerate()
        .map(move |(number, line)| format!("{}{line}", if number == 0 { first } else { others }))
}

fn entry(name: &str, value: Node<'_>) -> String {
    let name = yaml_text(name);
    if value.is_null() { format!("{name}:") } else { format!("{name}: {}", flow_text(value)) }
}

fn globals(logic: &Logic<'_>) -> Vec<String> {
    let is_int8 =
        logic.header.get("DataType").is_some_and(|kind| kind.as_int() == Some(8) || kind.as_str() == Some("I8"));
    // Sines and cosines would all be rounded to zero as integers, so those get random values.
    let (sine, cosine) = if is_int8 { (3, 3) } else { (12, 13) };
    let mut lines = Vec::from_iter(logic.version().map(|version| entry("MinimumRequiredVersion", version)));
    let before = [
        "SleepPercent: 0",
        "KernelTime: true",
        "NumElementsToValidate: 0",
        "DataInitTypeBeta: 1",
        "DataInitTypeAlpha: 1",
    ];
    lines.extend(before.map(str::to_owned));
    lines.extend(
        [('A', sine), ('B', cosine), ('C', sine), ('D', sine)]
            .map(|(tensor, mode)| format!("DataInitType{tensor}: {mode}")),
    );
    lines.extend(
        ["PreciseKernelTime: false", "Device: 0", "SkipSlowSolutionRatio: 0.0", "KeepBuildTmp: false"]
            .map(str::to_owned),
    );
    lines
}

fn problem_type(logic: &Logic<'_>) -> Vec<String> {
    let line = |Member { name, value, .. }: Member<'_>| {
        if ALWAYS_COPIED.contains(&name) || name == "ActivationType" && value.as_str() != Some("none") {
            return Some(entry(name, value));
        }
        let default = logic.tables.tensilelite_problem_type.get(name);
        let default = default.filter(|default| !default.is_like(value) && name != "OperationType")?;
        Some(if default.as_bool().is_some() { format!("{name}: {}", value.is_truthy()) } else { entry(name, value) })
    };
    let operation =
        logic.header.get("OperationType").map_or("OperationType: GEMM".to_owned(), |kind| entry("OperationType", kind));
    std::iter::once(operation).chain(logic.header.members_as_loaded().into_iter().filter_map(line)).collect()
}

fn forks(logic: &Logic<'_>, solution: &Solution<'_>, instruction: Option<Instruction>) -> Vec<String> {
    let mut members = solution.node.members_as_loaded();
    let filled = logic.defaults.iter().flat_map(|defaults| defaults.node.members_as_loaded());
    members.extend(filled.filter(|member| solution.stated(member.name).is_none()));
    let is_forked = |member: &Member<'_>| match member.name {
        "MatrixInstruction" => false,
        "WorkGroup" => instruction.is_none(),
        name if Solution::is_label(name) || name == "ProblemType" => false,
        name => {
            // In a table, null marks a key that is derived.
            let default = logic
                .tables
                .solution
                .get(name)
                .map_or_else(|| logic.default_of(name), |default| Some(default).filter(|default| !default.is_null()));
            default.is_some_and(|default| !default.is_like(member.value))
        }
    };
    let fork = |member: Member<'_>| format!("- {}: [{}]", yaml_text(member.name), flow_text(member.value));
    let mut lines: Vec<String> = members.into_iter().filter(is_forked).map(fork).collect();
    if let Some(instruction) = instruction {
        let mut choice = vec![format!("MatrixInstruction: {instruction}")];
        choice.extend(["WorkGroup", "MIArchVgpr"].iter().filter_map(|name| Some(entry(name, solution.get(name)?))));
        lines.push("- Groups:".to_owned());
        lines.extend(indented("  - - ", "      ", choice));
    }
    lines
}

fn sizes(logic: &Logic<'_>, solution: &Solution<'_>, warnings: &mut Vec<String>) -> Vec<String> {
    // The rows of a `Range` library hold bounds, not sizes.
    let is_range = logic.library_type().0 == "Range";
    let rows = logic.rows().filter(|row| !is_range && row.position.as_int() == i64::try_from(solution.position).ok());
    let mut seen = HashSet::default();
    let sizes: Vec<String> = rows.filter(|row| seen.insert(row.size.digest())).map(|row| flow_text(row.size)).collect();
    if !sizes.is_empty() {
        return sizes;
    }
    let placeholder = format!("{:?}", vec![1; logic.total_indices().filter(|count| *count < 64).unwrap_or(4)]);
    warnings.push(format!(
        "no exact size selects solution {}; replace the placeholder size {placeholder}",
        solution.position
    ));
    vec![placeholder]
}

fn final_arguments(logic: &Logic<'_>) -> Vec<String> {
    let bias = logic.header.given("BiasDataTypeList").map(|types| entry("BiasTypeArgs", types));
    let gate = logic.header.get("GateResidualDataTypeList").filter(|types| types.is_truthy());
    bias.into_iter().chain(gate.map(|types| entry("GateTypeArgs", types))).collect()
}

fn library(logic: &Logic<'_>) -> Vec<String> {
    let quoted = |node: Node<'_>| serde_json::Value::from(node.as_str().unwrap_or(node.spelling())).to_string();
    let devices = logic.devices().map(|list| {
        let names: Vec<String> = if list.is_list() { list.items().map(quoted).collect() } else { vec![quoted(list)] };
        format!("[{}]", names.join(", "))
    });
    let parts = [
        ("ScheduleName", logic.schedule().map(quoted)),
        ("DeviceNames", devices),
        ("ArchitectureName", logic.architecture().map(quoted)),
    ];
    parts.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}", value?))).collect()
}
