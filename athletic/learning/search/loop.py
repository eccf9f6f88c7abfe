"""What the trainers of ARS and of PI-ARS share: counting episodes, judging, keeping the best policy, and resuming.

Each update draws from a seed of its own, so neither workers nor resuming change the result.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from athletic.learning.search.rollouts import Episode, Rollouts
from athletic.learning.training_run import TrainingRun

Candidate = TypeVar("Candidate")

START, UPDATE, JUDGE, REPORT, PRETRAIN = range(5)
"""Each purpose has its own stream of random numbers."""


def episode_seeds(seed: int, count: int, purpose: int = REPORT) -> list[int]:
    """By default, of episodes that play no part in any training."""
    return np.random.default_rng([seed, purpose]).integers(2**63, size=count).tolist()


def mean_figures(episodes: Sequence[Episode]) -> dict[str, float]:
    rows = [{"return": episode.reward, **episode.figures} for episode in episodes]
    return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}


class Loop(Generic[Candidate]):
    job: Callable[[Candidate, int], object]
    """What the rollouts take for a whole episode of a policy, with a seed."""
    _counters: tuple[str, ...] = ("updates", "episodes", "steps", "judged_at", "best_return")

    def __init__(self, settings: Any, seed: int, first: Candidate) -> None:
        """Of the settings it reads `episodes`, `judged` and `judge_every`."""
        self.settings, self._seed = settings, seed
        self.updates = self.episodes = self.steps = self.judged_at = 0
        self.best, self.best_return = first, -np.inf
        """The policy that has been judged best so far, and its mean return."""

    @property
    def finished(self) -> bool:
        """Whether the episodes that are left would not pay for another update and its judging."""
        return self.episodes + self._candidates() + self.settings.judged > self.settings.episodes

    def train(self, run: TrainingRun, rollouts: Rollouts, export: Callable[[Candidate], None], enough: float) -> None:
        """Go on from the run's checkpoint until the episodes are spent, or a judged return reaches `enough`."""
        if run.resumed:
            self._restore(run.resumed)
            export(self.best)
        while not self.finished and self.best_return < enough:
            before = self.best_return
            if figures := self.advance(rollouts):
                run.log(self.episodes, {f"episodes/{name}": value for name, value in figures.items()})
            if self.best_return > before:
                export(self.best)
            run.show(self.episodes / self.settings.episodes, f"best return {self.best_return:.2f}")
            run.checkpoint(self._state)
        run.checkpoint(self._state, now=True)

    def advance(self, rollouts: Rollouts) -> dict[str, float]:
        """One update, and its figures. They hold `return` if it was time to judge."""

        def counted(jobs: Sequence[object]) -> Sequence[Episode]:
            episodes = rollouts(jobs)
            self.episodes += len(episodes)
            self.steps += sum(episode.steps for episode in episodes)
            return episodes

        settings, figures = self.settings, self._update(counted, self._random(UPDATE, self.updates))
        self.updates += 1
        due = self.episodes + settings.judged - self.judged_at >= settings.judge_every
        if not (due or self.finished or self.updates == 1):
            return figures
        policy, own = self._leader()
        seeds = episode_seeds(self._seed, settings.judged, JUDGE)
        figures |= mean_figures(counted([self.job(policy, seed) for seed in seeds]))
        self.judged_at = self.episodes
        if figures["return"] > self.best_return:
            self.best, self.best_return = policy, figures["return"]
        return figures | {"best_return": self.best_return} | own

    def _random(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng([self._seed, *purpose])

    def _candidates(self) -> int:
        """The episodes that the next update takes."""
        raise NotImplementedError

    def _update(self, rollouts: Rollouts, random: np.random.Generator) -> dict[str, float]:
        raise NotImplementedError

    def _leader(self) -> tuple[Candidate, dict[str, float]]:
        """The policy to judge, and any figures that describe it."""
        raise NotImplementedError

    def _state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._counters}

    def _restore(self, state: Mapping[str, Any]) -> None:
        for name in self._counters:
            setattr(self, name, state[name])
