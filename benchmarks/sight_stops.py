"""Take the images, or the whole policy, away from a robot in the middle of a course, and see whether it stops safely.

python benchmarks/sight_stops.py [--task stones] [--episodes 50] [--seed 1000]

It runs the nodes' own `Guide` and `GuidedController`, without ROS. A robot that fails before the loss is left out.
"""

import argparse

import numpy as np

from quadruped_locomotion.sight.guide import Guide
from quadruped_locomotion.sight.guided import GuidedController
from quadruped_locomotion.sight.interface import PERIOD
from quadruped_locomotion.sight.policy_files import load_policy
from quadruped_locomotion.sight.settings import SightSettings
from quadruped_locomotion.sight.task import Crossing

WATCHED = 6.0
"""[s] after the loss."""


def episode(task: Crossing, guide: Guide, seed: int, loss: str) -> tuple[bool, bool, float] | None:
    """Whether the robot came to no harm, whether it stands still in the end, and the metres that it went on."""
    random = np.random.default_rng(seed)
    task.begin(random)
    rig, legs, lost, there = task.rig, GuidedController(task.robot), round(random.uniform(3, 6) / PERIOD), 0.0
    legs.state = rig.simulation.controller.state
    guide.rest()
    guide.set_off()
    for step in range(lost + round(WATCHED / PERIOD)):
        if step < lost:
            there = task.score.progress
            for name, image in rig.images.items():
                guide.see(name, image, *rig.pictured)
        if step < lost or loss == "images":
            legs.follow(rig.state[0].stamp, guide.decide(*rig.state), True)
        legs.hold_ground()
        task.step(None)
        if task.failed:
            return None if step < lost else (False, False, np.nan)
    return True, not legs.state.stepping, task.score.progress - there


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--task", default="stones")
    parser.add_argument("--episodes", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    task = Crossing(options.task)
    guide = Guide(load_policy("pi-ars", task.robot, options.task), SightSettings().timeout, 0.5, lambda _: None)
    for loss in ("images", "policy"):
        runs = (episode(task, guide, options.seed + n, loss) for n in range(options.episodes))
        safe, still, further = np.array([run for run in runs if run]).T
        print(
            f"{loss} lost: {safe.sum():.0f} of {len(safe)} safe, {still.sum():.0f} standing still; "
            f"went on for {np.nanmedian(further):.2f} m (median), at most {np.nanmax(further):.2f} m"
        )


if __name__ == "__main__":
    main()
