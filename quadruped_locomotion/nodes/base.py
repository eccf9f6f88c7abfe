"""What the quadruped's nodes share."""

from collections.abc import Callable
from typing import Any

from athletic.arrays import Array
from athletic.ros.fixed_layout import FixedLayout
from athletic.ros.joint_messages import Sample, stamp_of
from athletic.ros.node import Node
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

    def sender(self, topic: str, layout: FixedLayout) -> Callable[[bytes], None]:
        """A function that publishes messages which are already packed."""
        return self.packed_publisher(topic, layout.type)

    def receive(
        self, topic: str, layout: FixedLayout, read: Callable[[bytes], Any], use: Callable[[Any], None]
    ) -> None:
        """Pass `use` what `read` makes of each message."""
        self.packed_subscription(topic, layout.type, read, use)

    def follow_odometry(self, use: Callable[[Estimate], None]) -> None:
        """Pass `use` each message of `odometry_topic`, whatever its frames are called."""
        self.receive(self.config.odometry_topic, self.wire.odom, read_odometry, use)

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

        self.receive(topic, layout, lambda payload: (stamp_of(payload), read(payload)), lambda got: keep(0, got))
        self.receive("foot_forces", self.wire.foot_forces, self.wire.foot_forces.decode, lambda got: keep(1, got))
        self.joint_subscription("joint_states", "state", lambda got: keep(2, got))

    def _legs(self, joints: Sample, forces: Array) -> Legs:
        legs = Legs(stamp=joints.stamp, foot_force=forces)
        legs.position[self.slots], legs.velocity[self.slots], _ = joints.values.reshape(3, -1)
        return legs
