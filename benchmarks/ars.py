"""ARS beside sb3-contrib's (pip install sb3-contrib imageio), with the same settings, in turns on one core.

Both learn a linear policy on normalised observations. The figure is steps of the environment per second of CPU time,
updates included and start-up left out.

    taskset -c 0 python benchmarks/ars.py
"""

import argparse
import time

import numpy as np
import torch
from sb3_contrib import ARS
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

from athletic.learning.search.any_task import GymTask, settings_for
from athletic.learning.search.rollouts import rollouts
from athletic.learning.search.trainer import Trainer
from athletic.parallel import cores

SETTINGS = settings_for("ars", {})


def ours(name: str, seed: int, steps: int) -> float:
    task = GymTask(name)
    trainer = Trainer(task, SETTINGS, seed)
    with rollouts(task) as roll:
        began = time.process_time()
        while trainer.steps < steps:
            trainer.advance(roll)
        return trainer.steps / (time.process_time() - began)


def peer(name: str, seed: int, steps: int) -> float:
    model = ARS(
        "LinearPolicy",
        VecNormalize(make_vec_env(name, seed=seed), norm_reward=False),
        n_delta=SETTINGS.batch,
        n_top=SETTINGS.top,
        learning_rate=SETTINGS.step,
        delta_std=SETTINGS.noise,
        seed=seed,
        device="cpu",
    )
    began = time.process_time()
    model.learn(steps)
    return model.num_timesteps / (time.process_time() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--env", default="HalfCheetah-v5")
    parser.add_argument("--steps", type=int, default=30_000, help="at least so many in each turn")
    parser.add_argument("--turns", type=int, default=5)
    given = parser.parse_args()
    if cores() > 1:
        parser.error("run it on one core, with taskset: the CPU time of workers would not be counted")
    torch.set_num_threads(1)
    rates = np.array([[run(given.env, seed, given.steps) for run in (ours, peer)] for seed in range(given.turns)])
    rows = {"athletic, steps/s": rates[:, 0], "sb3-contrib, steps/s": rates[:, 1], "ratio": rates[:, 0] / rates[:, 1]}
    for name, values in rows.items():
        print(f"{name:22}{np.median(values):9.2f}  ({values.min():.2f} to {values.max():.2f})")


if __name__ == "__main__":
    main()
