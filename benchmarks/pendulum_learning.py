"""Train the swing-up from several seeds with the real commands, and give each policy's scores, time and memory.

    python benchmarks/pendulum_learning.py sac --robot acrobot --seeds 100:105
    python benchmarks/pendulum_learning.py mcpilco --rules 2023-hardware --keep runs/c1

With --keep, a training that is already there is only scored again, and its times say nothing.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ATHLETIC = Path(sys.executable).with_name("athletic")


def pendulum(*words: object) -> dict:
    return athletic("pendulum", *words)


def athletic(*words: object) -> dict:
    """What the command prints, with its wall time, its processor time and the memory of its largest process."""
    began = time.monotonic()
    with subprocess.Popen([ATHLETIC, *map(str, words), "--json"], stdout=subprocess.PIPE) as command:
        printed = command.stdout.read()
        _, status, usage = os.wait4(command.pid, 0)
    if status:
        sys.exit(f"athletic {words[0]} {words[1]} failed")
    spent = {"wall": time.monotonic() - began, "cpu": usage.ru_utime + usage.ru_stime, "MB": usage.ru_maxrss / 1000}
    return json.loads(printed) | spent


def measure(method: str, robot: str, rules: str, seed: int, folder: Path) -> dict[str, float]:
    board = ("--robot", robot, "--rules", rules)
    trained = pendulum("train", method, *board, "--seed", seed, "--out", folder)
    figures = {"performance": trained["score"]}
    if rules in ("2023", "2024"):
        with tempfile.TemporaryDirectory() as plots:
            swept = pendulum("robustness", *board, "--controller", trained["policy"], "--seed", seed, "--out", plots)
        figures |= {"robustness": swept["score"]} | ({"held": swept["held"]} if "held" in swept else {})
    return figures | {name: trained[name] for name in ("wall", "cpu", "MB")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("method")
    parser.add_argument("--robot", action="append")
    parser.add_argument("--rules", default="2023")
    parser.add_argument("--seeds", default="100:105", help="first:last + 1")
    parser.add_argument("--keep", type=Path, help="a folder for the trainings")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for robot in options.robot or ("acrobot", "pendubot"):
            rows = []
            for seed in range(*map(int, options.seeds.split(":"))):
                folder = (options.keep or Path(scratch)) / f"{options.method}-{robot}-{options.rules}-{seed}"
                rows.append(measure(options.method, robot, options.rules, seed, folder))
                print(
                    f"{robot} seed {seed}:",
                    *(f"{name} {value:.4g}" for name, value in rows[-1].items()),
                    sep="  ",
                    flush=True,
                )
            for name in rows[0]:
                values = [row[name] for row in rows]
                print(f"  {name:12} median {np.median(values):.4g}, from {min(values):.4g} to {max(values):.4g}")


if __name__ == "__main__":
    main()
