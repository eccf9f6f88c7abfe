"""Train the swing-up from several seeds with the real commands, and give each policy's scores, time and memory.

    python benchmarks/pendulum_learning.py sac --robot acrobot --seeds 100:105
    python benchmarks/pendulum_learning.py mcpilco --rules 2023-hardware --keep runs/c1

With --keep, a training that is already there is only scored again, and its times say nothing.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

from commands import athletic, over_seeds

pendulum = partial(athletic, "pendulum")


def measure(method: str, robot: str, rules: str, keep: Path, seed: int) -> dict[str, float]:
    board, folder = ("--robot", robot, "--rules", rules), keep / f"{method}-{robot}-{rules}-{seed}"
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
            work = partial(measure, options.method, robot, options.rules, options.keep or Path(scratch))
            over_seeds(robot, options.seeds, work)


if __name__ == "__main__":
    main()
