"""`--from-bag`: the steps that a policy would have taken, worked out from a recording of any controller."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.learning.off_policy.replay import Transitions
from athletic.recording.storage import Integers
from athletic.vectors import roll_pitch_yaw
from quadruped_locomotion.learned.history import observation_size, remember
from quadruped_locomotion.learned.interface import make_interface, scaled_angle
from quadruped_locomotion.learned.odometry import MAX_ODOMETRY_AGE
from quadruped_locomotion.learned.steps import Event, Joiner, Step
from quadruped_locomotion.messages import Estimate, Legs
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.training.sac.experience import Experience
from quadruped_locomotion.training.sac.reward import Reward
from quadruped_locomotion.training.sac.settings import WalkingSettings
from quadruped_locomotion.training.walks import RecordedWalk, read_walks

TOLERANCE = 0.08
"""[rad] RMS by which the recorded targets may differ from those of the action that stands for them."""


def recorded_transitions(bags: Sequence[Path], robot: Quadruped, settings: WalkingSettings) -> Transitions:
    experience, found = Experience(settings, Reward(robot, settings)), []
    for bag in bags:
        steps = [step for walk in read_walks(bag, robot) for step in recorded_steps(walk, robot, settings)]
        # Further beginnings let the last transitions out.
        steps += [step._replace(event=Event.BEGINS) for step in steps[-1:]] * (settings.lookahead + 1)
        usable = [one for step in steps if (one := experience.add(step)) and len(one.reward)]
        if not usable:
            raise UserError(
                f"{bag} holds nothing to learn from: the robot must stand or walk, within action.reach and "
                f"action.max_rate, while {robot.settings.odometry_topic} is published"
            )
        found += usable
    return Transitions(*map(np.concatenate, zip(*found, strict=True)))


def recorded_steps(walk: RecordedWalk, robot: Quadruped, settings: WalkingSettings) -> Iterator[Step]:
    """Of all the cycles at which the decisions could have begun, those are taken that explain the targets best."""
    interface, cycles = make_interface(robot), robot.settings.action.cycles * settings.hold
    most = interface.max_rate / robot.settings.simulation.rate
    if len(walk.stamp) <= 2 * cycles:
        return
    fits = [_fit(walk.targets, first, cycles, most) for first in range(1, cycles + 1)]
    rows, goals, errors = min(fits, key=lambda fit: fit[2].mean())
    observation = np.zeros(observation_size(len(robot.joints), settings.history), np.float32)
    joiner, legs, heading, left, fitted = Joiner(), Legs(), 0.0, 0, False
    stamps, velocities = walk.odometry
    heard = int(np.searchsorted(stamps, walk.stamp[0] - MAX_ODOMETRY_AGE * 1e9))
    for row, goal, error in zip(rows.tolist(), goals, errors, strict=True):
        stamp, new = int(walk.stamp[row]), row == rows[0]
        latest = int(np.searchsorted(stamps, stamp, "right"))
        legs.position[robot.slots], legs.velocity[robot.slots] = walk.position[row], walk.velocity[row]
        interface.targets = walk.targets[row - 1]
        estimate = Estimate(orientation=walk.orientation[row], angular_velocity=walk.angular_velocity[row])
        if left <= 0:
            heading, left, fitted = roll_pitch_yaw(tuple(walk.orientation[row]))[2], robot.settings.task.steps, False
        remember(observation, interface, legs, estimate, velocities[max(latest - 1, 0)], heading, settings.share, new)
        action = np.array([scaled_angle(interface, goal, j) for j in range(len(goal))]) / settings.share
        joiner.decided(Step(stamp, Event.FOLLOWS if fitted else Event.BEGINS, observation.copy(), action.clip(-1, 1)))
        left, fitted = left - settings.hold, bool(error < TOLERANCE and np.abs(action).max() < 1.01)
        if row == rows[-1] and walk.fell:
            joiner.decided(Step(int(walk.stamp[-1]), Event.FELL, observation.copy(), 0 * action))
            latest = int(np.searchsorted(stamps, walk.stamp[-1]))
        for sample in range(heard, heard := min(latest + 1, len(stamps))):
            joiner.moved(int(stamps[sample]), velocities[sample])
        yield from joiner.joined()


def _fit(targets: Array, first: int, cycles: int, most: float) -> tuple[Integers, Array, Array]:
    """For each decision: its first row, the targets that it would have asked for, and the error that they leave."""
    rows = np.arange(first, len(targets) - cycles + 1, cycles)
    actual, start = targets[rows[:, None] + np.arange(cycles)], targets[rows - 1, None]
    reach = most * np.arange(1, cycles + 1)[:, None]
    # The last target is exact for a policy of this rate, and the mean suits a controller that is faster.
    goals = np.array([actual[:, -1], actual.mean(axis=1)])
    errors = np.sqrt(np.mean((start + (goals[:, :, None] - start).clip(-reach, reach) - actual) ** 2, axis=(2, 3)))
    return rows, goals[errors.argmin(axis=0), np.arange(len(rows))], errors.min(axis=0)
