"""Train SAC from several seeds with the real commands, and give each policy's speed, time, memory and crossings.

    python benchmarks/walking_sac.py --robot minitaur --seeds 100:105
    python benchmarks/walking_sac.py --robot go2 --on-robot

With --keep, a training that is already there is only scored again, and its times say nothing.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

from commands import athletic, over_seeds


def measure(robot: str, on_robot: bool, folder: Path, seed: int) -> dict[str, float]:
    how = ("--on-robot", "--until", 0.7) if on_robot else ()
    trained = athletic("quadruped", "train", "sac", "--robot", robot, *how, "--seed", seed, "--out", folder / str(seed))
    names = ["mean_speed", "falls", "robot_seconds", "wall", "cpu", "MB"]
    if on_robot:
        return {name: trained[name] for name in (*names, "seconds", "odometry_speed", "training_falls", "lost_steps")}
    evaluate = (
        "quadruped",
        "evaluate",
        "--robot",
        robot,
        "--policy",
        trained["policy"],
        "--episodes",
        10,
        "--seed",
        1000,
    )
    crossed = {kind: athletic(*evaluate, "--terrain", kind)["success_rate"] for kind in ("slope", "step", "blocks")}
    return {name: trained[name] for name in names} | crossed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--robot", default="minitaur")
    parser.add_argument("--on-robot", action="store_true", help="through the graph, in real time")
    parser.add_argument("--seeds", default="100:105", help="first:last + 1")
    parser.add_argument("--keep", type=Path, help="a folder for the trainings")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = partial(measure, options.robot, options.on_robot, options.keep or Path(scratch))
        over_seeds(options.robot, options.seeds, work)


if __name__ == "__main__":
    main()
