"""The task `walk`: go along +x at a given speed. The policy sees only the sensors; the reward is paid on the truth."""

from collections.abc import Mapping
from math import acos, isfinite
from pathlib import Path
from typing import Any

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.errors import UserError
from athletic.learning.search.policy import Policy, act
from athletic.learning.search.rollouts import Episode, Job
from athletic.records import Record, floats
from athletic.settings import merge, validate
from athletic.vectors import Quaternion, clip, compose, inverse, quaternion, roll_pitch_yaw
from hardware_interface.mujoco_plant import Plant, simulate_cycle
from quadruped_locomotion.learned.interface import Interface, make_interface, move_targets, observe, sizes
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.settings import LEARNING_DEFAULTS, QuadrupedSettings, read_robot
from quadruped_locomotion.task_settings import TaskSettings
from quadruped_locomotion.training.arena import Arena

SPEED_WINDOW = 15
"""The decisions over which the rewarded speed is averaged."""
SUCCESS_SHARE = 0.8
"""An episode is a success if the robot does not fall, and covers this share of the distance that is asked for."""
DIVERGED = 1e3
"""[m/s or rad/s]"""


class Progress(Record):
    """One episode so far."""

    settings: TaskSettings
    cycles: int
    imu_orientation: Array = floats(4)
    steps: int
    speeds: Array = floats(SPEED_WINDOW)
    fell: bool


@compiled
def reward(settings: TaskSettings, speed: float, climb_rate: float, attitude: Quaternion) -> float:
    """Zero for standing still and level, and at most 2.1 / (1 + target). Speeds are along the world's x and z."""
    target, (roll, pitch, _) = settings.speed, roll_pitch_yaw(attitude)
    pace = 2.1 / target * (1 / (1 + abs(speed - target)) - 1 / (1 + target))
    turned = 2 * acos(min(abs(attitude[0]), 1.0))
    wobble = roll * roll + pitch * pitch + climb_rate * climb_rate
    return clip(pace - settings.heading_cost * turned * turned - settings.wobble_cost * wobble, -3.0, 3.0)


@compiled
def sense(plant: Plant, interface: Interface, progress: Progress) -> Array:
    attitude = compose(quaternion(plant.bench.orientation), inverse(quaternion(progress.imu_orientation)))
    return observe(interface, plant.joints[0], attitude, 0.0, plant.foot_force)


@compiled
def advance(
    plant: Plant, random: np.random.Generator, interface: Interface, progress: Progress, action: Array
) -> float:
    """Carry out one decision, and give its reward."""
    for _ in range(progress.cycles):
        run_cycle(plant, random, interface, progress, action)
    return _settle(plant, progress)


@compiled
def run_cycle(
    plant: Plant, random: np.random.Generator, interface: Interface, progress: Progress, action: Array
) -> None:
    """One of a decision's control cycles."""
    move_targets(interface, action, interface.period / progress.cycles)
    for j in range(len(interface.targets)):
        plant.command[0, j] = interface.targets[j]
    simulate_cycle(plant, random)
    if plant.bench.overheated or (plant.sensordata[0] > 0 and not progress.settings.trunk_may_touch):
        progress.fell = True


@compiled
def _settle(plant: Plant, progress: Progress) -> float:
    settings = progress.settings
    attitude = quaternion(plant.qpos[3:])
    roll, pitch, _ = roll_pitch_yaw(attitude)
    if not max(abs(roll), abs(pitch)) < settings.max_tilt:
        progress.fell = True
    progress.speeds[progress.steps % SPEED_WINDOW] = plant.qvel[0]
    progress.steps += 1
    total = 0.0
    for i in range(SPEED_WINDOW):
        total += progress.speeds[i]
    speed = total / min(progress.steps, SPEED_WINDOW)
    return reward(settings, speed, plant.qvel[2], attitude) - settings.fall_cost * progress.fell


@compiled
def _episode(
    plant: Plant,
    random: np.random.Generator,
    interface: Interface,
    progress: Progress,
    policy: Policy,
    observations: Array,
    actions: Array,
) -> float:
    """Fill in rows until there are no more, or the robot falls."""
    total = 0.0
    for step in range(len(actions)):
        observation = sense(plant, interface, progress)
        action = act(policy, observation, step * interface.period)
        total += advance(plant, random, interface, progress, action)
        for i in range(len(observation)):
            observations[step, i] = observation[i]
        for j in range(len(action)):
            actions[step, j] = action[j]
        if progress.fell:
            break
    return total


class Walk:
    def __init__(self, robot: str = "go2", given: Mapping[str, Any] | None = None) -> None:
        """`robot` is a name or a YAML file, and `given` overrides its settings."""
        self._recipe = str(Path(robot).absolute()) if Path(robot).is_file() else robot, given
        values = merge(LEARNING_DEFAULTS, read_robot(robot, given or {}))
        self.robot = load_quadruped(validate(QuadrupedSettings, values))
        self.settings, self.interface = self.robot.settings.task, make_interface(self.robot)
        self.observations, self.actions = sizes(self.robot)
        self.arena = Arena(self.robot, 0)
        self.begin(np.random.default_rng(0))

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Walk, self._recipe

    def variant(self, changes: Mapping[str, Any]) -> "Walk":
        """The same task with some settings changed."""
        return Walk(self._recipe[0], merge(self._recipe[1] or {}, changes))

    def begin(self, random: np.random.Generator) -> None:
        """Start an episode, whose terrain, first pose and noise are drawn from `random`."""
        robot = self.robot
        if robot.settings.terrain.kind != "flat":
            self.arena = Arena(robot, int(random.integers(2**63)))
        self.arena.begin(random)
        self.interface.targets = self.interface.stance
        self.progress = Progress(
            settings=self.settings, cycles=robot.settings.action.cycles, imu_orientation=robot.body.imu_orientation
        )

    def observe(self) -> Array:
        return sense(self.arena.plant, self.interface, self.progress)

    def step(self, action: Array) -> float:
        return self._checked(advance(self.arena.plant, self.arena.random, self.interface, self.progress, action))

    def settle(self) -> float:
        """End a decision whose cycles were run by `run_cycle`, and give its reward."""
        return self._checked(_settle(self.arena.plant, self.progress))

    def outcome(self) -> dict[str, float]:
        """From the simulator's truth. A fall ends the walk and not the clock, so falling forwards earns no speed."""
        progress = self.progress
        steps = self.settings.steps if progress.fell else max(progress.steps, 1)
        speed = float(self.arena.data.qpos[0] / (steps * self.interface.period))
        success = not progress.fell and speed >= SUCCESS_SHARE * self.settings.speed
        return {"speed": speed, "fell": float(progress.fell), "success": float(success)}

    def rollout(self, job: Job) -> Episode:
        self.begin(np.random.default_rng(job.seed))
        steps = min(job.horizon or self.settings.steps, self.settings.steps)
        observations, actions = np.empty((steps, self.observations)), np.empty((steps, self.actions))
        parts = self.arena.plant, self.arena.random, self.interface, self.progress
        total = self._checked(_episode(*parts, job.policy, observations, actions))
        taken = self.progress.steps
        return Episode.of(total, observations[:taken], actions[:taken], **self.outcome())

    def _checked(self, earned: float) -> float:
        if not (isfinite(earned) and np.abs(self.arena.data.qvel[:18]).max() < DIVERGED):
            raise UserError("the simulation diverged; lower the gains or raise the armature")
        return earned
