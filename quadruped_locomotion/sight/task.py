"""The tasks `stones`, `piles` and `platforms`. The policy sees only the sensors; the reward is paid on the truth."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from athletic.errors import UserError
from athletic.learning.predictive.task import Job, Rollout
from athletic.settings import merge
from quadruped_locomotion.courses import BRINK
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.settings import load_settings
from quadruped_locomotion.sight.interface import CRUISE, HEADING_GAIN, PERIOD, Decision
from quadruped_locomotion.sight.policy import SightPolicy
from quadruped_locomotion.sight.policy_files import make_policy
from quadruped_locomotion.sight.referee import Score, judge, make_truth
from quadruped_locomotion.sight.rig import Rig
from quadruped_locomotion.sight.trails import SCRIBES
from quadruped_locomotion.terrain import build_terrain

TIME_LIMIT, FULL_COURSE = 20.0, 5.0
"""In s, for a course of that many m. Another course must be crossed at the same mean speed."""


class Crossing:
    navigates = False

    def __init__(
        self, kind: str, robot: str = "go2", given: Mapping[str, Any] | None = None, form: str = "memory"
    ) -> None:
        """`robot` is a name or a YAML file, and `given` overrides its settings. `form` is that of the policies."""
        self._recipe = kind, str(Path(robot).absolute()) if Path(robot).is_file() else robot, given, form
        self.robot = load_quadruped(load_settings(robot, merge(given or {}, {"terrain": {"kind": kind}})))
        settings, self.policy = self.robot.settings, make_policy(form, self.robot)
        if self.policy.navigates != self.navigates:
            raise UserError(f"a policy of the form {form} cannot do the task {kind}")
        self.observations, self.actions = self.policy.observations, self.policy.actions
        self._limit = round(TIME_LIMIT / PERIOD * (BRINK + settings.terrain.course) / (BRINK + FULL_COURSE))

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), self._recipe

    def head_size(self, code: int) -> int:
        return self.policy.head_size(code)

    def begin(self, random: np.random.Generator, gives_footholds: bool = True) -> None:
        """Start an episode, whose course, robot and noise are drawn from `random`."""
        terrain = self.robot.settings.terrain
        self.rig = Rig(self.robot, build_terrain(terrain, int(random.integers(2**63))), random, gives_footholds)
        simulation, self.score, self.steps = self.rig.simulation, Score(course=terrain.course, standing=1), 0
        self._judge = partial(
            judge, self.score, make_truth(simulation), simulation.controller.state.swinging, simulation.wires
        )
        _, self.failed, self.crossed = self._judge()
        self._start = self.score.progress
        self.policy.reset()

    def show(self, policy: SightPolicy) -> None:
        """Give the policy the newest images."""
        for camera, image in self.rig.images.items():
            policy.see(camera, image, *self.rig.pictured)

    def step(self, decision: Decision | None) -> float:
        """Carry out a decision. Its reward is the progress in m, less the cost of footfalls near an edge."""
        self.rig.advance(decision)
        reward, self.failed, self.crossed = self._judge()
        self.steps += 1
        return reward

    @property
    def over(self) -> bool:
        return self.failed or self.crossed or self.steps >= self._limit

    def outcome(self) -> dict[str, float]:
        """`progress` is in m from where the robot started."""
        score, progress = self.score, float(self.score.progress - self._start)
        figures = {"success": self.crossed, "fell": score.fell, "dropped": score.dropped, "progress": progress}
        return {name: float(value) for name, value in figures.items()} | {"speed": progress / (self.steps * PERIOD)}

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

    def walk_blind(self, seed: int) -> Rollout:
        """The MPC alone, with its own footholds, holding its heading."""
        self.begin(np.random.default_rng(seed), gives_footholds=False)
        angles, total = self.rig.simulation.controller.state.state[0], 0.0
        heading = angles[2]
        while not self.over:
            total += self.step(Decision(velocity=(CRUISE, 0, HEADING_GAIN * (heading - angles[2]))))
        return Rollout(total, self.steps, np.zeros(0), self.outcome())
