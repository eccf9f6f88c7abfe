"""Time the quadruped's MPC beside motion_imitation's C++ one, and the closed loop, on one core.

python benchmarks/quadruped_speed.py [--peer FOLDER_WITH_mpc_osqp] [--json]
"""

import argparse
import importlib
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from athletic.cli import print_json
from athletic.errors import UserError, plain_errors
from athletic.records import copy
from quadruped_locomotion.messages import HORIZON, Request
from quadruped_locomotion.model import Quadruped, load_quadruped
from quadruped_locomotion.planner import Planner
from quadruped_locomotion.settings import load_settings
from quadruped_locomotion.simulation import Simulation

SEEDS = range(2000, 2005)
PEER_WEIGHTS = [5, 5, 0.2, 0, 0, 10, 0, 0, 1, 1, 1, 0, 0]
"""As in its torque_stance_leg_controller.py, like its step, its weight on force and its friction below."""


def log_requests(robot: Quadruped, speed: float, push: float) -> list[Request]:
    """What the controller asks of the planner: for two seconds of trotting, or for 0.4 s from the start of a push."""
    requests = []
    for seed in SEEDS:
        simulation = Simulation(robot, seed)
        simulation.controller.set_velocity(speed, 0, 0, hold=10)
        simulation.advance(2 + 0.07 * (seed % 5))
        simulation.backend.push((0, push, 0), 0.15)
        for _ in range(200 if push else 1000):
            simulation.advance(0.002, 0.002)
            if simulation.controller.state.has_request:
                requests.append(copy(simulation.controller.state.request))
    return requests


def peer_calls(folder: Path, robot: Quadruped, requests: list[Request]) -> list[Callable[[], Any]]:
    """The same states, in the peer's terms. It holds the first step's contacts over its whole horizon."""
    sys.path.insert(0, str(folder))
    try:
        peer = importlib.import_module("mpc_osqp")
    except ImportError as error:
        raise UserError(f"{folder} holds no usable mpc_osqp module: {error}") from None
    inertia = robot.body.inertia.ravel().tolist()
    mpc = peer.ConvexMpc(robot.body.mass, inertia, 4, HORIZON, 0.025, PEER_WEIGHTS, 1e-5, peer.QPOASES)
    calls: list[Callable[[], Any]] = []
    for request in requests:
        (angles, centre, spin, velocity), goal = request.state, request.goals[0]
        feet = Rotation.from_euler("xyz", angles).inv().apply(request.feet[0] - centre)
        level = Rotation.from_euler("z", -angles[2]).apply
        now = centre, level(velocity), angles * [1, 1, 0], level(spin), request.contact[0], feet.ravel(), [0.45] * 4
        wanted = goal[1], level(goal[3]), goal[0] * [1, 1, 0], goal[2]
        calls.append(partial(mpc.compute_contact_forces, *(np.asarray(part).tolist() for part in now + wanted)))
    return calls


def microseconds(calls: list[Callable[[], Any]]) -> dict[str, float]:
    """Each call is made three times over, after one round to warm up."""
    times = []
    for call in calls * 4:
        began = time.perf_counter()
        answer = call()
        times.append(1e6 * (time.perf_counter() - began))
        if answer is None or (isinstance(answer, list) and not answer):
            raise UserError("a solver gave no answer")
    median, worst = np.percentile(times[len(calls) :], [50, 99])
    return {"median": round(median, 1), "99th_percentile": round(worst, 1)}


def realtime_factors(terrain: str, speed: float) -> dict[str, float]:
    """Simulated time over wall time, for 10 s with the estimator, sensor noise and logging."""
    robot, factors = load_quadruped(load_settings("go2", {"terrain": {"kind": terrain}})), []
    for seed in SEEDS:
        simulation = Simulation(robot, seed)
        simulation.controller.set_velocity(speed, 0, 0, hold=10)
        began = time.perf_counter()
        simulation.advance(10)
        factors.append(10 / (time.perf_counter() - began))
        if simulation.fell:
            raise UserError(f"the robot fell on {terrain} ground at {speed} m/s")
    return {"median": round(np.median(factors)), "least": round(min(factors)), "most": round(max(factors))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", type=Path, help="the folder in which motion_imitation's mpc_osqp module was built")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    robot, results = load_quadruped(load_settings()), {}
    planner = Planner(robot)
    for case, speed, push in (("0.5 m/s", 0.5, 0), ("1.5 m/s", 1.5, 0), ("pushed", 0.5, 75)):
        requests = log_requests(robot, speed, push)
        results[f"MPC in us, {case}"] = microseconds([partial(planner.plan, request) for request in requests])
        if args.peer:
            results[f"peer in us, {case}"] = microseconds(peer_calls(args.peer, robot, requests))
    for terrain, speed in (
        ("flat", 0.5),
        ("flat", 1.0),
        ("flat", 1.5),
        ("slope", 0.5),
        ("stairs", 0.5),
        ("rough", 0.5),
    ):
        results[f"real-time factor, {terrain} at {speed} m/s"] = realtime_factors(terrain, speed)
    if args.json:
        print_json(results)
    else:
        for case, figures in results.items():
            print(f"{case:40}" + "  ".join(f"{name} {value:g}" for name, value in figures.items()))


if __name__ == "__main__":
    with plain_errors():
        main()
