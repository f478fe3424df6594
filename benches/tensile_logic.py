"""Generates logic files with the layout and the repetition of real ones."""

import random
import shutil
import subprocess
from pathlib import Path

STEMS = ["Lds", "Global", "Local", "Store", "Prefetch", "Assert", "NonTemporal", "Schedule", "Direct", "Num"]
TAILS = ["ReadA", "ReadB", "WriteA", "WriteB", "PadA", "PadB", "OffsetA", "OffsetB", "Width", "Elements"]
KEYS = [stem + middle + tail for stem in STEMS for middle in ("", "Vector") for tail in TAILS]

PROBLEM_TYPE: dict[str, object] = {f"Index{key}": ["false", 0, "[]"][n % 3] for n, key in enumerate(KEYS[:62])} | {
    "Batched": "true",
    "BiasDataTypeList": [0, 4],
    "DataType": 4,
    "OperationType": "GEMM",
    "TotalIndices": 4,
    "UseBias": 1,
}

CONFIG = """\
GlobalParameters: {{}}
BenchmarkProblems:
  - - {{OperationType: GEMM, DataType: h, Batched: True}}
    - BenchmarkFinalParameters:
        - ProblemSizes:
            - Range: [[1, 1, 100], [1, 1, 100], [1], [1, 1, {last}]]
"""


def block(values: dict[str, object], indent: int) -> str:
    return ("\n" + " " * indent).join(f"{key}: {value}".replace(" \n", "\n") for key, value in sorted(values.items()))


def solution(chance: random.Random, position: int) -> str:
    tile = [chance.randint(1, 8), chance.randint(1, 8)]
    depth = chance.choice([16, 32, 64, 128])
    values: dict[str, object] = {
        key: [chance.choice(["true", "false"]), 1 << chance.randrange(4), 256 * chance.randrange(200)][n % 5 // 2]
        for n, key in enumerate(KEYS)
    }
    tags = "_".join(f"{key[:3].upper()}{chance.randrange(9)}" for key in sorted(chance.sample(KEYS, 12)))
    values |= {
        "DepthU": depth,
        "EnableMatrixInstruction": "true",
        "ISA": [9, 4, 2],
        "MIBlock": [16, 16, 16, 1, 1, 1],
        "MIWaveGroup": [2, 2],
        "MIWaveTile": tile,
        "MacroTile0": 32 * tile[0],
        "MacroTile1": 32 * tile[1],
        "MatrixInstruction": [16, 16, 16, 1],
        "ProblemType": "\n      " + block(PROBLEM_TYPE, 6),
        "SolutionIndex": position,
        "SolutionNameMin": f"Cijk_Alik_Bljk_HHS_MT{32 * tile[0]}x{32 * tile[1]}x{depth}_{tags}",
        "WorkGroup": [32, 8, 1],
    }
    return block(values, 4)


def write_logic(path: Path, chance: random.Random, solutions: int, rows: int) -> None:
    """A file without findings. It is written piece by piece, since a child's peak memory starts at ours."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        file.write("- {MinimumRequiredVersion: 4.33.0}\n- aquavanjaram\n- gfx942\n- [Device 74a0, Device 74a1]\n")
        file.write(f"- {block(PROBLEM_TYPE, 2)}\n")
        for position in range(solutions):
            file.write(f"{' ' if position else '-'} - {solution(chance, position)}\n")
        file.write("- [2, 3, 0, 1]\n")
        for row in range(rows):
            size = [16 * (row // 500 + 1), 16 * (row % 500 + 1), 1, 1 << chance.randrange(4, 15)]
            choice = [row % solutions, round(chance.uniform(1, 90000), 2)]
            file.write(f"{' ' if row else '-'} - - {size}\n    - {choice}\n")
        file.write("- null\n- null\n- DeviceEfficiency\n- GridBased\n")


def generate(folder: Path, seed: int, scale: float) -> None:
    """`tree` is a twentieth of the real logic files; `solutions` and `rows` are as large as the largest."""
    if (folder / "complete").exists():
        return
    shutil.rmtree(folder, ignore_errors=True)
    chance = random.Random(seed)
    for number in range(max(1, round(160 * scale))):
        solutions = min(600, max(1, round(chance.lognormvariate(2.3, 1.9))))
        write_logic(folder / f"tree/Logic/GridBased/gfx942_Cijk_{number}.yaml", chance, solutions, 6 * solutions)
    for path in (folder / "tree").rglob("*.yaml"):
        if path.stat().st_size < 2e6:
            link = folder / "small" / path.relative_to(folder / "tree")
            link.parent.mkdir(parents=True, exist_ok=True)
            link.hardlink_to(path)
    solutions = max(1, round(2650 * scale))
    write_logic(folder / "solutions/gfx942_Cijk.yaml", chance, solutions, 6 * solutions)
    write_logic(folder / "rows/gfx942_Cijk.yaml", chance, max(1, round(100 * scale)), max(1, round(400_000 * scale)))
    write_logic(folder / "medium/gfx942_Cijk.yaml", chance, max(1, solutions // 5), 6 * max(1, solutions // 5))
    (folder / "config.yaml").write_text(CONFIG.format(last=max(1, round(100 * scale))))
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    subprocess.run(["git", "add", "small"], cwd=folder, check=True)
    (folder / "complete").touch()
