"""Record a minute of the emulated robot, train MC-PILCO on that alone, and run the policies on the emulated robot.

python benchmarks/mcpilco_recordings.py --robot acrobot --seeds 100:105 --runs 2
"""

import argparse
import sys
import tempfile
from pathlib import Path

from pendulum_learning import pendulum
from realtime import launch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--robot", default="acrobot")
    parser.add_argument("--seeds", default="100:105", help="first:last + 1")
    parser.add_argument("--runs", type=int, default=2, help="of each policy")
    parser.add_argument("--keep", type=Path, help="a new folder for the recordings and trainings")
    options = parser.parse_args()
    robot, scores = ["hardware:=emulated", f"robot:={options.robot}"], []
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        status, last_line, _ = launch([*robot, "controller:=excite", "duration:=60", f"record:={folder}/excite"])
        if status:
            sys.exit(last_line)
        for seed in range(*map(int, options.seeds.split(":"))):
            out = folder / f"seed-{seed}"
            trained = pendulum("train", "mcpilco", "--from-bag", folder / "excite", "--seed", seed, "--out", out)
            print(f"seed {seed}: {trained['robot_seconds']} s of recordings, {trained['cpu']:.0f} s of processor time")
            for run in range(options.runs):
                bag = folder / f"run-{seed}-{run}"
                status, last_line, _ = launch([*robot, f"controller:={out}", "duration:=10", f"record:={bag}"])
                scores.append(0.0 if status else pendulum("score", bag)["score"])
                print(f"  score {scores[-1]:.3f}", last_line if status else "", flush=True)
    print(f"{sum(score > 0 for score in scores)} of {len(scores)} stayed up; {min(scores):.3f} to {max(scores):.3f}")


if __name__ == "__main__":
    main()
