"""Scenarios for hipDNN bundles."""

import json
from pathlib import Path

from measure import Bench, Command, python_parsing
from monorepo import ROOT, Sweep, generate, git, write_json

GIT_DIFF = Command("`git diff --cached`", ["git", "diff", "--cached", "--name-status"])


def stage_duplicate(repo: Path, sweep: Sweep) -> None:
    path = repo / sweep.folder / "sweep.json"
    content = json.loads(path.read_text())
    content["cases"].append(content["cases"][0] | {"id": "copy"})
    write_json(path, content)
    git(repo, "add", str(path))


def run(bench: Bench) -> None:
    repo = bench.scratch / "monorepo"
    sweeps = generate(repo, bench.seed, bench.scale)
    git(repo, "reset", "--hard")

    parsing = python_parsing("orjson", repo / ROOT)
    bench.compare(repo, bench.ours("`check`, the bundle tree", "check", ROOT), parsing)
    bench.compare(repo, bench.ours("`check`, the whole monorepo", "check"), parsing)

    (repo / "notes.txt").write_text("unrelated\n")
    git(repo, "add", "notes.txt")
    bench.compare(repo, bench.ours("`check --staged`, an unrelated commit", "check", "--staged"), GIT_DIFF)

    typical = [sweep for sweep in sweeps if 15 <= sweep.cases <= 100]
    for title, sweep in [
        ("a typical sweep", next(sweep for sweep in typical if len(sweep.template["nodes"]) == 2)),
        ("one of 100 sweeps of one operation", next(sweep for sweep in typical if "Sdpa" in sweep.folder)),
        ("the largest sweep", sweeps[0]),
    ]:
        git(repo, "reset", "--hard")
        stage_duplicate(repo, sweep)
        ours = bench.ours(f"`check --staged`, a duplicate in {title}", "check", "--staged", exit_code=1)
        bench.compare(repo, ours, GIT_DIFF)
    status = Command("`git status`", ["git", "status", "--porcelain"])
    bench.compare(repo, bench.ours("`check --since HEAD`, the same", "check", "--since", "HEAD", exit_code=1), status)
    git(repo, "reset", "--hard")
