"""The task `navigation`. `referee.py` gives its reward."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from athletic.learning.predictive.task import Rollout
from athletic.vectors import quaternion, roll_pitch_yaw, turn
from quadruped_locomotion.rooms import ROOM, goal_of
from quadruped_locomotion.sight.episodes import SightTask
from quadruped_locomotion.sight.interface import PERIOD, Decision
from quadruped_locomotion.sight.navigation.policy import PREFIX, Navigator
from quadruped_locomotion.sight.navigation.referee import Tally, add_bumpers, judge, make_plan, way_left
from quadruped_locomotion.sight.navigation.route import command, locate, straight
from quadruped_locomotion.sight.rig import Rig
from quadruped_locomotion.terrain import build_terrain

TIME_LIMIT = 20.0


class Navigation(SightTask):
    navigates = True
    policy: Navigator

    def __init__(
        self, kind: str = ROOM, robot: str = "go2", given: Mapping[str, Any] | None = None, form: str = "memory"
    ) -> None:
        super().__init__(kind, robot, given, PREFIX + form.removeprefix(PREFIX))

    def time_limit(self) -> float:
        return TIME_LIMIT

    def begin(self, random: np.random.Generator) -> None:
        """The policy is told where the goal lies from the robot at the start. From then on it has only its estimate."""
        terrain, seed = self.robot.settings.terrain, int(random.integers(2**63))
        boxes, self.goal = build_terrain(terrain, seed), goal_of(terrain, seed)
        self.rig = rig = Rig(self.robot, boxes, random, gives_footholds=False, finish=add_bumpers)
        plan, qpos, estimate = make_plan(boxes, self.goal), rig.simulation.backend.data.qpos, rig.state[0]
        self._start, self.steps = way_left(plan, qpos[0], qpos[1]), 0
        self.score = Tally(distance=self._start)
        self._judge = partial(judge, self.score, plan, qpos, rig.peaks[-len(boxes) :], rig.simulation.wires)
        _, self.failed, self.crossed = self._judge()
        believed, true = (roll_pitch_yaw(quaternion(one))[2] for one in (estimate.orientation, qpos[3:]))
        offset = turn((self.goal[0] - qpos[0], self.goal[1] - qpos[1], 0.0), believed - true)
        self.policy.reset()
        self.policy.set_goal((estimate.position + offset)[:2])

    def outcome(self) -> dict[str, float]:
        """`progress` is the drop in m of the shortest way to the goal."""
        score, progress = self.score, float(self._start - self.score.distance)
        figures = {"success": self.crossed, "fell": score.fell, "collided": score.collided, "progress": progress}
        return {name: float(value) for name, value in figures.items()} | {"speed": progress / (self.steps * PERIOD)}

    def walk_blind(self, seed: int) -> Rollout:
        """Straight at the goal."""
        self.begin(np.random.default_rng(seed))
        route, decision, total = self.policy.route, Decision(), 0.0
        while not self.over:
            locate(route, self.rig.state[0])
            command(route, straight(route), True, decision.velocity)
            total += self.step(decision)
        return Rollout(total, self.steps, np.zeros(0), self.outcome())
