"""The process behind `hardware:=emulated`. It is no ROS node: the hardware node reaches it only as it would a Go2."""

import time

import numpy as np

from athletic.ros.part import Part, Run
from hardware_interface.unitree.dds import DdsLink
from hardware_interface.unitree.emulator import Go2Emulator
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.world import build_world

_LEAD = 0.35
"""The share of a period by which the state is made before the hardware node's timer, which then finds it fresh."""


class QuadrupedEmulator(Part):
    def __init__(self, run: Run[QuadrupedConfig]) -> None:
        super().__init__(run)
        self._period = run.settings.period
        world = build_world(run.settings)
        self._link = DdsLink(run.settings, run.folder.path, robot=True)
        self._robot = Go2Emulator(run.settings, world, self._link, self.say)

    def poll(self) -> None:
        """Periods that this computer misses are skipped, so the robot never moves unanswered in a burst."""
        time.sleep(self._period - (time.monotonic() + _LEAD * self._period) % self._period)
        self._robot.cycle()

    def close(self) -> None:
        self._link.close()
        x, y, z, _, i, j, _ = self._robot.world.data.qpos[:7]
        tilt = np.arccos(np.clip(1 - 2 * (i * i + j * j), -1, 1))
        self.say(f"the robot ends at x {x:.2f} m, y {y:.2f} m, {z:.2f} m high, tilted by {tilt:.2f} rad")
