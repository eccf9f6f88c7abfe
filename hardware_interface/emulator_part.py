"""The process behind `hardware:=emulated`. It is no ROS node: the hardware node reaches it only by serial port."""

from athletic.clock import SteadyClock
from athletic.ros.part import Part, Run
from hardware_interface.settings import HardwareSettings
from hardware_interface.simulated import Step
from hardware_interface.tmotor.emulator import MotorEmulator
from hardware_interface.tmotor.serial_adapter import PORT_NAME, SerialAdapter


class EmulatorPart(Part):
    """A robot subclasses this to supply its plant."""

    def __init__(self, run: Run[HardwareSettings], step: Step) -> None:
        super().__init__(run)
        clock = SteadyClock()
        motors = MotorEmulator(run.settings, step, clock.now(), self.say)
        motors.advance(clock.now())
        self._adapter = SerialAdapter(motors, clock, run.folder.path / PORT_NAME)

    def poll(self) -> None:
        self._adapter.poll()

    def close(self) -> None:
        self._adapter.close()
