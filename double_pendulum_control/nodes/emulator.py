"""The emulated motors, with the pendulum on their shafts."""

from athletic.ros.part import Run
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.plant import Plant
from hardware_interface.emulator_part import EmulatorPart


class PendulumEmulator(EmulatorPart):
    def __init__(self, run: Run[PendulumConfig]) -> None:
        super().__init__(run, Plant(run.settings.plant).step)
