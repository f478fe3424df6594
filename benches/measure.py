"""Times whole processes beside a peer, and prints the ratios as a Markdown table."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

PARSE_ONLY = """
import pathlib, sys, {module}
for path in pathlib.Path(sys.argv[1]).rglob("{pattern}"):
    {call}
"""
PARSE_JSON = """
import importlib, os, sys
loads = importlib.import_module(sys.argv[1]).loads
for top in sys.argv[2:]:
    for folder, _, names in os.walk(top):
        for name in names:
            if name.endswith(".json"):
                with open(f"{folder}/{name}", "rb") as file:
                    loads(file.read())
"""


@dataclass
class Command:
    name: str
    arguments: Sequence[str | Path]
    exit_code: int = 0


def python_parsing(module: str, *folders: Path) -> Command:
    return Command(f"`{module}`, parsing only", [sys.executable, "-c", PARSE_JSON, module, *folders])


def prek_builtin(hook: str, repo: Path, files: str) -> Command:
    """One of prek's own syntax checks, over the tracked files that match the pattern `files`."""
    config = repo.parent / f"{hook}.yaml"
    config.write_text(f"repos:\n- repo: builtin\n  hooks:\n  - {{id: {hook}, files: '{files}'}}\n")
    return Command(f"prek's `{hook}`, syntax only", ["prek", "run", "--all-files", "--config", config])


def run_once(command: Command, folder: Path) -> tuple[float, float]:
    """Seconds and peak megabytes. A run with the wrong exit code measures nothing."""
    start = time.perf_counter()
    process = subprocess.Popen(command.arguments, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != command.exit_code:
        sys.exit(f"{command.name}: exit code {process.returncode}, expected {command.exit_code}")
    return seconds, usage.ru_maxrss / 1024


@dataclass
class Bench:
    binary: Path
    scratch: Path
    seed: int
    scale: float
    runs: int
    only: str

    def ours(self, name: str, *arguments: str | Path, exit_code: int = 0) -> Command:
        return Command(name, [self.binary, *arguments], exit_code)

    def compare(self, folder: Path, ours: Command, peer: Command, prepare: Callable[[], None] = lambda: None) -> None:
        """Alternates the two, so that a busy machine slows both. The first round only warms caches."""
        if self.only not in ours.name:
            return
        rounds = []
        for _ in range(self.runs + 1):
            prepare()
            rounds.append((run_once(ours, folder), run_once(peer, folder)))
        our_time = statistics.median(mine[0] for mine, _ in rounds[1:])
        peer_time = statistics.median(theirs[0] for _, theirs in rounds[1:])
        memory = max(mine[1] for mine, _ in rounds)
        ratio = (
            f"{peer_time / our_time:.1f}x faster" if our_time <= peer_time else f"{our_time / peer_time:.1f}x its time"
        )
        cells = [
            ours.name,
            f"{our_time * 1000:.0f} ms",
            f"{memory:.0f} MB",
            peer.name,
            f"{peer_time * 1000:.0f} ms",
            ratio,
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


def print_header() -> None:
    print("| Work | Time | Peak memory | Beside | Its time | Ratio |\n|---|--:|--:|---|--:|---|")
