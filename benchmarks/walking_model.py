"""Train `model-based` from several seeds with the real commands, and give each model's figures, time and memory.

    taskset -c 0 python benchmarks/walking_model.py --robot minitaur --seeds 100:105
    taskset -c 0 python benchmarks/walking_model.py --recordings

With --recordings the robot is first recorded through the nodes, starting from a blank model and training on the
recordings so far in between, as a real one would be. Each seed then trains on all of them, and on nothing else.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from pendulum_learning import ATHLETIC, athletic

from quadruped_locomotion.learned.policy_files import load_policy
from quadruped_locomotion.training.model_based.episode import go_out
from quadruped_locomotion.training.task import Walk

TRIALS = {
    "flat": ("--episodes", 10),
    "slope": ("--episodes", 10, "--terrain", "slope"),
    "backwards": ("--episodes", 5, "--speed", -0.5),
    "turning": ("--episodes", 5, "--speed", 0.4, "--turn", 0.5),
}
SESSIONS = ((30, 0.3), (30, 0.2), (30, 0.15), (45, 0.12))
"""The seconds and the exploration of each launch."""


def record(robot: str, folder: Path) -> list[Path]:
    bags: list[Path] = []
    for number, (seconds, exploration) in enumerate(SESSIONS):
        data = ("--from-bag", *bags) if bags else ("--seconds", 0)
        model = athletic("quadruped", "train", "model-based", "--robot", robot, *data, "--out", folder / f"m{number}")
        bags.append(folder / f"bag{number}")
        words = f"robot:={robot}", f"controller:={model['policy']}", f"exploration:={exploration}", f"seed:={number}"
        words += f"duration:={seconds}", f"record:={bags[-1]}", "clock:=lockstep", "processes:=one"
        if not bags[-1].exists():
            # A fall ends the launch with an error, and leaves a recording that is worth as much as any.
            subprocess.run([ATHLETIC, "launch", "quadruped", *words], check=False)
    return bags


def measure(robot: str, seed: int, bags: list[Path], folder: Path) -> dict[str, float]:
    data = ("--from-bag", *bags) if bags else ()
    trained = athletic("quadruped", "train", "model-based", "--robot", robot, "--seed", seed, "--out", folder, *data)
    figures = {name: trained[name] for name in ("robot_seconds", "training_falls", "cpu", "MB") if name in trained}
    for trial, words in list(TRIALS.items())[: 1 if bags else None]:
        scored = athletic("quadruped", "evaluate", "--robot", robot, "--policy", folder, "--seed", 1000, *words)
        wanted = ("mean_speed", "mean_turn", "success_rate", "falls")
        figures |= {f"{trial} {name}": scored[name] for name in wanted if name in scored}
    if not bags:
        walk = Walk(robot)
        times = 1000 * np.array(go_out(walk, load_policy(str(folder), walk.robot), seed, seconds=30).plan_times)
        figures |= {f"ms of a plan, {share}%": float(np.percentile(times, share)) for share in (50, 99, 100)}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--robot", default="minitaur")
    parser.add_argument("--seeds", default="100:105", help="first:last + 1")
    parser.add_argument("--recordings", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder for the recordings and trainings")
    options, rows = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        bags = record(options.robot, folder) if options.recordings else []
        for seed in range(*map(int, options.seeds.split(":"))):
            rows.append(measure(options.robot, seed, bags, folder / f"seed-{seed}"))
            print(f"seed {seed}:", ", ".join(f"{name} {value:.3g}" for name, value in rows[-1].items()), flush=True)
    for name in rows[0]:
        values = [row[name] for row in rows]
        print(f"{name:28}{np.median(values):8.3g}  ({min(values):.3g} to {max(values):.3g})")


if __name__ == "__main__":
    main()
