"""The process behind `hardware:=emulated`. It is no ROS node: the hardware node reaches it only as it would a Go2."""

import math
import time

from athletic.ros.part import Part, Run
from hardware_interface.unitree.dds import DdsLink
from hardware_interface.unitree.emulator import Go2Emulator
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.world import build_world

_LEAD = 0.35
"""The share of a period by which the state is made before the hardware node's timer, which then finds it fresh."""
_STRIDE = 0.1
"""[m] The path is measured in steps of this length, so that swaying does not count."""


class QuadrupedEmulator(Part):
    def __init__(self, run: Run[QuadrupedConfig]) -> None:
        super().__init__(run)
        self._period = run.settings.period
        world = build_world(run.settings)
        self._link = DdsLink(run.settings, run.folder.path, robot=True)
        self._robot = Go2Emulator(run.settings, world, self._link, self.say)
        self._truth = world.data.qpos
        self._walked, self._place, self._least_upright = 0.0, (0.0, 0.0), 1.0

    def poll(self) -> None:
        """Periods that this computer misses are skipped, so the robot never moves unanswered in a burst."""
        time.sleep(self._period - (time.monotonic() + _LEAD * self._period) % self._period)
        self._robot.cycle()
        x, y, _, _, i, j, _ = self._truth[:7].tolist()
        self._least_upright = min(self._least_upright, 1 - 2 * (i * i + j * j))
        if (step := math.dist((x, y), self._place)) > _STRIDE:
            self._walked, self._place = self._walked + step, (x, y)

    def close(self) -> None:
        """Nothing else sees the truth, so it is summed up here."""
        self._link.close()
        tilt, height = math.acos(max(self._least_upright, -1.0)), self._truth[2]
        self.say(
            f"the robot walked {self._walked:.1f} m, tilted by at most {tilt:.2f} rad, and ends {height:.2f} m high"
        )
