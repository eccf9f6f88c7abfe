"""The topics of training on the robot. `docs/walking-sac.md` gives their layouts."""

from array import array

import numpy as np
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import JointState

from athletic.ros.joint_messages import nanoseconds
from athletic.ros.node import BACKLOG, make_header
from quadruped_locomotion.learned.steps import Event, Step

RETAINED = QoSProfile(depth=BACKLOG, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""So that a subscriber who comes late, or comes back, gets what it has missed."""


def write_step(step: Step, *tags: int) -> JointState:
    position, velocity, effort = (array("d", part.tolist()) for part in (step.observation, step.velocity, step.action))
    header = make_header(step.stamp, " ".join([step.event.name.lower(), *map(str, tags)]))
    return JointState(header=header, position=position, velocity=velocity, effort=effort)


def read_step(message: JointState) -> tuple[Step, list[int]]:
    """The step and its tags. Raises ValueError for anything else."""
    event, *tags = message.header.frame_id.split(" ")
    observation, action, velocity = (
        np.array(message.position, np.float32),
        *map(np.array, (message.effort, message.velocity)),
    )
    if event.upper() not in Event.__members__ or len(velocity) != 3:
        raise ValueError("it is not laid out as a step")
    if not np.isfinite(observation.sum() + action.sum() + velocity.sum()):
        raise ValueError("it holds NaN or infinity")
    return Step(nanoseconds(message.header), Event[event.upper()], observation, action, velocity), list(map(int, tags))
