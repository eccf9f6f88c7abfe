"""A simulated operator, who judges walks in MuJoCo in the order that the paper's operator did."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from athletic.tuning.records import Answer, Question
from athletic.tuning.space import Action
from biped_preference.config import BipedConfig
from biped_preference.gait import Gait
from biped_preference.trace import Summary
from biped_preference.tuning.gaits import gait_for
from biped_preference.walking import Event, Push, SpeedChange, walk

PLAIN_STEPS = 40
SPEED_RUNG, PUSH_RUNG = 0.1, 10.0
"""[m/s] and [N] by which each rung of a ladder of disturbances exceeds the one before."""
RUNGS = 15
SIGNS = (1, -1, 1, -1)
"""Of the disturbances on one rung. They meet the step at different phases, so that luck counts for less."""
FIRST, INTERVAL = 4.0, 2.0
"""s"""
_SHORTEST_STEP = 0.2
CRITERIA = ("steps", "speed_changes", "pushes", "quietness")
"""Most important first. Higher is better."""


class Verdict:
    """What the operator finds out about one gait. Each walk is simulated only once it is needed."""

    def __init__(self, gait: Gait, config: BipedConfig) -> None:
        self._gait, self._config = gait, config

    @cached_property
    def plain(self) -> Summary:
        return walk(self._gait, PLAIN_STEPS, self._config).summary

    @property
    def steps(self) -> int:
        return self.plain.steps - self.plain.fell

    @cached_property
    def speed_changes(self) -> int:
        """Rungs withstood of ever larger changes of the treadmill's speed."""
        return self._climb(lambda time, size: SpeedChange(time=time, change=SPEED_RUNG * size, duration=0.5))

    @cached_property
    def pushes(self) -> int:
        return self._climb(lambda time, size: Push(time=time, force=PUSH_RUNG * size, duration=0.1))

    @property
    def quietness(self) -> float:
        return -self.plain.impact_speed

    def against(self, other: "Verdict") -> int:
        """1 if this gait is the better, -1 if the other is, and otherwise 0."""
        for criterion in CRITERIA:
            if difference := getattr(self, criterion) - getattr(other, criterion):
                return int(np.sign(difference))
        return 0

    def _climb(self, disturbance: Callable[[float, int], Event]) -> int:
        sizes = [rung * sign for rung in range(1, RUNGS + 1) for sign in SIGNS]
        events = [disturbance(FIRST + INTERVAL * number, size) for number, size in enumerate(sizes)]
        steps = round((FIRST + INTERVAL * len(events)) / _SHORTEST_STEP)
        lasted = walk(self._gait, steps, self._config, events).time[-1]
        return int(np.clip((lasted - FIRST) // (INTERVAL * len(SIGNS)), 0, RUNGS))


class SimulatedOperator:
    """A wrong answer calls the worse gait better, and reports no fall."""

    def __init__(self, config: BipedConfig, wrong: float, seed: int) -> None:
        self._config, self._wrong, self._seed = config, wrong, seed
        self._verdicts: dict[frozenset[tuple[str, float]], Verdict] = {}

    def verdict(self, action: Action) -> Verdict:
        key = frozenset(action.items())
        if key not in self._verdicts:
            self._verdicts[key] = Verdict(gait_for(action), self._config)
        return self._verdicts[key]

    def __call__(self, question: Question, number: int) -> Answer:
        a, b = self.verdict(question.a), self.verdict(question.b)
        # The trailing numbers keep this stream apart from the learner's.
        if np.random.default_rng([self._seed, number, 0, 1]).random() < self._wrong:
            return Answer(choice="b" if a.against(b) > 0 else "a")
        if a.plain.fell or b.plain.fell:
            return Answer(choice="b_fell" if not a.plain.fell else "a_fell" if not b.plain.fell else "both_fell")
        return Answer(choice=("tie", "a", "b")[a.against(b)])
