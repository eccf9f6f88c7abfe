"""A quadruped under a learned policy."""

import numpy as np

from hardware_interface.shaping import CommandShaper
from quadruped_locomotion.config import configure
from quadruped_locomotion.estimator import Estimator
from quadruped_locomotion.learned.policy_files import load_policy
from quadruped_locomotion.messages import Imu, Legs
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.settings import GAIN_SETS
from quadruped_locomotion.world import build_world


class Loop:
    """The graph's objects without ROS, from the moment of arming."""

    def __init__(self, make=None, **given):
        """`make` gives the controller for a robot, in place of the policy's own."""
        config = configure({"method": "ars", **given})
        robot = load_quadruped(config)
        self.world, self.estimator, self.shaper = build_world(config), Estimator(robot), CommandShaper(config)
        self.controller = make(robot) if make else load_policy(config.method, robot).controller(robot, config.walk)
        self.command, self.targets = self.shaper.limp, []
        self.world.enable()
        self.controller.stand_up()

    def run(self, seconds):
        """Gives the level distance covered."""
        start = self.world.data.qpos[:2].copy()
        for _ in range(round(seconds * 500)):
            now = self.world.exchange(self.command)
            legs = Legs(stamp=now.stamp, position=now.position, velocity=now.velocity, foot_force=now.foot_force)
            imu = Imu(**{name: getattr(now.imu, name) for name in Imu.dtype.names})
            asked, _ = self.controller.update(legs, self.estimator.update(legs, imu))
            self.targets.append(asked.position)
            self.command = self.shaper.shape(asked.position, asked.velocity, asked.effort, GAIN_SETS[asked.gains], now)
        return np.linalg.norm(self.world.data.qpos[:2] - start)
