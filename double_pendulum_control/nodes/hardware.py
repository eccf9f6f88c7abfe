"""The hardware node, with the pendulum as its simulator."""

from typing import cast

from double_pendulum_control.config import PendulumConfig
from hardware_interface.backend import Backend
from hardware_interface.node import HardwareNode
from hardware_interface.settings import HardwareSettings
from hardware_interface.simulated import SimulatedBackend


class PendulumHardware(HardwareNode):
    def simulator(self, settings: HardwareSettings) -> Backend:
        from double_pendulum_control.plant import Plant

        return SimulatedBackend(settings, Plant(cast(PendulumConfig, settings).plant).step)
