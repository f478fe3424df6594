"""Scenarios for rocjitsu translations. SWEEPLINT_UPSTREAM names the folder of the upstream validator."""

import os
import random
import sys
from pathlib import Path

from measure import Bench, Command
from monorepo import write_json

VALIDATOR = "validate-gfx1250-semantic-translations.py"
TESTS, FILES, SHARDS, LOG_BYTES = 200, 20_000, 4, 1 << 30
RUNTIME_IDENTITY = "fnv1a64:00000000000000ff"

# Each mock program holds its own diff, so the translator costs both sides as little as a process can.
TRANSLATOR = '#!/bin/sh\nexec cat "$1"\n'
HEADER = "$ ./program\nreturncode: 0\n\nstdout:\nok\n\nstderr:\n"
FLAGS = [
    *("--translator", "tools/translate", "--selection", "selection.json", "--expectations", "expectations.json"),
    *("--artifact-directory", "artifacts", "--expected-runtime-translations", "2"),
]


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def record(identity: str, changed: int) -> str:
    return (
        f"[hsa-hotswap-rj] eager translation source_id={identity} input_revision=b0 output_revision=a0 "
        f"outcome=translated changed={changed} input_bytes=64 output_bytes=96 translation_status=0 status=0\n"
    )


def diff(identity: str, changed: int) -> str:
    blocks = "".join(f"  0x{4 * n:04x} expand\n    source: s_clause 1\n    target: s_nop 0\n" for n in range(changed))
    return (
        f"rj_dbt_translate: ok\nsource_code_object_id: {identity}\n\ninstruction_translations:\n"
        f"  total=900 changed={changed} shown={changed}\n{blocks}\n"
        "diagnostics: 0\nidempotence_diagnostics: 0\nerrors: 0\n"
    )


def generate(top: Path, seed: int, tests: int, files: int, log_bytes: int) -> None:
    """A passing run. `log_bytes` of other output come before the records of each comparison log."""
    if (top / "selection.json").exists():
        return
    rng = random.Random(seed)
    shards = [top / f"artifacts/semantics/semantics_shard_{n}/gfx1250" for n in range(SHARDS)]
    # The upstream script refuses a count of 0.
    pins = {f"program_{n}_test": rng.randint(1, 40) for n in range(tests)}
    for name, changed in pins.items():
        shard, identity = rng.choice(shards), f"fnv1a64:{rng.getrandbits(64):016x}"
        write(shard / "build/bin" / name, diff(identity, changed))
        write(shard / f"logs/{name}.reference.run.log", HEADER)
        with (shard / f"logs/{name}.comparison.run.log").open("w") as log:
            log.write(HEADER)
            noise = "".join(f"wave {n} retired at cycle {rng.getrandbits(40)}\n" for n in range(100))
            log.writelines(noise for _ in range(log_bytes // len(noise)))
            log.write(record(RUNTIME_IDENTITY, 0) + record(identity, changed))
    for n in range(files - 3 * tests):
        write(rng.choice(shards) / f"build/CMakeFiles/program_{rng.randrange(tests)}.dir/object_{n}.o", "")
    write(top / "tools/translate", TRANSLATOR)
    (top / "tools/translate").chmod(0o755)
    entries = {name: {"instructions_requiring_rewrite": changed} for name, changed in pins.items()}
    write_json(top / "expectations.json", {"schema": 1, "tests": entries})
    write_json(top / "selection.json", {"semantics": list(pins)})


def run(bench: Bench) -> None:
    upstream = os.environ.get("SWEEPLINT_UPSTREAM")
    if not upstream:
        print(f"Skipping translations: set SWEEPLINT_UPSTREAM to the folder of {VALIDATOR}.", file=sys.stderr)
        return
    peer = Command("the upstream script", [sys.executable, Path(upstream).resolve() / VALIDATOR, *FLAGS])
    tests, files = max(1, round(TESTS * bench.scale)), round(FILES * bench.scale)
    log_bytes = round(LOG_BYTES * bench.scale)
    for folder, title, sizes in [
        ("translations", f"{tests} tests among {files} files", (tests, files, 0)),
        ("translations-log", f"one log of {log_bytes >> 20} MiB", (1, 0, log_bytes)),
    ]:
        ours = bench.ours(f"`translations`, {title}", "translations", *FLAGS)
        if bench.only in ours.name:
            generate(bench.scratch / folder, bench.seed, *sizes)
            bench.compare(bench.scratch / folder, ours, peer)
