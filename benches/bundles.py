"""Scenarios for hipDNN bundles."""

import json
import random
import shutil
from pathlib import Path

from measure import Bench, Command, prek_builtin, python_parsing, run_once
from monorepo import ROOT, Sweep, case_of, generate, generate_captures, git, graph_of, plan, restore, write_json

GIT_DIFF = Command("`git diff --cached`", ["git", "diff", "--cached", "--name-status"])
GIT_STATUS = Command("`git status`", ["git", "status", "--porcelain"])


def stage_case(repo: Path, sweep: Sweep, is_duplicate: bool) -> None:
    path = repo / sweep.folder / "sweep.json"
    content = json.loads(path.read_text())
    fresh = case_of(random.Random(sweep.folder), sweep.template, "added")
    content["cases"].append(content["cases"][0] | {"id": "added"} if is_duplicate else fresh)
    write_json(path, content)
    git(repo, "add", str(path))


def whole_tree(bench: Bench, repo: Path) -> None:
    parsing = python_parsing("orjson", repo / ROOT)
    check = bench.ours("`check`, the bundle tree", "check", ROOT)
    bench.compare(repo, check, parsing)
    bench.compare(repo, check, prek_builtin("check-json", repo, f"^{ROOT}/"))
    bench.compare(repo, bench.ours("`check`, the whole monorepo", "check"), parsing)
    bench.compare(repo, bench.ours("`list`, the bundle tree", "list", ROOT), parsing)

    hook = (
        f"{{id: s, name: s, language: system, entry: '{bench.binary} hook', require_serial: true, files: '\\.json$'}}"
    )
    runs: list[Command] = []
    for name, entry in [
        ("`hook --all-files` through pre-commit", hook),
        ("the same with `true` as the hook", hook.replace(f"{bench.binary} hook", "true")),
    ]:
        config = repo.parent / f"pre-commit-{len(runs)}.yaml"
        config.write_text(f"repos:\n- repo: local\n  hooks:\n  - {entry}\n")
        runs.append(Command(name, ["pre-commit", "run", "--all-files", "--config", config]))
    bench.compare(repo, runs[0], runs[1])


def commits(bench: Bench, repo: Path, sweeps: list[Sweep]) -> None:
    (repo / "notes.txt").write_text("unrelated\n")
    git(repo, "add", "notes.txt")
    bench.compare(repo, bench.ours("`check --staged`, an unrelated commit", "check", "--staged"), GIT_DIFF)

    typical = [sweep for sweep in sweeps if 15 <= sweep.cases <= 100]
    for title, sweep in [
        ("a typical sweep", next(sweep for sweep in typical if len(sweep.template["nodes"]) == 2)),
        ("one of 100 sweeps of one operation", next(sweep for sweep in typical if "Sdpa" in sweep.folder)),
        ("the largest sweep", sweeps[0]),
    ]:
        restore(repo)
        stage_case(repo, sweep, is_duplicate=True)
        ours = bench.ours(f"`check --staged`, a duplicate in {title}", "check", "--staged", exit_code=1)
        bench.compare(repo, ours, GIT_DIFF)
    bench.compare(
        repo, bench.ours("`check --since HEAD`, the same", "check", "--since", "HEAD", exit_code=1), GIT_STATUS
    )

    restore(repo)
    for sweep in sweeps[: len(sweeps) * 2 // 5]:
        stage_case(repo, sweep, is_duplicate=False)
    numstat = Command("`git diff --numstat`", ["git", "diff", "--numstat", "HEAD"])
    bench.compare(repo, bench.ours("`check --since HEAD`, 200 changed sweeps", "check", "--since", "HEAD"), numstat)
    bench.compare(repo, bench.ours("`diff`, 200 changed sweeps", "diff"), numstat)
    restore(repo)


def writes(bench: Bench, repo: Path, sweeps: list[Sweep]) -> None:
    rng, graph = random.Random(bench.seed), repo.parent / "graph.json"
    for title, sweep in [("a typical sweep", sweeps[1]), ("the largest sweep", sweeps[0])]:
        write_json(graph, graph_of(sweep.template, case_of(rng, sweep.template, "")))
        flags = ["--graph", str(graph), "--bundle-dir", ROOT, "--tier", sweep.folder.split("/")[-3]]
        ours = bench.ours(f"`import`, one graph into {title}", "import", *flags)
        bench.compare(repo, ours, python_parsing("json", repo / ROOT), lambda: restore(repo))

    def drop_graphs() -> None:
        restore(repo)
        for sweep in sweeps:
            write_json(repo / sweep.folder / "new.json", graph_of(sweep.template, case_of(rng, sweep.template, "")))

    ours = bench.ours("`check --fix`, a graph dropped into each of 500 sweeps", "check", "--fix", ROOT)
    bench.compare(repo, ours, python_parsing("json", repo / ROOT), drop_graphs)
    restore(repo)


def migration(bench: Bench, sweeps: list[Sweep]) -> None:
    folder = bench.scratch / "migration"
    generate_captures(folder, random.Random(bench.seed), sweeps[:50], int(10_000 * bench.scale))

    def empty_tree() -> None:
        shutil.rmtree(folder / "bundles", ignore_errors=True)
        (folder / "bundles").mkdir()

    flags = ["--capture-dir", "captured", "--bundle-dir", "bundles"]
    place = bench.ours("`import`, 10,000 captures", "import", *flags)
    bench.compare(folder, place, python_parsing("json", folder / "captured"), empty_tree)
    empty_tree()
    run_once(place, folder)
    verify = bench.ours("`verify`, 10,000 captures", "verify", "--census", "census.txt", *flags)
    bench.compare(folder, verify, python_parsing("orjson", folder / "captured", folder / "bundles"))


def one_template(bench: Bench, template_from: Sweep) -> None:
    repo, count = bench.scratch / "one-template", max(2, int(100 * bench.scale))
    sweeps = [Sweep(f"{ROOT}/quick/Shared/Variant{number}", template_from.template, 100) for number in range(count)]
    generate(repo, random.Random(bench.seed), sweeps, int(100_000 * bench.scale))
    stage_case(repo, sweeps[0], is_duplicate=True)
    ours = bench.ours(
        "`check --staged`, a duplicate among 100 sweeps of one template", "check", "--staged", exit_code=1
    )
    bench.compare(repo, ours, GIT_DIFF)


def many_findings(bench: Bench, template_from: Sweep) -> None:
    folder, rng = bench.scratch / "findings", random.Random(bench.seed)
    for number in range(0 if folder.exists() else max(1, int(50 * bench.scale))):
        cases = [
            case_of(rng, template_from.template, f"c{index}") | {"metadata": {"seed": index}} for index in range(1000)
        ]
        write_json(folder / ROOT / f"quick/Op{number}/graph.template.json", template_from.template)
        write_json(folder / ROOT / f"quick/Op{number}/sweep.json", {"version": 1, "cases": cases})
    for name in ["human", "concise", "json", "github", "sarif"]:
        ours = bench.ours(f"`check`, 50,000 findings as `{name}`", "check", "--format", name, exit_code=1)
        bench.compare(folder, ours, python_parsing("orjson", folder))


def run(bench: Bench) -> None:
    repo, rng = bench.scratch / "monorepo", random.Random(bench.seed)
    sweeps = plan(rng, max(50, int(500 * bench.scale)))
    generate(repo, rng, sweeps, int(100_000 * bench.scale))
    whole_tree(bench, repo)
    commits(bench, repo, sweeps)
    writes(bench, repo, sweeps)
    migration(bench, sweeps)
    one_template(bench, sweeps[1])
    many_findings(bench, sweeps[1])
