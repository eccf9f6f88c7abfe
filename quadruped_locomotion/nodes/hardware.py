"""The hardware node, with MuJoCo as its simulator, and the topics `imu`, `foot_forces` and `ground_truth`."""

import numpy as np
from std_srvs.srv import Trigger

from athletic.ros.part import Run
from hardware_interface.backend import Backend, Measurement
from hardware_interface.node import HardwareNode
from hardware_interface.settings import HardwareSettings
from hardware_interface.supervisor import Mode
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.nodes.base import QuadrupedNode
from quadruped_locomotion.world import build_world, true_motion

_TRUTH_PERIOD = 20_000_000


class QuadrupedHardware(HardwareNode, QuadrupedNode):
    def __init__(self, run: Run[QuadrupedConfig]) -> None:
        super().__init__(run)
        self._imu = self.sender("imu", self.wire.imu)
        self._foot_forces = self.sender("foot_forces", self.wire.foot_forces)
        self._truth = self.sender("ground_truth", self.wire.ground_truth) if self.config.simulated_time else None
        self._truth_due = 0
        self._cameras = None
        if self.config.simulated_time and self.config.depth:
            from quadruped_locomotion.nodes.cameras import CameraPublisher

            self._cameras = CameraPublisher(self, self._world)
        if self.config.simulated_time:
            self.create_service(Trigger, "set_upright", self._set_upright)

    def simulator(self, settings: HardwareSettings) -> Backend:
        self._world = build_world(self.config)
        return self._world

    def _set_upright(self, _: object, response: Trigger.Response) -> Trigger.Response:
        """Put the simulated robot back where it began, as an operator would."""
        response.success = self._supervisor.mode is Mode.STANDBY
        if response.success:
            self._world.restart()
        else:
            response.message = "the motors are on; call disarm and reset first"
        return response

    def publish_sensors(self, measurement: Measurement) -> None:
        stamp, imu, forces = measurement.stamp, measurement.imu, measurement.foot_force
        assert imu is not None and forces is not None
        self._imu(
            self.wire.imu.encode(stamp, np.concatenate((imu.orientation, imu.angular_velocity, imu.acceleration)))
        )
        self._foot_forces(self.wire.foot_forces.encode(stamp, forces))
        if self._cameras:
            self._cameras.measured(stamp, self._running)
        if self._truth and stamp >= self._truth_due:
            self._truth_due = stamp + _TRUTH_PERIOD
            self._truth(self.wire.write_truth(stamp, *true_motion(self._world)))
