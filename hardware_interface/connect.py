"""From `hardware:=` to a backend for motors, real or emulated."""

from functools import partial
from pathlib import Path

from athletic.clock import SteadyClock
from athletic.errors import require
from athletic.plugins import user_class
from hardware_interface.backend import Backend
from hardware_interface.ros2_control import Ros2ControlBackend
from hardware_interface.settings import HardwareSettings
from hardware_interface.tmotor.serial_adapter import PORT_NAME


def check_libraries(settings: HardwareSettings) -> None:
    """Say what to install for this backend, or what is wrong with the user's own."""
    if settings.backend == "unitree":
        require("cyclonedds", "unitree")
    if settings.backend == "can":
        require("can", "can")
        require("serial", "can")
    if settings.backend == "custom":
        _custom_class(settings)


def connect(settings: HardwareSettings, folder: Path) -> Backend:
    """`folder` is where an emulator has put its port."""
    if settings.hardware == "custom":
        return _custom_class(settings)(settings)
    check_libraries(settings)
    if settings.hardware == "ros2_control":
        from hardware_interface.driver_topics import DriverTopics

        return Ros2ControlBackend(settings, partial(DriverTopics, settings), SteadyClock())

    if settings.backend == "unitree":
        from hardware_interface.unitree.backend import UnitreeBackend
        from hardware_interface.unitree.dds import DdsLink
        from hardware_interface.unitree.heartbeat import Heartbeat

        return UnitreeBackend(settings, DdsLink(settings, folder), SteadyClock(), Heartbeat(folder))

    from hardware_interface.tmotor.backend import CanBackend, open_bus

    if settings.hardware == "can":
        return CanBackend(settings, open_bus(settings.can), SteadyClock())
    port = settings.can.model_copy(
        update={"interface": "slcan", "channel": str(folder / PORT_NAME), "zeroing_time": 0.05}
    )
    return CanBackend(settings.model_copy(update={"can": port}), open_bus(port, sleep_after_open=0), SteadyClock())


def _custom_class(settings: HardwareSettings) -> type:
    return user_class(settings.custom.backend, "backend", ("now", "exchange", "home", "enable", "disable", "close"))
