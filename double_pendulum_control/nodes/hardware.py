"""The hardware node, with the pendulum as its simulator."""

from typing import TYPE_CHECKING, cast

from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.labels import DISPLACED
from hardware_interface.backend import Backend
from hardware_interface.node import HardwareNode
from hardware_interface.settings import HardwareSettings

if TYPE_CHECKING:
    from double_pendulum_control.benchmark.displacements import SimulatedPendulum


class PendulumHardware(HardwareNode):
    _pendulum: "SimulatedPendulum | None" = None

    def simulator(self, settings: HardwareSettings) -> Backend:
        from double_pendulum_control.benchmark.displacements import SimulatedPendulum

        self._pendulum = SimulatedPendulum(cast(PendulumConfig, settings))
        return self._pendulum

    def running_label(self) -> str:
        return DISPLACED if self._pendulum and self._pendulum.displacing is not None else ""
