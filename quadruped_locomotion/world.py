"""The simulated robot behind `hardware:=sim` and `hardware:=emulated`."""

import mujoco
import numpy as np

from athletic.arrays import Array
from hardware_interface.mujoco_backend import MujocoBackend
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.terrain import build_terrain


class World(MujocoBackend):
    """Starts afresh when it is first switched on, so that a run does not depend on how long the nodes took to start."""

    _begun = False

    def enable(self) -> None:
        if not self._begun:
            self._begun = True
            self.restart()
        super().enable()


def build_world(config: QuadrupedConfig) -> MujocoBackend:
    """A simulated robot starts lying. An emulated one starts standing, as a Go2 does once it has booted."""
    robot = load_quadruped(config)
    pose = robot.body.stance if config.hardware == "emulated" else robot.body.folded
    boxes = build_terrain(config.terrain, config.seed)
    return World(robot.mechanism, config.simulation, pose[robot.slots], boxes, config.seed)


def true_motion(world: MujocoBackend) -> tuple[Array, Array]:
    """The root link's position and quaternion (w, x, y, z), and its twist in its own frame."""
    pose, twist = world.data.qpos[:7].copy(), world.data.qvel[:6].copy()
    mujoco.mju_rotVecQuat(twist[:3], world.data.qvel[:3], pose[3:] * np.array([1, -1, -1, -1]))
    return pose, twist
