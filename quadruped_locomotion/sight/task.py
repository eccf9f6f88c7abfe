"""The tasks `stones`, `piles` and `platforms`. The reward is the progress in m, less the cost of risky footfalls."""

from functools import partial

import numpy as np

from athletic.learning.predictive.task import Rollout
from quadruped_locomotion.courses import BRINK
from quadruped_locomotion.sight.episodes import SightTask
from quadruped_locomotion.sight.interface import CRUISE, HEADING_GAIN, PERIOD, Decision
from quadruped_locomotion.sight.referee import Score, judge, make_truth
from quadruped_locomotion.sight.rig import Rig
from quadruped_locomotion.terrain import build_terrain

TIME_LIMIT, FULL_COURSE = 20.0, 5.0
"""In s, for a course of that many m. Another course must be crossed at the same mean speed."""


class Crossing(SightTask):
    def time_limit(self) -> float:
        return TIME_LIMIT * (BRINK + self.robot.settings.terrain.course) / (BRINK + FULL_COURSE)

    def begin(self, random: np.random.Generator, gives_footholds: bool = True) -> None:
        terrain = self.robot.settings.terrain
        self.rig = Rig(self.robot, build_terrain(terrain, int(random.integers(2**63))), random, gives_footholds)
        simulation, self.score, self.steps = self.rig.simulation, Score(course=terrain.course, standing=1), 0
        self._judge = partial(
            judge, self.score, make_truth(simulation), simulation.controller.state.swinging, simulation.wires
        )
        _, self.failed, self.crossed = self._judge()
        self._start = self.score.progress
        self.policy.reset()

    def outcome(self) -> dict[str, float]:
        """`progress` is in m from where the robot started."""
        score, progress = self.score, float(self.score.progress - self._start)
        figures = {"success": self.crossed, "fell": score.fell, "dropped": score.dropped, "progress": progress}
        return {name: float(value) for name, value in figures.items()} | {"speed": progress / (self.steps * PERIOD)}

    def walk_blind(self, seed: int) -> Rollout:
        """The MPC alone, with its own footholds, holding its heading."""
        self.begin(np.random.default_rng(seed), gives_footholds=False)
        angles, total = self.rig.simulation.controller.state.state[0], 0.0
        heading = angles[2]
        while not self.over:
            total += self.step(Decision(velocity=(CRUISE, 0, HEADING_GAIN * (heading - angles[2]))))
        return Rollout(total, self.steps, np.zeros(0), self.outcome())
