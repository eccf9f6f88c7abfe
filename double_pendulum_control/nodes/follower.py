"""The policy node of `controller:=mpc`: `state` and `plan` to `policy_commands`."""

from athletic.recording.topics import STANDBY
from athletic.ros.joint_messages import Sample
from athletic.ros.node import Node
from athletic.ros.part import Run
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.labels import ADAPTED, DISPLACED
from double_pendulum_control.mpc.follower import Follower, Schedule, StalePlan
from double_pendulum_control.mpc.plan import Plan
from double_pendulum_control.mpc.wire import TYPE, PlanWire
from hardware_interface.supervisor import FAULT


class FollowerNode(Node):
    """In real time it never waits for a plan. In lock-step it holds a state back for the plan that is due."""

    def __init__(self, run: Run[PendulumConfig]) -> None:
        super().__init__(run)
        config = run.settings
        self.ready = False
        self._follower, self._schedule = Follower(config), Schedule(config)
        self._driven, self._lockstep = config.driven, config.clock == "lockstep"
        self._answered = 0
        self._held: Sample | None = None
        self._publish = self.joint_publisher("policy_commands", "command")
        self.joint_subscription("state", "state", self._estimated)
        self.packed_subscription("plan", TYPE, PlanWire(config.driven).read, self._planned)

    def _planned(self, answer: tuple[int, Plan]) -> None:
        asked, plan = answer
        self.ready, self._answered = True, max(asked, self._answered)
        self._follower.offer(asked, plan)
        if self._held:
            self._estimated(self._held)

    def _estimated(self, sample: Sample) -> None:
        stamp, label, values = sample
        schedule, values[4:], self._held = self._schedule, 0.0, None
        if label == STANDBY:
            schedule.reset()
        elif label != DISPLACED:
            if self._lockstep and schedule.due(stamp) and self._answered < schedule.asked:
                self._held = sample
                return
            if schedule.asks(stamp) and schedule.first:
                self._follower.begin(stamp)
            try:
                values[4 + self._driven] = self._follower.torque(stamp, values[:4])
                label = ADAPTED if self._follower.plan.adapted else ""
            except StalePlan as error:
                label = f"{FAULT}{error}"
        self._publish(stamp, label, values)
