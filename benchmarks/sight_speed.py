"""The processor time of one step of each shipped foothold policy: taking in both images, and deciding."""

import time

import numpy as np

from quadruped_locomotion.courses import COURSES
from quadruped_locomotion.sight.policy_files import load_policy
from quadruped_locomotion.sight.task import Crossing

EPISODES = 4


def step_times(kind: str) -> list[float]:
    task, times = Crossing(kind), []
    policy = load_policy("pi-ars", task.robot, kind)
    for seed in range(EPISODES):
        task.begin(np.random.default_rng(seed))
        policy.reset()
        while not task.over:
            began = time.thread_time()
            task.show(policy)
            decision = policy.decide(*task.rig.state)
            times.append(time.thread_time() - began)
            task.step(decision)
    return times[1:]  # The first one compiles.


if __name__ == "__main__":
    for kind in COURSES:
        median, high, worst = 1e3 * np.percentile(step_times(kind), [50, 99, 100])
        print(f"{kind:11}median {median:.2f} ms, 99th percentile {high:.2f} ms, worst {worst:.2f} ms")
