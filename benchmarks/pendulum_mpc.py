"""`controller:=mpc` from random states and on random pendulums, and the processor time of its solves.

If DFKI's `double_pendulum` package can be imported, its own 2025 simulation is run on the same controller too.

    python benchmarks/pendulum_mpc.py --seed 1000
"""

import argparse
import importlib.util
import time
from contextlib import suppress

import numpy as np
from pendulum import original_parameters, random_pendulums

from athletic.errors import UserError
from double_pendulum_control.benchmark.batch import Pipeline
from double_pendulum_control.benchmark.episode import run_episode
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.benchmark.scoring import score
from double_pendulum_control.benchmark.sweeps import Variation
from double_pendulum_control.config import PendulumConfig, configure
from double_pendulum_control.loop import ControlLoop
from double_pendulum_control.mpc.planner import Planner
from double_pendulum_control.plant import GOAL, PERIOD

BALANCED = (0.1, 0.1, 0.5, 0.5)
"""The goal box of 2023. A run is balanced from when it stays inside, and is watched for 4 s."""
SOLVES: list[float] = []


def time_solves() -> None:
    answer = Planner.answer

    def timed(planner: Planner, *request: object) -> object:
        began, solves = time.thread_time(), planner.solves
        plan = answer(planner, *request)
        if planner.solves > solves:
            SOLVES.append(1000 * (time.thread_time() - began))
        return plan

    Planner.answer = timed


def random_starts(config: PendulumConfig, count: int, seed: int) -> None:
    pipeline, times, speeds = Pipeline(config), [], []
    starts = np.random.default_rng(seed).uniform(-1, 1, (count, 4)) * [np.pi, np.pi, 10, 10]
    SOLVES.clear()
    for batch in pipeline.batches([Variation(config.plant, start=start) for start in starts]):
        errors = pipeline.run(batch, round(4 / PERIOD))[0] - GOAL
        errors[..., :2] = (errors[..., :2] + np.pi) % (2 * np.pi) - np.pi
        outside = (np.abs(errors) >= BALANCED).any(axis=2)
        times += [PERIOD * (np.flatnonzero(run).max(initial=-1) + 1) for run in outside]
        speeds += list(np.abs(errors[..., 2:]).max(axis=(1, 2)))
    print(
        f"{config.robot}, {config.rules} rules: {np.sum(np.array(times) <= 3)} of {count} balanced within 3 s "
        f"(median {np.median(times):.2f} s, longest {max(times):.2f} s); {np.sum(np.array(speeds) > 20)} pass 20 rad/s"
    )
    median, tail, longest = np.percentile(SOLVES, [50, 99, 100])
    print(f"  {len(SOLVES)} solves: median {median:.1f} ms, 99th percentile {tail:.1f} ms, longest {longest:.1f} ms")


def other_pendulums() -> None:
    configs, scores = random_pendulums("mpc"), []
    for config in configs:
        with suppress(UserError):
            scores.append(score(run_episode(config), config.model, RULES["2023"]).score)
    print(
        f"{len(scores)} of {len(configs)} random pendulums get a plan, and {np.count_nonzero(scores)} are up within "
        f"10 s; the median score is {np.median(scores):.3f}"
    )


def beside_the_original(robot: str) -> None:
    """With the seed of the published table."""
    from double_pendulum.controller.abstract_controller import AbstractController
    from double_pendulum.controller.global_policy_testing_controller import GlobalPolicyTestingControllerV2
    from double_pendulum.model.model_parameters import model_parameters
    from double_pendulum.model.plant import DoublePendulumPlant
    from double_pendulum.simulation.simulation import Simulator

    config = configure({"robot": robot, "rules": "2025", "controller": "mpc", "sensors": {"seed": 777}})
    loop, sent = ControlLoop(config), np.zeros(2)
    ours = run_episode(config, loop=loop)
    loop.reset()

    class Entry(AbstractController):
        def get_control_output_(self, x: np.ndarray, t: float) -> np.ndarray:
            sent[:] = loop.answer(round(t / PERIOD) * round(PERIOD * 1e9), np.array([[*x, *sent]]))[1][0].clip(-6, 6)
            return sent.copy()

    values = original_parameters(config.model)
    parameters = model_parameters(cfric=values.pop("coulomb_fric"), **values, torque_limit=[6.0, 6.0])
    parameters.set_motor_inertia(0.0)
    np.random.seed(777)  # noqa: NPY002
    judge = GlobalPolicyTestingControllerV2(Entry(), n_disturbances=15, t_max=60, reset_length=0.2, mpar=parameters)
    judge.init()
    simulator = Simulator(DoublePendulumPlant(model_pars=parameters))
    theirs = np.array(simulator.simulate(0.0, np.zeros(4), 60.0, PERIOD, judge, "runge_kutta")[1])
    print(
        f"{robot}, 2025 rules, seed 777: {score(ours, config.plant, RULES['2025']).score:.3f}; the original's "
        f"simulation differs by at most {np.abs(theirs[: len(ours.state)] - ours.state).max():.1e}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--states", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rules", default="2023")
    options = parser.parse_args()
    time_solves()
    for robot in ("acrobot", "pendubot"):
        config = configure({"robot": robot, "rules": options.rules, "controller": "mpc"})
        random_starts(config, options.states, options.seed)
        if importlib.util.find_spec("double_pendulum"):
            beside_the_original(robot)
    other_pendulums()


if __name__ == "__main__":
    main()
