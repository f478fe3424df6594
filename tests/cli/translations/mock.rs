//! Small pairs, and the artifacts that a run of them would leave.

use serde_json::{Map, Value, json};

use crate::support::{Repo, Run};

pub const SELECTION: &str = "corpus/demo_semantic_tests.json";
pub const EXPECTATIONS: &str = "corpus/demo_semantic_rewrites.json";
pub const COUNT: &str = "instructions_requiring_rewrite";
pub const COMMAND: &str = "translations --selection corpus/demo_semantic_tests.json \
    --expectations corpus/demo_semantic_rewrites.json --artifact-directory run --expected-runtime-translations 2";
pub const SHARD: &str = "run/semantics/semantics_shard_0/gfx1250";
pub const PINS: [(&str, u64); 2] = [("load_test", 3), ("store_test", 5)];

/// The record of the code object that the runtime loads into every program.
pub fn runtime() -> String {
    record("runtime", 0)
}

pub fn identity(name: &str) -> String {
    format!("fnv1a64:{:016x}", name.bytes().fold(0u64, |sum, byte| sum.wrapping_mul(131).wrapping_add(byte.into())))
}

pub fn record(name: &str, changed: u64) -> String {
    format!(
        "[hsa-hotswap-rj] eager translation source_id={} input_revision=b0 output_revision=a0 outcome=translated \
         changed={changed} input_bytes=64 output_bytes=96 translation_status=0 status=0\n",
        identity(name)
    )
}

pub fn failure() -> String {
    let failed = record("library", 0).replace("=translated", "=translation_failed").replace("status=0", "status=4");
    failed.replace("] eager", "] error: eager")
}

pub fn log(stderr: &str) -> String {
    format!("$ ./program\nreturncode: 0\n\nstdout:\nok\n\nstderr:\n{stderr}")
}

pub fn diff(name: &str, changed: u64) -> String {
    format!(
        "rj_dbt_translate: ok\nsource_code_object_id: {}\n\ninstruction_translations:\n  \
         total=900 changed={changed} shown={changed}\n\ndiagnostics: 0\nidempotence_diagnostics: 0\nerrors: 0\n",
        identity(name)
    )
}

pub fn log_path(name: &str, role: &str) -> String {
    format!("{SHARD}/logs/{name}.{role}.run.log")
}

pub fn diff_path(name: &str) -> String {
    format!("run/translation-diffs/{name}.log")
}

pub fn expectations(pins: &[(&str, u64)]) -> Value {
    let tests: Map<_, _> = pins.iter().map(|(name, count)| ((*name).to_owned(), json!({COUNT: count}))).collect();
    json!({"schema": 1, "tests": tests})
}

pub trait Translations {
    fn select(&self, names: &[&str]) -> &Self;
    fn pin(&self, pins: &[(&str, u64)]) -> &Self;
    fn pair(&self, pins: &[(&str, u64)]) -> &Self;
    /// Writes the logs and the saved diff of a sound run with this count.
    fn ran(&self, name: &str, changed: u64) -> &Self;
    fn logged(&self, name: &str, stderr: &[String]) -> &Self;
    /// The JSON report of `translations` with more flags.
    fn audit(&self, flags: &str) -> Run;
}

impl Translations for Repo {
    fn select(&self, names: &[&str]) -> &Self {
        self.write_json(SELECTION, &json!({"semantics": names}))
    }

    fn pin(&self, pins: &[(&str, u64)]) -> &Self {
        self.write_json(EXPECTATIONS, &expectations(pins))
    }

    fn pair(&self, pins: &[(&str, u64)]) -> &Self {
        self.select(&pins.iter().map(|(name, _)| *name).collect::<Vec<_>>()).pin(pins)
    }

    fn ran(&self, name: &str, changed: u64) -> &Self {
        self.write(&log_path(name, "reference"), log("")).write(&diff_path(name), diff(name, changed));
        self.logged(name, &[runtime(), record(name, changed)])
    }

    fn logged(&self, name: &str, stderr: &[String]) -> &Self {
        self.write(&log_path(name, "comparison"), log(&stderr.concat()))
    }

    fn audit(&self, flags: &str) -> Run {
        self.report(&format!("{COMMAND} {flags}"))
    }
}

/// A pair with a downloaded artifact that agrees with it: logs and diffs, but no programs.
pub fn downloaded(pins: &[(&str, u64)]) -> Repo {
    let repo = Repo::new();
    repo.pair(pins);
    for (name, count) in pins {
        repo.ran(name, *count);
    }
    repo
}

pub fn committed() -> Repo {
    let repo = Repo::new();
    repo.pair(&PINS).commit();
    repo
}
