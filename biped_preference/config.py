"""Everything that describes one run of the biped, and how defaults, files and arguments combine into it."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from athletic.errors import unknown
from athletic.paths import config_file
from athletic.ros.settings import TopicName
from athletic.settings import Settings, merge, read_yaml, validate
from biped_preference.gait import Action
from biped_preference.model import JOINTS
from hardware_interface.settings import HardwareSettings, check_joint_names

PD_GAINS = "pd"
"""The set of gains with which the robot stands, and with which joint PD walks."""

_BACKENDS = ("sim", "can", "ros2_control", "custom")
_Turn = Annotated[float, Field(ge=-1, le=1)]


class Spring(Settings):
    """A spring foot slides along the shin. Unloaded, the leg is as long as with a point foot."""

    stiffness: float = Field(ge=1e3, le=1e5, description="N/m")
    damping: float = Field(ge=0, le=2e3, description="N s/m")
    travel: float = Field(gt=0, le=0.1, description="m")
    mass: float = Field(ge=0.05, le=0.4, description="kg, taken from the shin")


class PlantSettings(Settings):
    """What only the simulator knows."""

    friction: float = Field(gt=0, le=3)
    spring: Spring
    pitch_bias: float = Field(ge=0, le=0.1, description="rad, constant and of random sign")
    pitch_rate_noise: float = Field(ge=0, le=1, description="rad/s")


class PushOff(Settings):
    """The motion that starts a walk, with both feet on the ground. It gathers speed steadily."""

    change: tuple[_Turn, _Turn, _Turn, _Turn] = Field(description="rad that each joint turns from the home pose")
    time: float = Field(ge=0.2, le=2, description="s")


class BipedConfig(HardwareSettings):
    feet: Literal["point", "spring"]
    controller: Literal["pd_feedforward", "pd", "feedback_linearisation"]
    bandwidth: float = Field(gt=0, le=100)
    """Of feedback linearisation, in rad/s."""
    lean_gain: float = Field(ge=0, le=1)
    """The forward lean, in rad, after a step that was overdue by its whole planned duration."""
    gait: str
    """The gait file that the controller node starts with. If empty, a gait is solved for `action`."""
    action: Action
    start: bool
    """Whether to walk off unasked once armed and standing."""
    pitch_topic: TopicName
    pitch_timeout: float = Field(gt=0, le=10)
    """The greatest age of a pitch reading, in s."""
    push_off: PushOff
    plant: PlantSettings

    @model_validator(mode="after")
    def _check_sensors(self) -> "BipedConfig":
        if self.sensors.position_step:
            raise ValueError("sensors.position_step is not simulated for the biped; use sensors.position_noise")
        return self


@cache
def _defaults() -> dict[str, Any]:
    return read_yaml(config_file("biped/defaults.yaml"))


def configure(given: Mapping[str, Any] | None = None) -> BipedConfig:
    """Complete and check settings such as `{"feet": "spring", "sensors": {"seed": 3}}`."""
    values = merge(_defaults(), given or {})
    check_joint_names(values["joints"], JOINTS)
    for name in values["gains"] if isinstance(values["gains"], Mapping) else ():
        if name not in _defaults()["gains"]:
            raise unknown("set of gains", name, _defaults()["gains"])
    if (hardware := str(values["hardware"]).lower()) not in _BACKENDS:
        raise unknown("hardware for the biped:", hardware, _BACKENDS)
    return validate(BipedConfig, merge({"start": hardware == "sim"}, values))
