"""The hardware node, with MuJoCo as its simulator, and the topics `imu`, `foot_forces` and `ground_truth`."""

from athletic.ros.part import Run
from hardware_interface.backend import Backend, Measurement
from hardware_interface.node import HardwareNode
from hardware_interface.settings import HardwareSettings
from hardware_interface.supervisor import Mode, Refusal
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.nodes.base import QuadrupedNode
from quadruped_locomotion.world import build_world, true_motion

_TRUTH_PERIOD = 20_000_000


class QuadrupedHardware(HardwareNode, QuadrupedNode):
    def __init__(self, run: Run[QuadrupedConfig]) -> None:
        super().__init__(run)
        self._imu = self.packed_publisher("imu", self.wire.imu.type)
        self._foot_forces = self.packed_publisher("foot_forces", self.wire.foot_forces.type)
        self._truth, self._truth_due, self._cameras = None, 0, None
        if self.config.simulated_time and self.config.depth:
            from quadruped_locomotion.nodes.cameras import CameraPublisher

            self._cameras = CameraPublisher(self, self._world)
        if self.config.simulated_time:
            self._truth = self.packed_publisher("ground_truth", self.wire.ground_truth.type)
            self.offer("set_upright", self._set_upright)

    def simulator(self, settings: HardwareSettings) -> Backend:
        self._world = build_world(self.config)
        return self._world

    def _set_upright(self) -> None:
        """Put the simulated robot back where it began, as an operator would."""
        if self._supervisor.mode is not Mode.STANDBY:
            raise Refusal("the motors are on; call disarm and reset first")
        self._world.restart()

    def publish_sensors(self, measurement: Measurement) -> None:
        stamp, imu, forces = measurement.stamp, measurement.imu, measurement.foot_force
        assert imu is not None and forces is not None
        self._imu(self.wire.imu.encode(stamp, imu.values()))
        self._foot_forces(self.wire.foot_forces.encode(stamp, forces))
        if self._cameras:
            self._cameras.measured(stamp, self._running)
        if self._truth and stamp >= self._truth_due:
            self._truth_due = stamp + _TRUTH_PERIOD
            self._truth(self.wire.write_truth(stamp, *true_motion(self._world)))
