"""Generates a repository shaped like ROCm's, from a seed."""

import json
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROOT = "dnn-providers/integration-tests/integration-test-bundles"
TIERS = ["quick", "standard", "comprehensive", "full"]
OPTIONAL_PORTS = ["bias", "mask", "scale", "seed", "offset", "sink", "seq_len_q", "seq_len_kv"]
LARGEST_SWEEP = 2000


@dataclass
class Sweep:
    folder: str
    template: Json
    cases: int


def git(repo: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    subprocess.run(["git", *identity, "-c", "gc.auto=0", *arguments], cwd=repo, check=True, capture_output=True)


def write_json(path: Path, value: Json) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=2) + "\n")


def template_of(name: str, nodes: list[tuple[str, list[str]]], unused_ports: list[str]) -> Json:
    """A chain of nodes, each given as its operation and the names of its own inputs."""
    wiring = []
    previous = "x"
    for index, (operation, inputs) in enumerate(nodes):
        output = f"{operation}_{index}::Y"
        wiring.append(({"x": previous} | {port: f"{port}{index}" for port in inputs}, output))
        previous = output
    names = sorted({name for ports, output in wiring for name in [*ports.values(), output]})
    return {
        "compute_data_type": "float",
        "intermediate_data_type": "float",
        "io_data_type": "${case.io_data_type}",
        "name": name,
        "nodes": [
            {
                "compute_data_type": "float",
                "inputs": {f"{port}_tensor_uid": None for port in unused_ports}
                | {f"{port}_tensor_uid": names.index(tensor) for port, tensor in ports.items()},
                "name": f"{operation}_{index}",
                "outputs": {"y_tensor_uid": names.index(output)},
                "parameters": {"mode": "${case.attributes.mode}", "padding": "${case.attributes.padding}"},
                "type": f"Generated{operation}Attributes",
            }
            for index, ((operation, _), (ports, output)) in enumerate(zip(nodes, wiring, strict=True))
        ],
        "tensors": [
            {field: f"${{case.{field}}}" for field in ["data_type", "dims", "strides"]}
            | {"name": tensor, "uid": uid, "virtual": "::" in tensor and tensor != previous}
            for uid, tensor in enumerate(names)
        ],
    }


def case_of(rng: random.Random, template: Json, name: str) -> Json:
    data_type = rng.choice(["half", "float", "bfloat16"])
    entries = []
    for tensor in template["tensors"]:
        n, c, h, w = (rng.randint(1, 512) for _ in range(4))
        shape = {"dims": [n, c, h, w], "strides": [c * h * w, h * w, w, 1]}
        entries.append({"uid": tensor["uid"], **shape, "data_type": data_type})
    attributes = {"mode": rng.choice(["AUTO", "EXACT"]), "padding": [rng.randint(0, 3)] * 2}
    return {
        "id": name,
        "values": {"io_data_type": data_type, "tensors": entries, "attributes": attributes},
        "metadata": {
            "format_version": 1,
            "generator": "capture-bundles",
            "seed": rng.randrange(2**31),
            "inputs": {str(entries[-1]["uid"]): {"kind": "free", "lo": -1.0, "hi": 1.0}},
            "reference_source": f"c++ integration suite: Smoke/IntegrationGpu{template['name']}.Run_{name}",
        },
    }


def graph_of(template: Json, case: Json) -> Json:
    graph: Json = json.loads(json.dumps(template))
    graph["io_data_type"] = case["values"]["io_data_type"]
    for node in graph["nodes"]:
        node["parameters"] = case["values"]["attributes"]
    for tensor, entry in zip(graph["tensors"], case["values"]["tensors"], strict=True):
        tensor.update(entry)
    return graph


def plan(rng: random.Random, sweeps: int) -> list[Sweep]:
    """Four in five sweeps are fusions. The rest are one operation with different optional ports."""
    operations = ["Convolution", "Matmul", "Batchnorm", "Layernorm", "RMSNorm", "Pointwise", "Reduction", "Resample"]
    planned = []
    for number in range(sweeps):
        if number % 5 == 4:
            ports = ["k", "v", *rng.sample(OPTIONAL_PORTS, rng.randint(0, 4))]
            operation, template = "Sdpa", template_of("Sdpa", [("Sdpa", ports)], OPTIONAL_PORTS)
        else:
            chain = rng.choices(operations, k=rng.randint(1, 3))
            operation = "".join(chain)
            template = template_of(operation, [(name, ["w", "b"][: rng.randint(1, 2)]) for name in chain], [])
        cases = LARGEST_SWEEP if number == 0 else min(1000, 2 + int(rng.lognormvariate(3.9, 1.15)))
        planned.append(Sweep(f"{ROOT}/{rng.choice(TIERS)}/{operation}/Variant{number}", template, cases))
    return planned


def generate(repo: Path, rng: random.Random, sweeps: list[Sweep], other_files: int) -> None:
    """Fills `repo` and commits it, unless an earlier run has; then that commit is restored."""
    if (repo / ".git/complete").exists():
        return restore(repo)
    for number, sweep in enumerate(sweeps):
        cases = [case_of(rng, sweep.template, f"s{number}_c{index}") for index in range(sweep.cases)]
        group = {"cases": sorted(case["id"] for case in cases), "support": {"gfx942": ["linux", "windows"]}}
        write_json(repo / sweep.folder / "graph.template.json", sweep.template)
        write_json(repo / sweep.folder / "sweep.json", {"version": 1, "cases": cases})
        write_json(repo / sweep.folder / "support.json", {"claims": {"ENGINE": [group]}, "version": 1})
        single = case_of(rng, sweep.template, f"s{number}_single")
        stem = f"{sweep.folder}Single/Small/Small"
        write_json(repo / f"{stem}.json", graph_of(sweep.template, single))
        write_json(repo / f"{stem}.meta.json", single["metadata"] | {"standalone_reason": "one case"})
    for number in range(other_files):
        suffix = "json" if number % 50 == 0 else "cpp"
        path = repo / f"projects/library{number % 25}/src/part{number % 400}/unit{number % 4000}/file{number}.{suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{number}\n")
    for arguments in [["init"], ["add", "-A"], ["commit", "-m", "generated"], ["gc"]]:
        git(repo, *arguments)
    (repo / ".git/complete").touch()


def restore(repo: Path) -> None:
    git(repo, "reset", "--hard")
    git(repo, "clean", "-fd", "--", ROOT)


def generate_captures(folder: Path, rng: random.Random, sweeps: list[Sweep], number: int) -> None:
    """Graphs as `--capture-bundles` saves them, with a census of their tests."""
    if (folder / "census.txt").exists():
        return
    listing = []
    for index, sweep in enumerate(sweeps):
        suite = f"Smoke/IntegrationGpu{sweep.template['name']}{index}"
        listing.append(f"{suite}.")
        for test in range(number // len(sweeps)):
            case = case_of(rng, sweep.template, "")
            del case["metadata"]["reference_source"]
            stem = folder / "captured" / suite / f"Run_{test}" / f"Run_{test}"
            write_json(stem.with_suffix(".meta.json"), case["metadata"])
            stem.with_suffix(".json").write_text(json.dumps(graph_of(sweep.template, case), separators=(",", ":")))
            listing.append(f"  Run/{test}")
    (folder / "census.txt").write_text("\n".join(listing) + "\n")
