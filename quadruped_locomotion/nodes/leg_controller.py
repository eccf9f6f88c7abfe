"""The sensors, `odom` and `plan` to `joint_commands`, `plan_request` and `mode`."""

from typing import Any

import numpy as np
from rcl_interfaces.msg import ParameterDescriptor

from athletic.recording.topics import STANDBY
from athletic.ros.part import Run
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.controller import LegController
from quadruped_locomotion.learned.policy_files import load_policy
from quadruped_locomotion.messages import PLAN_DELAY, Estimate, Legs, Plan, Request
from quadruped_locomotion.model_based.controller import ModelController
from quadruped_locomotion.modes import Mode
from quadruped_locomotion.nodes.base import QuadrupedNode
from quadruped_locomotion.nodes.orders import Orders
from quadruped_locomotion.nodes.parameters import GaitParameters, describe_setting
from quadruped_locomotion.nodes.training_link import TrainingLink
from quadruped_locomotion.settings import GAIN_SETS


class LegControllerNode(QuadrupedNode):
    """In real time it never waits for a plan. In lock-step each plan comes `PLAN_DELAY` cycles after its request."""

    def __init__(self, run: Run[QuadrupedConfig]) -> None:
        super().__init__(run)
        self._controller = self._make_controller()
        self._orders = Orders(self, self._controller)
        GaitParameters(self, self._controller)
        self._link: Any = self._controller.wire if isinstance(self._controller, ModelController) else self.wire
        """Packs the requests and the plans of whichever planner runs."""
        self.ready = self.config.learned and self._link is self.wire
        self._to_stand = self.config.stand
        self._lockstep = self.config.clock == "lockstep"
        self._cycles_to_plan = 0
        self._unsent: Request | None = None
        self._plan: Plan | None = None
        self._held: tuple[str, Legs, Estimate] | None = None

        self._commands = self.joint_publisher("joint_commands", "command")
        self._requests = self.packed_publisher("plan_request", self._link.request.type)
        self._modes = self.status_publisher("mode")
        choice = f"policy: {self.config.method}" if self.config.learned else f"gait: {self.config.gait}"
        self.tell(choice).result()
        self.packed_subscription("plan", self._link.plan.type, self._link.read_plan, self._planned)
        self.each_cycle("odom", self.wire.odom, self.wire.read_estimate, self._estimated)
        self.every(0.1, self._greet_planner)
        self._hindrance = ""
        self.every(0.5, self._explain_standing)

    def descriptor_for(self, setting: str) -> ParameterDescriptor:
        return describe_setting(self.robot, setting) or super().descriptor_for(setting)

    def _make_controller(self) -> LegController:
        if not self.config.learned:
            return LegController(self.robot)
        if self.config.in_training:
            return TrainingLink(self, lambda action: self._orders.if_armed(action)).controller
        policy = load_policy(self.config.method, self.robot)
        if policy.needs_odometry:
            self.follow_odometry(policy.moved)
        return policy.controller(self.robot, self.config.walk)

    def _greet_planner(self) -> None:
        """Nothing is armed until the planner has answered, if only an empty request."""
        if not self.ready:
            self._requests(self._link.greeting())

    def _explain_standing(self) -> None:
        before, self._hindrance = self._hindrance, getattr(self._controller, "hindrance", "")
        if self._hindrance not in ("", before):
            self.tell(f"not walking: {self._hindrance}")

    def _planned(self, plan: Plan) -> None:
        self.ready = True
        if not self._lockstep:
            self._controller.set_plan(plan)
        elif plan.stamp and self._cycles_to_plan:
            self._plan = plan
            if held := self._held:
                self._held = None
                self._estimated(*held)

    def _estimated(self, label: str, legs: Legs, estimate: Estimate) -> None:
        controller = self._controller
        if self._cycles_to_plan == 1:
            if self._plan is None:
                self._held = label, legs, estimate
                return
            controller.set_plan(self._plan)
            self._plan = None
        self._cycles_to_plan = max(self._cycles_to_plan - 1, 0)

        self._orders.armed = armed = label != STANDBY
        if not armed:
            controller.rest()
        elif self._to_stand:
            self._to_stand = False
            controller.stand_up()
        command, request = controller.update(legs, estimate)
        if command is not None:
            values = np.concatenate([row[self.slots] for row in (command.position, command.velocity, command.effort)])
            self._commands(int(command.stamp), GAIN_SETS[command.gains] if armed else STANDBY, values)
        if request is not None:
            self._unsent = request
        if self._unsent is not None and not self._cycles_to_plan:
            self._requests(self._link.write_request(self._unsent))
            self._unsent, self._cycles_to_plan = None, PLAN_DELAY if self._lockstep else 0
        self._announce(controller.mode)

    def _announce(self, mode: Mode) -> None:
        if not self._modes(name := mode.name.lower()):
            return
        if mode == Mode.FALLEN:
            self.tell("fallen: damping until the stand_up service is called", True)
        elif mode == Mode.LOWERING and self._controller.planner_lost:
            self.tell("lowering, because the planner gives no plans", True)
        else:
            self.tell(name)
