"""Scenarios for Tensile's logic files."""

import sys
from dataclasses import replace
from pathlib import Path

from measure import PARSE_ONLY, Bench, Command, prek_builtin
from tensile_logic import generate

PRINT_SIZES = """
import sys
print("\\n".join(f"problem-size={n},{n},1,{n}" for n in range(int(float(sys.argv[1]) * 1e6))))
"""


def parsing(name: str, module: str, call: str, folder: Path) -> Command:
    return Command(name, [sys.executable, "-c", PARSE_ONLY.format(module=module, pattern="*.yaml", call=call), folder])


def rapidyaml(folder: Path) -> Command:
    return parsing("`rapidyaml`, parsing only", "ryml", "ryml.parse_in_place(bytearray(path.read_bytes()))", folder)


def pyyaml(folder: Path) -> Command:
    return parsing("PyYAML's C loader", "yaml", "yaml.load(path.read_bytes(), yaml.CSafeLoader)", folder)


def run(bench: Bench) -> None:
    top = bench.scratch / "tensile"
    generate(top, bench.seed, bench.scale)
    # PyYAML takes tens of seconds a run.
    once = replace(bench, runs=1)

    for title, name in [
        ("a tree of logic files", "tree"),
        ("the logic files under 2 MB", "small"),
        ("one logic file of solutions", "solutions"),
        ("one logic file of rows", "rows"),
    ]:
        megabytes = sum(path.stat().st_size for path in (top / name).rglob("*.yaml")) / 1e6
        ours = bench.ours(f"`check`, {title}, {megabytes:.0f} MB", "check", "--deny-warnings", top / name)
        # prek refuses a file of more than 250,000 nodes.
        peer = prek_builtin("check-yaml", top, "^small/") if name == "small" else rapidyaml(top / name)
        bench.compare(top, ours, peer)
        if name == "tree":
            once.compare(top, ours, pyyaml(top / name))

    arguments = ["tensile", "extract", "-i", "medium/gfx942_Cijk.yaml", "-d", "0", "-o", "extracted.yaml"]
    once.compare(top, bench.ours("`tensile extract`, a 4 MB file", *arguments), pyyaml(top / "medium"))
    ours = bench.ours(
        "`tensile client-config`, a million sizes", "tensile", "client-config", "config.yaml", "-o", "ini"
    )
    bench.compare(
        top, ours, Command("Python, printing as many lines", [sys.executable, "-c", PRINT_SIZES, str(bench.scale)])
    )
