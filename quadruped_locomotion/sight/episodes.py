"""What all tasks that need sight share. The policy sees only the sensors; the reward is paid on the truth."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from athletic.errors import UserError
from athletic.learning.predictive.task import Job, Rollout
from athletic.settings import merge
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.settings import load_settings
from quadruped_locomotion.sight.interface import PERIOD, Decision
from quadruped_locomotion.sight.navigation.trails import CorridorScribe, DepartureScribe
from quadruped_locomotion.sight.policy import SightPolicy
from quadruped_locomotion.sight.policy_files import make_policy
from quadruped_locomotion.sight.rig import Rig
from quadruped_locomotion.sight.scribe import Scribe
from quadruped_locomotion.sight.trails import FootfallScribe, StepScribe

SCRIBES: dict[str, type[Scribe]] = {
    "images": StepScribe,
    "memory": FootfallScribe,
    "navigation-images": DepartureScribe,
    "navigation-memory": CorridorScribe,
}


class SightTask:
    navigates = False
    rig: Rig
    score: Any
    """The referee's record."""
    steps: int
    failed: bool
    crossed: bool
    """Whether the robot has got to the course's end, or to the goal."""
    _judge: Callable[[], tuple[float, bool, bool]]

    def __init__(
        self, kind: str, robot: str = "go2", given: Mapping[str, Any] | None = None, form: str = "memory"
    ) -> None:
        """`robot` is a name or a YAML file, and `given` overrides its settings. `form` is that of the policies."""
        self._recipe = kind, str(Path(robot).absolute()) if Path(robot).is_file() else robot, given, form
        self.robot = load_quadruped(load_settings(robot, merge({"terrain": {"kind": kind}}, given or {})))
        if self.robot.settings.terrain.kind != kind:
            raise UserError(f"the task {kind} has a terrain of its own; leave out terrain.kind")
        self.policy = make_policy(form, self.robot)
        if self.policy.navigates != self.navigates:
            raise UserError(f"a policy of the form {form} cannot do the task {kind}")
        self.observations, self.actions = self.policy.observations, self.policy.actions
        self._limit = round(self.time_limit() / PERIOD)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), self._recipe

    def head_size(self, code: int) -> int:
        return self.policy.head_size(code)

    def time_limit(self) -> float:
        """In s."""
        raise NotImplementedError

    def begin(self, random: np.random.Generator) -> None:
        """Start an episode, whose terrain, robot and noise are drawn from `random`."""
        raise NotImplementedError

    def outcome(self) -> dict[str, float]:
        raise NotImplementedError

    def show(self, policy: SightPolicy) -> None:
        """Give the policy the newest images."""
        for camera, image in self.rig.images.items():
            policy.see(camera, image, *self.rig.pictured)

    def step(self, decision: Decision | None) -> float:
        """Carry out a decision, and give its reward."""
        self.rig.advance(decision)
        reward, self.failed, self.crossed = self._judge()
        self.steps += 1
        return reward

    @property
    def over(self) -> bool:
        return self.failed or self.crossed or self.steps >= self._limit

    def rollout(self, job: Job) -> Rollout:
        self.begin(np.random.default_rng(job.seed))
        policy, total = self.policy, 0.0
        policy.agent, scribe = job.agent, SCRIBES[policy.form](policy, self.score)
        while not self.over:
            self.show(policy)
            total += (reward := self.step(policy.decide(*self.rig.state)))
            if job.keeps_trail:
                scribe.note(reward, self.over)
        return Rollout(total, self.steps, np.zeros(0), self.outcome(), scribe.trail())
