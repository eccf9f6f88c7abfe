"""The plant's speed, the time to plan a swing-up, and the scores of `tvlqr`.

If DFKI's `double_pendulum` package and its `cppilqr` module can be imported, their simulator and their iLQR, with
the settings of their own example, are timed in the same run.

    python benchmarks/pendulum.py
"""

import importlib.util
import time
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from athletic.errors import UserError
from double_pendulum_control.benchmark.episode import run_episode
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.benchmark.scoring import score
from double_pendulum_control.config import PendulumConfig, configure
from double_pendulum_control.controllers.tvlqr import Tvlqr
from double_pendulum_control.model import Model
from double_pendulum_control.plant import GOAL, PERIOD, Plant

ORIGINAL_COSTS = {
    "acrobot": {
        "sCu": [99.79] * 2,
        "sCp": [20.70, 77.00],
        "sCv": [0.1557, 5.422],
        "fCp": [382.6, 7053],
        "fCv": [58.98, 90.15],
    },
    "pendubot": {"sCu": [1.0] * 2, "sCp": [0.1, 0.2], "sCv": [0.0] * 2, "fCp": [10.0, 20.0], "fCv": [10.0, 20.0]},
}


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The median processor time."""
    times = []
    for _ in range(repeats):
        start = time.thread_time()
        work()
        times.append(time.thread_time() - start)
    return float(np.median(times))


def original_parameters(model: Model) -> dict:
    pairs = {"mass": "m", "length": "l", "com": "r", "inertia": "I", "damping": "b", "coulomb_fric": "cf"}
    return {name: [getattr(model, f"{key}1"), getattr(model, f"{key}2")] for name, key in pairs.items()}


def time_plants(with_original: bool) -> None:
    model = configure({"rules": "2024"}).model
    plant, start, torques = Plant(model), np.zeros(4), np.random.default_rng(0).normal(size=(10**6, 2))
    print(f"plant, a rollout:           {len(torques) / seconds(lambda: plant.rollout(start, torques)):12,.0f} steps/s")
    few = list(torques[:100_000])
    print(
        f"plant, a call per step:     {len(few) / seconds(lambda: [plant.step(start, u) for u in few]):12,.0f} steps/s"
    )
    if with_original:
        from double_pendulum.model.plant import DoublePendulumPlant
        from double_pendulum.simulation.simulation import Simulator

        original = Simulator(DoublePendulumPlant(**original_parameters(model)))
        rate = 2000 / seconds(lambda: [original.step(u, PERIOD, "runge_kutta") for u in few[:2000]])
        print(f"original, a call per step:  {rate:12,.0f} steps/s")


def original_plan(config: PendulumConfig) -> None:
    from double_pendulum.trajectory_optimization.ilqr.ilqr_cpp import ilqr_calculator

    solver = ilqr_calculator()
    solver.set_model_parameters(**original_parameters(config.model), torque_limit=list(5.0 * np.eye(2)[config.driven]))
    solver.set_parameters(N=6000, dt=0.001, max_iter=100_000, max_regu=1e6)
    solver.set_cost_parameters(**ORIGINAL_COSTS[config.robot])
    solver.set_start([0.0] * 4)
    solver.set_goal(list(GOAL))
    solver.compute_trajectory()


def time_planners(with_original: bool) -> None:
    for rules in ("2023", "2024"):
        for robot in ("acrobot", "pendubot"):
            config = configure({"robot": robot, "rules": rules})
            result = score(run_episode(config), config.model, RULES[rules])
            line = f"{rules} {robot:9} score {result.score:.3f}, planned in {seconds(lambda c=config: Tvlqr(c)):.2f} s"
            if with_original and rules == "2023":
                line += f" (original: {seconds(lambda c=config: original_plan(c), 1):.0f} s)"
            print(line, flush=True)


def random_pendulums(controller: str, count: int = 30) -> list[PendulumConfig]:
    """Random rigid bodies, none of which a planner was tuned on."""
    random, configs = np.random.default_rng(2027), []
    for index in range(count):
        mass, length, share = random.uniform(0.3, 0.9, 2), random.uniform(0.15, 0.4, 2), random.uniform(0.5, 1, 2)
        centre = share * length
        values = {
            "m": mass,
            "l": length,
            "r": centre,
            "I": mass * (centre**2 + random.uniform(0.01, 0.08, 2) * length**2),
        }
        model = {f"{name}{link + 1}": pair[link] for name, pair in values.items() for link in range(2)}
        robot = ("acrobot", "pendubot")[index % 2]
        configs.append(configure({"robot": robot, "model": model, "controller": controller}))
    return configs


def time_other_pendulums(count: int = 30) -> None:
    times, scores = [], []
    for config in random_pendulums("tvlqr", count):
        with suppress(UserError):
            times.append(seconds(lambda c=config: Tvlqr(c), 1))
            scores.append(score(run_episode(config), config.model, RULES["2023"]).score)
    print(
        f"{len(times)} of {count} random pendulums get a plan, in {np.median(times):.2f} s (at most {max(times):.2f})"
    )
    print(f"{np.count_nonzero(scores)} are up within 10 s; the median score is {np.median(scores):.3f}")


if __name__ == "__main__":
    time_plants(importlib.util.find_spec("double_pendulum") is not None)
    time_planners(importlib.util.find_spec("cppilqr") is not None)
    time_other_pendulums()
