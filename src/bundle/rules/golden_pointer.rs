use foldhash::HashSet;

use super::Check;
use crate::bundle::layout::POINTER_FILE;
use crate::bundle::model::{Cost, Golden, Graph, Pointer, Test};
use crate::document::Document;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::wording::{quote, series};

static RULE: Rule = Rule {
    name: "golden-pointer",
    level: Level::Error,
    summary: "A test's golden data cannot be found or used",
    finds: "A `golden` without a `path`, a path that leaves the sweep's folder or does not end in \
            `tensors.dvc`, a pointer that is missing, and a pointer whose `outs` are not one blob for \
            each tensor, virtual or not. Also golden data on an `expected_rejection` test, and none on a \
            test that turns off both references.",
    cost: "If a blob is missing, the harness silently generates inputs and never looks at the golden \
           data. Conflicting flags fail the test.",
    remedy: "Correct the path, and commit the pointer that `dvc add` writes for all of the test's blobs.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { test, ..Check::of(&RULE) };

const UNUSED: Cost<'static> = Cost::Other("the test silently runs without its golden data");

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    if let Some(conflict) = flag_conflict(test) {
        return findings.push(conflict);
    }
    let Some(golden) = &test.golden else { return };
    let path = quote(golden.path);
    let (problem, cost) = match (golden.pointer, &test.graph) {
        (Pointer::NoPath, _) => ("`golden` has no string `path`".to_owned(), Cost::Dropped),
        (Pointer::Outside, _) => {
            (format!("{path} leaves the sweep's folder"), Cost::Other("the data does not travel with the sweep"))
        }
        (Pointer::Misnamed, _) => {
            (format!("{path} does not end in `{POINTER_FILE}`"), Cost::Other("upstream's verifier refuses it"))
        }
        (Pointer::Missing, _) => (format!("the pointer {path} does not exist"), UNUSED),
        (Pointer::Loaded(pointer), Some(graph)) if graph.has_sound_uids() => {
            return findings.extend(disagreements(test, golden, pointer, graph));
        }
        (Pointer::Loaded(_) | Pointer::Unreadable(_), _) => return,
    };
    let help = format!(
        "commit the pointer as {} and name that as `golden.path`",
        quote(&format!("golden/{}/{POINTER_FILE}", test.id))
    );
    findings.push(
        test.fault_at(&RULE, golden.at.clone(), "golden path", &problem, cost)
            .label("leads to no usable pointer")
            .help(help),
    );
}

fn flag_conflict(test: &Test<'_>) -> Option<Finding> {
    if let Some(flag) = test.flag("expected_rejection") {
        let golden = test.golden.as_ref()?;
        let finding =
            test.fault(&RULE, flag, "expected_rejection", "a graph that must be rejected has golden data", Cost::Fails);
        return Some(
            finding
                .label("never runs")
                .related(golden.at.clone(), "golden data")
                .help("remove the golden data, or the flag"),
        );
    }
    let (cpu, gpu) = (test.flag("no_cpu_reference")?, test.flag("no_gpu_reference").filter(|_| test.golden.is_none())?);
    let finding =
        test.fault(&RULE, gpu, "no reference", "both references are off and there is no golden data", Cost::Fails);
    Some(
        finding
            .label("no GPU reference")
            .related(cpu.location(), "no CPU reference")
            .help("add golden data, or turn one reference on"),
    )
}

fn disagreements(test: &Test<'_>, golden: &Golden<'_>, pointer: &Document, graph: &Graph<'_>) -> Vec<Finding> {
    let blobs = golden.blobs();
    let strangers = blobs.iter().filter(|blob| blob.uid.and_then(|uid| graph.position(uid)).is_none());
    let mut findings: Vec<Finding> = strangers
        .map(|blob| {
            let name = blob.path.as_str().unwrap_or_default();
            let problem = format!("{} belongs to no tensor of the graph", quote(name));
            let finding =
                test.fault(&RULE, blob.path, "unknown blob", &problem, Cost::Other("the harness never reads it"));
            let pattern = quote(&format!("{}tensor<uid>.bin", golden.blob_prefix));
            finding.label("no such tensor").help(format!("name each blob {pattern} after a UID of the graph"))
        })
        .collect();
    let listed: HashSet<i64> = blobs.iter().filter_map(|blob| blob.uid).collect();
    // The loader takes a virtual tensor for an input, and wants its blob too.
    let needed = graph.tensors.iter();
    let lacking: Vec<_> =
        needed.filter_map(|tensor| Some((tensor, tensor.uid.filter(|uid| !listed.contains(uid))?))).collect();
    // A misnamed blob is likely the one that is lacking.
    if findings.is_empty() && !lacking.is_empty() {
        let at = pointer.root().member("outs").map_or(pointer.root(), |outs| outs.key);
        let problem = format!(
            "the pointer lists no blob for {}",
            series(lacking.iter().map(|(tensor, _)| tensor.title()), "and")
        );
        let names = series(lacking.iter().map(|(_, uid)| quote(&golden.blob_name(*uid))), "and");
        findings.push(
            test.fault(&RULE, at, "missing blobs", &problem, UNUSED)
                .label("incomplete")
                .help(format!("add {names} to the pointer")),
        );
    }
    findings
}
