"""Builds the release binary and times it beside its peers. See docs/performance.md."""

import argparse
import subprocess
from pathlib import Path

import bundles
import tensile
import translations
from measure import Bench, print_header

PROJECT = Path(__file__).resolve().parent.parent
FAMILIES = {"bundles": bundles.run, "translations": translations.run, "tensile": tensile.run}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1, help="size of the inputs; 1 is the real size")
    parser.add_argument("--runs", type=int, default=7, help="the median of this many runs counts")
    parser.add_argument("--family", choices=FAMILIES, help="run only this family's scenarios")
    parser.add_argument("--only", default="", help="time only the work whose name holds this text")
    parser.add_argument("--scratch", type=Path, default=PROJECT / "target/bench", help="where inputs are kept")
    options = parser.parse_args()

    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=PROJECT, check=True)
    scratch = options.scratch.resolve() / f"seed-{options.seed}-scale-{options.scale:g}"
    bench = Bench(
        PROJECT / "target/release/sweeplint", scratch, options.seed, options.scale, options.runs, options.only
    )
    print_header()
    for name, run in FAMILIES.items():
        if options.family in (None, name):
            run(bench)


if __name__ == "__main__":
    main()
