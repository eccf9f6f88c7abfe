"""The quadruped for RViz: its skeleton, the planned footholds and ground forces, and its links' transforms."""

from functools import partial

import numpy as np
from visualization_msgs.msg import Marker

from athletic.ros.joint_messages import Sample
from athletic.ros.part import Run
from athletic.ros.visualiser import Transform, VisualiserNode, points_marker
from athletic.vectors import GRAVITY
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.five_bar_skeleton import FiveBarSkeleton
from quadruped_locomotion.messages import Estimate, Plan, Request
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.nodes.base import QuadrupedNode
from quadruped_locomotion.skeleton import Skeleton
from quadruped_locomotion.wire import ODOM

_PLAN_LIFE = 200_000_000
"""[ns] for which a plan is shown."""


class QuadrupedVisualiser(VisualiserNode, QuadrupedNode):
    def __init__(self, run: Run[QuadrupedConfig]) -> None:
        self._skeleton = (FiveBarSkeleton if run.settings.five_bar else Skeleton)(load_quadruped(run.settings))
        super().__init__(run, self._skeleton.description)
        wire, self._count = self.wire, len(self.robot.joints)
        self._estimate, self._asked, self._plan = Estimate(orientation=(1, 0, 0, 0)), Request(), Plan()
        self.packed_subscription("odom", wire.odom.type, wire.read_estimate, partial(setattr, self, "_estimate"))
        if self.config.learned:
            return
        self.packed_subscription("plan_request", wire.request.type, wire.read_request, partial(setattr, self, "_asked"))
        self.packed_subscription("plan", wire.plan.type, wire.read_plan, partial(setattr, self, "_plan"))

    def markers(self, joints: Sample) -> list[Marker]:
        body, request, plan = self.robot.body, self._asked, self._plan
        legs = self._skeleton.legs(self._estimate.position, self._estimate.orientation, joints.values[: self._count])
        hips = legs[[0, 1, 3, 2, 0], 0]
        bones = np.concatenate([np.repeat(chain, 2, axis=0)[1:-1] for chain in (hips, *legs)])
        footholds = arrows = np.zeros((0, 3))
        if joints.stamp - plan.stamp < _PLAN_LIFE and np.isfinite(plan.forces).all():
            # In the steps in which a foot is in the air, a request gives the place where it will land.
            footholds = request.feet[request.contact.argmin(axis=0), range(4)][~request.contact.all(axis=0)]
            # The robot's weight is drawn as twice its height.
            tips = legs[:, -1] + plan.forces[0] * 2 * body.height / (body.mass * GRAVITY)
            arrows = np.stack((legs[:, -1], tips), axis=1).reshape(-1, 3)
        size = body.foot_radius
        return [
            points_marker("robot", ODOM, Marker.LINE_LIST, bones.tolist(), size, (0.25, 0.27, 0.3, 1)),
            points_marker("footholds", ODOM, Marker.SPHERE_LIST, footholds.tolist(), 2 * size, (0.17, 0.63, 0.17, 1)),
            points_marker("forces", ODOM, Marker.LINE_LIST, arrows.tolist(), size / 2, (0.84, 0.15, 0.16, 1)),
        ]

    def transforms(self, joints: Sample) -> list[Transform]:
        return [Transform(*link) for link in self._skeleton.links(joints.values[: self._count])]
