"""Recordings of a walking robot, as the frames from which a dynamics model learns."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from athletic.errors import UserError
from athletic.learning.network import Floats
from quadruped_locomotion.learned.interface import make_interface
from quadruped_locomotion.learned.odometry import MAX_ODOMETRY_AGE
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.model_based.policy import cycles_per_step
from quadruped_locomotion.model_based.state import TRUNK, make_state
from quadruped_locomotion.training.walks import RecordedWalk, read_walks


def recorded_runs(path: Path, robot: Quadruped) -> list[Floats]:
    """Whatever controller walked. A recording's steps may begin in any cycle, so each stretch gives several runs."""
    runs = [run for walk in read_walks(path, robot) for run in _runs(walk, robot)]
    if not runs:
        topic = robot.settings.odometry_topic
        raise UserError(f"{path} holds no walking with Odometry on {topic} stamped by the robot's clock")
    return runs


def _runs(walk: RecordedWalk, robot: Quadruped) -> Iterator[Floats]:
    interface, cycles, (stamps, velocities) = make_interface(robot), cycles_per_step(robot), walk.odometry
    newest = np.maximum(np.searchsorted(stamps, walk.stamp, "right") - 1, 0)
    readings = zip(
        walk.position, walk.targets, walk.orientation, walk.angular_velocity, velocities[newest], strict=True
    )
    # A control is the joints' targets, on the scale on which a state has their angles.
    rows = np.array(
        [
            [make_state(interface, angles, tuple(attitude), spin, velocity) for angles in (measured, targets)]
            for measured, targets, attitude, spin, velocity in readings
        ]
    )
    tracked = np.flatnonzero(np.abs(walk.stamp - stamps[newest]) <= MAX_ODOMETRY_AGE * 1e9)
    for stretch in np.split(tracked, np.flatnonzero(np.diff(tracked) > 1) + 1):
        for first in range(min(cycles, len(stretch) - cycles)):
            steps = stretch[first : first + (len(stretch) - first) // cycles * cycles].reshape(-1, cycles)
            yield np.hstack([rows[steps[:, 0], 0], rows[steps, 1, len(TRUNK) :].mean(axis=1)])
