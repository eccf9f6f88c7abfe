"""What the quadruped's nodes share."""

from collections.abc import Callable
from functools import partial
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped

from athletic.arrays import Array
from athletic.ros.fixed_layout import FixedLayout, stamp_of
from athletic.ros.joint_messages import Sample
from athletic.ros.node import NEWEST_ONLY, Node
from athletic.ros.part import Run
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.messages import Estimate, Legs
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.wire import Wire, read_odometry


class QuadrupedNode(Node):
    def __init__(self, run: Run[QuadrupedConfig]) -> None:
        self.config, self.robot = run.settings, load_quadruped(run.settings)
        self.wire, self.slots = Wire(self.robot), self.robot.slots
        super().__init__(run)

    def follow_odometry(self, use: Callable[[Estimate], None]) -> None:
        """Pass `use` each message of `odometry_topic`, whatever its frames are called."""
        self.packed_subscription(self.config.odometry_topic, self.wire.odom.type, read_odometry, use)

    def follow_velocity(self, obey: Callable[[Twist], None]) -> None:
        self.follow("cmd_vel", Twist, obey, NEWEST_ONLY)
        self.follow("cmd_vel_stamped", TwistStamped, lambda stamped: obey(stamped.twist), NEWEST_ONLY)

    def each_cycle(
        self, topic: str, layout: FixedLayout, read: Callable[[bytes], Any], use: Callable[[str, Legs, Any], None]
    ) -> None:
        """Call `use` when `joint_states`, `foot_forces` and this topic have all come with the same stamp.

        It gets the label of `joint_states`, the legs' readings, and what `read` made of the topic.
        """
        newest: list[Any] = [(-1,), (-2,), (-3,)]

        def keep(index: int, stamped: tuple[Any, ...]) -> None:
            newest[index] = stamped
            if newest[0][0] == newest[1][0] == newest[2][0]:
                use(newest[2].label, self._legs(newest[2], newest[1][1]), newest[0][1])

        forces = self.wire.foot_forces
        self.packed_subscription(topic, layout.type, lambda got: (stamp_of(got), read(got)), partial(keep, 0))
        self.packed_subscription("foot_forces", forces.type, forces.decode, partial(keep, 1))
        self.joint_subscription("joint_states", "state", partial(keep, 2))

    def _legs(self, joints: Sample, forces: Array) -> Legs:
        legs = Legs(stamp=joints.stamp, foot_force=forces)
        legs.position[self.slots], legs.velocity[self.slots], _ = joints.values.reshape(3, -1)
        return legs
