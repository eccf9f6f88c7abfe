"""A leg controller that follows the sampling planner, at any commanded velocity."""

from typing import Any

from quadruped_locomotion.learned.controller import PolicyController
from quadruped_locomotion.messages import Command, Estimate, Legs
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.model_based.policy import ModelBased
from quadruped_locomotion.model_based.wire import PlanWire


class ModelController(PolicyController):
    """It slows down under the planner before it stands. Without plans it stands at once, and then lies down."""

    fade_time = 0.2

    def __init__(self, robot: Quadruped, policy: ModelBased, walk: bool = False) -> None:
        self._model_based, self.wire = policy, PlanWire(robot, policy.model.history)
        super().__init__(robot, policy, walk)
        self._interface.period, policy.request = policy.cycles / robot.settings.simulation.rate, None
        self.state.wanted_velocity *= policy.wanted

    def update(self, legs: Legs, estimate: Estimate) -> tuple[Command | None, Any]:
        """The request, and the plan for `set_plan`, are those of `model_based/messages.py`."""
        command, policy = super().update(legs, estimate)[0], self._model_based
        request, policy.request = policy.request, None
        return command, None if self._stopping else request

    def set_plan(self, plan: Any) -> bool:
        return self._model_based.follower.offer(plan)

    def _goes(self, told: bool) -> bool:
        policy, state = self._model_based, self.state
        policy.wanted = state.wanted_velocity * told
        told = bool((policy.wanted * policy.settings.max_velocity).any())
        if not state.stepping:
            return told
        if policy.follower.lost and not self._stopping:
            state.wants_up, state.planner_lost = False, True
        return not policy.follower.lost and (told or bool(policy.follower.velocity.any()))
