"""An episode of the task under the sampling planner, which here is never late."""

import time
from typing import NamedTuple

import numpy as np

from athletic.arrays import Array
from athletic.learning.network import Floats
from athletic.learning.search.rollouts import Episode
from athletic.vectors import roll_pitch_yaw
from quadruped_locomotion.estimator import Estimator
from quadruped_locomotion.messages import Estimate, Imu, Legs
from quadruped_locomotion.model_based.policy import ModelBased
from quadruped_locomotion.model_based.settings import STEP
from quadruped_locomotion.model_based.state import ANGLE_UNIT
from quadruped_locomotion.simulation import read_sensors
from quadruped_locomotion.training.sensing import run_period
from quadruped_locomotion.training.task import SUCCESS_SHARE, Walk

CAPTURE_PERIOD, CAPTURE_NOISE = 0.02, 0.02
"""The simulated motion capture gives a velocity this often in s, with this deviation on each axis in m/s."""


class Outing(NamedTuple):
    episode: Episode
    frames: Floats
    """(steps, states + controls), as the model learns from them."""
    plan_times: list[float]
    """[s] of the processor."""


def episode(task: Walk, policy: ModelBased, seed: int) -> Episode:
    return go_out(task, policy, seed).episode


def go_out(task: Walk, policy: ModelBased, seed: int, exploration: float = 0.0, seconds: float = 0.0) -> Outing:
    """Walk as `policy.wanted` says, for the task's own time unless `seconds` are given."""
    steps = max(round((seconds or task.settings.steps * task.interface.period) / STEP), 1)
    walk = task.variant({"action": {"cycles": policy.cycles}, "task": {"steps": steps}})
    walk.begin(random := np.random.default_rng(seed))
    plant, planner, progress = walk.arena.plant, policy.planner(seed, exploration), walk.progress
    sensors = estimator, legs, imu, capture = Estimator(walk.robot).state, Legs(), Imu(), Estimate()
    read_sensors(plant, estimator, legs, imu)
    between = max(round(CAPTURE_PERIOD * walk.robot.settings.simulation.rate), 1)
    states, actions, plan_times, total, path = [], [], [], 0.0, [plant.qpos[:7].copy()]
    for step in range(steps):
        policy.moved(Estimate(velocity=capture.velocity + random.normal(0, CAPTURE_NOISE, 3)))
        action = policy.decide(walk.interface, legs, estimator.estimate, 0.0, step)
        if policy.request is not None:
            began = time.thread_time()
            policy.follower.offer(planner.plan(policy.request))
            plan_times.append(time.thread_time() - began)
        run_period(
            plant, random, walk.interface, progress, action, sensors, -step * policy.cycles % between, np.zeros(3)
        )
        total += walk.settle() * STEP / task.interface.period
        states.append(policy.state)
        actions.append(action)
        path.append(plant.qpos[:7].copy())
        progress.fell |= policy.follower.lost
        if progress.fell:
            break
    straight = np.array_equal(policy.wanted, (task.settings.speed, 0, 0))
    figures = walk.outcome() if straight else _steered(np.array(path), steps * STEP, policy.wanted, bool(progress.fell))
    frames = np.hstack([states, np.divide(actions, ANGLE_UNIT)], dtype=np.float32)
    return Outing(Episode.of(total, np.array(states), np.array(actions), **figures), frames, plan_times)


def _steered(path: Array, seconds: float, wanted: Array, fell: bool) -> dict[str, float]:
    """As `Walk.outcome`, from the true poses. The speed is along the robot's own heading, and turning counts too."""
    yaw = np.unwrap([roll_pitch_yaw(tuple(pose[3:]))[2] for pose in path])
    speed = float(np.diff(path[:, 0]) @ np.cos(yaw[1:]) + np.diff(path[:, 1]) @ np.sin(yaw[1:])) / seconds
    turn = float(yaw[-1] - yaw[0]) / seconds
    pairs = zip((speed, turn), wanted[::2], strict=True)
    success = not fell and all(got / asked >= SUCCESS_SHARE for got, asked in pairs if asked)
    return {"speed": speed, "turn": turn, "fell": float(fell), "success": float(success)}
