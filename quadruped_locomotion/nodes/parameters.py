"""The settings that the leg controller takes as ROS parameters while it runs."""

import sys
from collections.abc import Sequence
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, ParameterDescriptor, SetParametersResult
from rclpy.parameter import Parameter

from athletic.errors import UserError
from athletic.settings import validate
from quadruped_locomotion.controller import LegController
from quadruped_locomotion.model import Quadruped, heights
from quadruped_locomotion.nodes.base import QuadrupedNode
from quadruped_locomotion.settings import STAND, ControllerSettings, Gait, QuadrupedSettings

_OF_CONTROLLER = (
    "body_height",
    "swing_height",
    "landing_speed",
    "foothold_gain",
    "acceleration",
    "yaw_acceleration",
    "command_timeout",
)
_OF_GAIT = ("period", "duty", "width")


def describe_setting(robot: Quadruped, setting: str) -> ParameterDescriptor | None:
    """The unit and the range of a writable setting; None for any other."""
    match setting.split("."):
        case ["gait"]:
            return ParameterDescriptor(description=f"one of {', '.join(robot.settings.gaits)}")
        case ["controller", name] if name in _OF_CONTROLLER:
            field = ControllerSettings.model_fields[name]
        case ["gaits", gait, name] if name in _OF_GAIT and gait != STAND:
            field = Gait.model_fields[name]
        case _:
            return None
    bounds = {key: getattr(rule, key) for rule in field.metadata for key in ("gt", "ge", "le") if hasattr(rule, key)}
    low, high = bounds.get("ge", bounds.get("gt", 0)), bounds.get("le", sys.float_info.max)
    if name == "body_height":
        low, high = heights(robot.body)
    limits = FloatingPointRange(from_value=float(low), to_value=float(high))
    return ParameterDescriptor(description=field.description or "", floating_point_range=[limits])


class GaitParameters:
    """Checks changes as it would a parameter file, and applies all of one request or none."""

    def __init__(self, node: QuadrupedNode, controller: LegController) -> None:
        self._controller = controller
        self._settings: QuadrupedSettings = node.config
        node.add_on_set_parameters_callback(self._change)

    def _change(self, parameters: Sequence[Parameter]) -> SetParametersResult:
        values = self._settings.model_dump(include=set(QuadrupedSettings.model_fields))
        for parameter in parameters:
            if parameter.name == "use_sim_time":
                continue
            *sections, name = parameter.name.split(".")
            section: Any = values
            for key in sections:
                section = section[key]
            section[name] = parameter.value
        try:
            settings = validate(QuadrupedSettings, values)
            self._controller.retune(settings)
        except UserError as error:
            return SetParametersResult(successful=False, reason=str(error))
        self._settings = settings
        return SetParametersResult(successful=True)
