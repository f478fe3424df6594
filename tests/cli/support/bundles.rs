//! A small matrix product, as a template, as cases and as a single graph.

use serde_json::{Value, json};

use super::Repo;

pub const ROOT: &str = "integration-test-bundles";
pub const FOLDER: &str = "integration-test-bundles/quick/Matmul/Default";
pub const SWEEP: &str = "integration-test-bundles/quick/Matmul/Default/sweep.json";
pub const TEMPLATE: &str = "integration-test-bundles/quick/Matmul/Default/graph.template.json";
pub const SUPPORT: &str = "integration-test-bundles/quick/Matmul/Default/support.json";
pub const SINGLE: &str = "integration-test-bundles/quick/Matmul/nc/One/One.json";
pub const SINGLE_META: &str = "integration-test-bundles/quick/Matmul/nc/One/One.meta.json";

fn shapes(rows: i64) -> [[Value; 2]; 3] {
    [[json!([rows, 8]), json!([8, 1])], [json!([8, 2]), json!([2, 1])], [json!([rows, 2]), json!([2, 1])]]
}

pub fn template() -> Value {
    let tensor = |uid: i64, name: &str| {
        json!({"uid": uid, "name": name, "dims": "${case.dims}", "strides": "${case.strides}",
               "data_type": "${case.data_type}", "virtual": false})
    };
    json!({
        "name": "Product", "io_data_type": "${case.io_data_type}",
        "compute_data_type": "float", "intermediate_data_type": "float",
        "nodes": [{"type": "MatmulAttributes", "name": "product", "compute_data_type": "float",
                   "inputs": {"a_tensor_uid": 0, "b_tensor_uid": 1}, "outputs": {"c_tensor_uid": 2}}],
        "tensors": [tensor(0, "a"), tensor(1, "b"), tensor(2, "c")],
    })
}

pub fn case(id: &str, rows: i64) -> Value {
    let entry = |([dims, strides], uid): ([Value; 2], i64)| json!({"uid": uid, "dims": dims, "strides": strides, "data_type": "half"});
    let tensors: Vec<Value> = shapes(rows).into_iter().zip(0..).map(entry).collect();
    json!({"id": id, "values": {"io_data_type": "half", "tensors": tensors}, "metadata": {"format_version": 1}})
}

/// What [`case`] expands to.
pub fn graph(rows: i64) -> Value {
    let mut graph = template();
    graph["io_data_type"] = json!("half");
    for (index, [dims, strides]) in shapes(rows).into_iter().enumerate() {
        let tensor = &mut graph["tensors"][index];
        (tensor["dims"], tensor["strides"], tensor["data_type"]) = (dims, strides, json!("half"));
    }
    graph
}

/// `value` with each JSON pointer set; a missing last key is added.
pub fn with(mut value: Value, edits: &[(&str, Value)]) -> Value {
    for (pointer, new) in edits {
        let (holder, key) = pointer.rsplit_once('/').unwrap();
        match value.pointer_mut(holder).unwrap() {
            Value::Array(items) => items[key.parse::<usize>().unwrap()] = new.clone(),
            object => object[key] = new.clone(),
        }
    }
    value
}

pub fn without(mut value: Value, pointer: &str) -> Value {
    let (holder, key) = pointer.rsplit_once('/').unwrap();
    match value.pointer_mut(holder).unwrap() {
        Value::Array(items) => items.remove(key.parse().unwrap()),
        object => object.as_object_mut().unwrap().shift_remove(key).unwrap(),
    };
    value
}

/// The same graph, with `uids[n]` in place of each UID `n`.
pub fn renumbered(value: &Value, uids: &[i64]) -> Value {
    fn walk(value: &Value, is_uid: bool, uids: &[i64]) -> Value {
        match value {
            Value::Number(uid) if is_uid => json!(uids[usize::try_from(uid.as_u64().unwrap()).unwrap()]),
            Value::Array(items) => items.iter().map(|item| walk(item, is_uid, uids)).collect(),
            Value::Object(members) => {
                let names_tensor = |key: &str| key.contains("uid") && key != "axis_tensor_uid";
                members.iter().map(|(key, value)| (key.clone(), walk(value, names_tensor(key), uids))).collect()
            }
            other => other.clone(),
        }
    }
    walk(value, false, uids)
}

pub fn claims(ids: &[&str]) -> Value {
    json!({"claims": {"ENGINE": [{"cases": ids, "support": {"gfx942": ["linux"]}}]}, "version": 1})
}

impl Repo {
    /// A repository whose one commit has a sweep with these cases.
    pub fn with_cases(cases: &[Value]) -> Self {
        let repo = Self::new();
        repo.sweep(cases).commit();
        repo
    }

    pub fn sweep(&self, cases: &[Value]) -> &Self {
        self.sweep_at(FOLDER, &template(), cases)
    }

    pub fn sweep_at(&self, folder: &str, template: &Value, cases: &[Value]) -> &Self {
        self.write_json(&format!("{folder}/graph.template.json"), template);
        self.write_json(&format!("{folder}/sweep.json"), &json!({"version": 1, "cases": cases}))
    }

    pub fn append(&self, case: Value) -> &Self {
        self.edit_json(SWEEP, |sweep| sweep["cases"].as_array_mut().unwrap().push(case))
    }
}

/// The C++ source of the case that stands for the test `Run/<number>`.
pub fn source(number: i64) -> String {
    format!("c++ integration suite: Smoke/IntegrationGpuProduct.Run_{number}")
}

pub fn migrated(number: i64) -> Value {
    with(case(&format!("rows_{number}"), number), &[("/metadata/reference_source", json!(source(number)))])
}

pub fn capture_path(number: i64, suffix: &str) -> String {
    format!("captured/Smoke/IntegrationGpuProduct/Run_{number}/Run_{number}.{suffix}")
}

impl Repo {
    pub fn capture(&self, number: i64, graph: &Value, metadata: &Value) -> &Self {
        self.write(&capture_path(number, "json"), graph.to_string());
        self.write_json(&capture_path(number, "meta.json"), &with(metadata.clone(), &[("/format_version", json!(1))]))
    }

    pub fn census(&self, numbers: &[i64]) -> &Self {
        let entry = |number: &i64| {
            let (suite, name) = ("Smoke/IntegrationGpuProduct", format!("Run/{number}"));
            json!({"full": format!("{suite}.{name}"), "suite": suite, "name": name, "kind": "graph"})
        };
        self.write_json("census.json", &json!({"cases": numbers.iter().map(entry).collect::<Value>()}))
    }

    /// Gives the case `id` of the usual sweep a pointer, and returns the `golden` that names it.
    pub fn golden(&self, id: &str) -> Value {
        let outs = [0, 1, 2].map(|uid| format!("- path: tensor{uid}.bin\n  md5: {id}{uid}\n"));
        self.write(&format!("{FOLDER}/golden/{id}/tensors.dvc"), format!("outs:\n{}", outs.concat()));
        json!({"path": format!("golden/{id}/tensors.dvc")})
    }

    pub fn cases(&self, sweep: &str) -> Vec<Value> {
        self.read_json(sweep)["cases"].as_array().unwrap().clone()
    }

    /// What the work tree does to the committed tests: added, removed, moved and changed.
    pub fn test_changes(&self) -> [u64; 4] {
        let diff = self.report("diff").exits(0);
        ["added", "removed", "moved", "changed"].map(|name| diff.count(name))
    }
}
