"""Driving with keys, wherever they are typed."""

from functools import partial
from typing import Any

import numpy as np
from geometry_msgs.msg import Twist
from rcl_interfaces.srv import SetParametersAtomically
from rclpy.parameter import Parameter
from std_msgs.msg import String
from std_srvs.srv import Trigger

from athletic.ros.node import LATCHED
from athletic.ros.part import Run
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.nodes.base import QuadrupedNode
from quadruped_locomotion.settings import STAND

HELP = {
    "up, down": "faster, slower",
    "left, right": "turn",
    "a, d": "sideways",
    "space": "stop",
    "g": "next gait",
    "u, l": "stand up, lie down",
    "x": "emergency stop",
    "r, h, m": "reset, home, arm",
}
_STEPS = {
    "up": (0.1, 0, 0),
    "down": (-0.1, 0, 0),
    "a": (0, 0.1, 0),
    "d": (0, -0.1, 0),
    "left": (0, 0, 0.25),
    "right": (0, 0, -0.25),
}
_LEARNED_LIMITS = (1.0, 0.0, 1.0)
"""A learned policy has no gait to give them, and keeps to its own."""
_SERVICES = {"u": "stand_up", "l": "lie_down", "x": "emergency_stop", "r": "reset", "h": "home", "m": "arm"}


class PilotNode(QuadrupedNode):
    """Repeats the chosen velocity on `cmd_vel`. At zero it falls silent, so that the robot stands or obeys others."""

    def __init__(self, run: Run[QuadrupedConfig]) -> None:
        super().__init__(run)
        self.velocity, self.gait, self.mode = np.zeros(3), self.config.gait, ""
        self._moving = False
        self._cmd_vel = self.create_publisher(Twist, "cmd_vel", 1)
        self._callers = {key: self.create_client(Trigger, name) for key, name in _SERVICES.items()}
        self._tuner = self.create_client(SetParametersAtomically, "leg_controller/set_parameters_atomically")
        self.create_subscription(String, "mode", self._mode_changed, LATCHED)
        self.every(0.05, self._repeat)

    def press(self, key: str) -> None:
        if key in _STEPS and self.mode != "active":
            self.say("the robot is not standing; u stands it up")
        elif key in _STEPS:
            limits = np.array(_LEARNED_LIMITS if self.config.learned else self.config.gaits[self.gait].max_velocity)
            self.velocity = (self.velocity + _STEPS[key]).clip(-limits, limits).round(6) + 0.0
            self.say(self.describe())
        elif key == "g":
            gaits = [name for name in self.config.gaits if name != STAND] or [STAND]
            gait = gaits[(gaits.index(self.gait) + 1) % len(gaits)] if self.gait in gaits else gaits[0]
            request = SetParametersAtomically.Request(parameters=[Parameter("gait", value=gait).to_parameter_msg()])
            self._tuner.call_async(request).add_done_callback(partial(self._gait_answered, gait))
            self.velocity[:] = 0
        elif key == " ":
            # One zero is sent in any case, for a robot that walks by itself.
            self.velocity[:], self._moving = 0, True
            self.say(self.describe())
        elif key in _SERVICES:
            self.velocity[:] = 0
            self._call(key)

    def describe(self) -> str:
        forward, left, turn = self.velocity
        return f"{self.gait}: forward {forward:.1f} m/s, left {left:.1f} m/s, turning {turn:.2f} rad/s"

    def _call(self, key: str) -> None:
        if self._callers[key].service_is_ready():
            self._callers[key].call_async(Trigger.Request()).add_done_callback(partial(self._answered, key))
        else:
            self.say(f"{_SERVICES[key]}: nobody offers it yet", error=True)

    def _answered(self, key: str, answer: Any) -> None:
        response = answer.result()
        self.say(f"{_SERVICES[key]}: {'accepted' if response.success else response.message}", not response.success)

    def _gait_answered(self, gait: str, answer: Any) -> None:
        result = answer.result().result
        if result.successful:
            self.gait = gait
        self.say(self.describe() if result.successful else result.reason, not result.successful)

    def _mode_changed(self, mode: String) -> None:
        """A robot that is stood up again must not walk off at the speed from before."""
        self.mode = mode.data
        self.velocity[:] = 0

    def _repeat(self) -> None:
        moved, self._moving = self._moving, bool(self.velocity.any())
        if moved or self._moving:
            twist = Twist()
            twist.linear.x, twist.linear.y, twist.angular.z = self.velocity.tolist()
            self._cmd_vel.publish(twist)
