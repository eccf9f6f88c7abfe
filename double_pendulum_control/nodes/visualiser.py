"""The pendulum for RViz: blue under the policy, green under the LQR, with the line above which it counts as up.

The path that the MPC plans for the tip is orange.
"""

import numpy as np
from std_msgs.msg import String
from visualization_msgs.msg import Marker

from athletic.ros.joint_messages import Sample
from athletic.ros.node import LATCHED
from athletic.ros.part import Run
from athletic.ros.visualiser import Transform, VisualiserNode, points_marker
from double_pendulum_control.benchmark.rules import UP
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.geometry import AXIS, outline, urdf


class PendulumVisualiser(VisualiserNode):
    def __init__(self, run: Run[PendulumConfig]) -> None:
        config = run.settings
        super().__init__(run, urdf(config.model, config.per_joint("max_torque"), config.per_joint("max_speed")))
        self._model, self._active = config.model, ""
        self.create_subscription(String, "active_controller", lambda name: setattr(self, "_active", name.data), LATCHED)
        self._plan = np.empty((0, 4))
        if config.replans:
            from double_pendulum_control.mpc.wire import TYPE, PlanWire

            wire = PlanWire(config.driven)
            self.packed_subscription("plan", TYPE, wire.read, lambda answer: setattr(self, "_plan", answer[1].knots))

    def markers(self, joints: Sample) -> list[Marker]:
        points = [(x, 0.0, z) for x, z in outline(self._model, joints.values)]
        colour = (0.17, 0.63, 0.17, 1) if self._active == "lqr" else (0.12, 0.47, 0.71, 1)
        reach = self._model.l1 + self._model.l2
        line = [(x, 0.0, UP * reach) for x in (-reach, reach)]
        markers = [
            points_marker("links", "base_link", Marker.LINE_STRIP, points, 0.04 * reach, colour),
            points_marker("joints", "base_link", Marker.SPHERE_LIST, points, 0.1 * reach, colour),
            points_marker("up", "base_link", Marker.LINE_STRIP, line, 0.005 * reach, (0.5, 0.5, 0.5, 1)),
        ]
        if len(self._plan):
            # A line needs two points, and a plan that only balances has one.
            tips = [(x, 0.0, z) for x, z in outline(self._model, self._plan)[[0, *range(len(self._plan))], 2]]
            markers.append(
                points_marker("plan", "base_link", Marker.LINE_STRIP, tips, 0.015 * reach, (1, 0.5, 0.05, 1))
            )
        return markers

    def transforms(self, joints: Sample) -> list[Transform]:
        shoulder, elbow = ([*np.sin(angle / 2) * np.array(AXIS), np.cos(angle / 2)] for angle in joints.values[:2])
        return [
            Transform("base_link", "upper_link", (0, 0, 0), shoulder),
            Transform("upper_link", "lower_link", (0, 0, -self._model.l1), elbow),
        ]
