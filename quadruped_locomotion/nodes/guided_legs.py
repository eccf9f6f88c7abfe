"""The leg controller below a policy that sees: it publishes `gait_phases`, and follows `guidance`."""

import numpy as np

from athletic.errors import UserError
from athletic.recording.topics import STANDBY
from athletic.ros.joint_messages import Sample
from athletic.ros.part import Run
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.controller import LegController
from quadruped_locomotion.messages import PLAN_DELAY, Estimate, Legs
from quadruped_locomotion.modes import Mode
from quadruped_locomotion.nodes.leg_controller import LegControllerNode
from quadruped_locomotion.sight.guided import GuidedController
from quadruped_locomotion.sight.orders import read_phases
from quadruped_locomotion.sight.wire import RISING, STOPPING, VELOCITY_ONLY, Beat, decision_names, read_decision


class GuidedLegsNode(LegControllerNode):
    """In real time it never waits for the policy. In lock-step a decision comes as late as a plan does."""

    def __init__(self, run: Run[QuadrupedConfig]) -> None:
        super().__init__(run)
        self._beat, self._phases = Beat(), np.zeros(12)
        self._asked: int | None = None
        self._answer: Sample | None = None
        self._waiting: tuple[str, Legs, Estimate] | None = None
        self._report = self.joint_publisher("gait_phases", "state", self.config.feet)
        self.joint_subscription("guidance", "command", self._decided, names=decision_names(self.config.feet))
        read_phases(self._guided.state, self._phases)

    def _make_controller(self) -> LegController:
        self._guided = GuidedController(self.robot)
        return self._guided

    def _greet_planner(self) -> None:
        """The planner's answer makes this node ready, so the policy must have been heard first."""
        if self._answer:
            super()._greet_planner()

    def _decided(self, answer: Sample) -> None:
        self._answer = answer
        if not self._lockstep:
            self._follow(answer)
        elif waiting := self._waiting:
            self._waiting = None
            self._estimated(*waiting)

    def _follow(self, answer: Sample) -> None:
        try:
            if answer.label != STANDBY:
                self._guided.follow(answer.stamp, read_decision(answer.values), answer.label != VELOCITY_ONLY)
        except UserError as error:
            self.ignore("guidance", error)

    def _estimated(self, label: str, legs: Legs, estimate: Estimate) -> None:
        stamp, armed, state = int(legs.stamp), label != STANDBY, self._guided.state
        if armed and self._asked is not None and stamp - self._asked > PLAN_DELAY * self.config.period * 1e9:
            if self._answer is None or self._answer.stamp != self._asked:
                self._waiting = label, legs, estimate
                return
            self._asked = None
            self._follow(self._answer)
        super()._estimated(label, legs, estimate)
        if state.command.stamp == stamp and self._beat.strikes(stamp, armed):
            read_phases(state, self._phases)
            labels = {Mode.RISING: RISING, Mode.ACTIVE: "" if state.wants_up else STOPPING}
            self._report(stamp, labels.get(self._guided.mode, STANDBY), self._phases)
            self._asked = stamp if self._lockstep and self._guided.mode == Mode.ACTIVE else None
