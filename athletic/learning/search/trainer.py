"""The loop of a search. Each update draws from a seed of its own, so neither workers nor resuming change the result."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from athletic.arrays import Array
from athletic.learning.search.policy import Policy, PolicyFamily
from athletic.learning.search.rollouts import Episode, Job, Rollouts, Task
from athletic.learning.search.settings import SearchSettings
from athletic.learning.search.strategy import Search, draw, learn, prune
from athletic.learning.training_run import TrainingRun

_START, _UPDATE, _JUDGE, _REPORT = range(4)
_COUNTERS = ("updates", "episodes", "steps", "judged_at", "best_return", "seen")


def episode_seeds(seed: int, count: int, purpose: int = _REPORT) -> list[int]:
    """By default, of episodes that play no part in any training."""
    return np.random.default_rng([seed, purpose]).integers(2**63, size=count).tolist()


class Trainer:
    def __init__(self, task: Task, settings: SearchSettings, seed: int) -> None:
        self.settings, self._seed = settings, seed
        self._family = family = PolicyFamily(settings, task.observations, task.actions)
        random = np.random.default_rng([seed, _START])
        self._searches = [
            Search(family.start(random), np.full(family.size, settings.noise)) for _ in range(settings.starts)
        ]
        self.updates = self.episodes = self.steps = self.judged_at = self.seen = 0
        self._sums = np.zeros((2, task.observations))
        self.best, self.best_return = self._policy(self._searches[0].centre), -np.inf
        """The policy that has been judged best so far, and its mean return."""

    @property
    def finished(self) -> bool:
        """Whether the episodes that are left would not pay for another update and its judging."""
        settings = self.settings
        return self.episodes + len(self._searches) * settings.candidates + settings.judged > settings.episodes

    def train(self, run: TrainingRun, rollouts: Rollouts, export: Callable[[Policy], None], enough: float) -> None:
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
            run.show(self.episodes / self.settings.episodes, f"best return {self.best_return:.1f}")
            run.checkpoint(self._state)
        run.checkpoint(self._state, now=True)

    def advance(self, rollouts: Rollouts) -> dict[str, float]:
        """One update of every start. If it is time to judge, gives the figures of that."""
        settings, random = self.settings, np.random.default_rng([self._seed, _UPDATE, self.updates])
        offsets = [draw(search, settings, random) for search in self._searches]
        # All candidates meet the same episode, so that their returns differ by their weights and not by luck.
        seed = int(random.integers(2**63))
        vectors = np.concatenate([search.centre + own for search, own in zip(self._searches, offsets, strict=True)])
        episodes = self._count(rollouts([Job(self._policy(vector), seed, settings.horizon) for vector in vectors]))
        returns = np.array([episode.reward - settings.bonus * episode.steps for episode in episodes])
        progress = self.episodes / settings.episodes
        for search, own, earned in zip(self._searches, offsets, returns.reshape(len(offsets), -1), strict=True):
            learn(search, settings, own, earned, progress)
        self._searches = prune(self._searches, settings, progress)
        self._sums = self._sums + sum(episode.sums for episode in episodes)
        self.seen += sum(episode.steps for episode in episodes)
        self.updates += 1
        due = self.episodes + settings.judged - self.judged_at >= settings.judge_every
        return self._judge(rollouts) if due or self.finished or self.updates == 1 else {}

    def _judge(self, rollouts: Rollouts) -> dict[str, float]:
        leader = self._searches[0]
        policy = self._policy(leader.centre)
        seeds = episode_seeds(self._seed, self.settings.judged, _JUDGE)
        figures = mean_figures(self._count(rollouts([Job(policy, seed) for seed in seeds])))
        self.judged_at = self.episodes
        if figures["return"] > self.best_return:
            self.best, self.best_return = policy, figures["return"]
        return figures | {
            "best_return": self.best_return,
            "weight_size": float(np.sqrt(np.mean(leader.centre**2))),
            "largest_weight": float(np.abs(leader.centre).max()),
            "noise": float(leader.spread.mean()),
        }

    def _count(self, episodes: list[Episode]) -> list[Episode]:
        self.episodes += len(episodes)
        self.steps += sum(episode.steps for episode in episodes)
        return episodes

    def _policy(self, vector: Array) -> Policy:
        mean, square = self._sums / max(self.seen, 1)
        deviation = np.sqrt(np.maximum(square - mean**2, 0)) if self.seen else np.ones_like(mean)
        return self._family.policy(vector, mean, deviation)

    def _state(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in _COUNTERS},
            **{
                part: np.array([getattr(one, part) for one in self._searches]) for part in ("centre", "spread", "merit")
            },
            "sums": self._sums,
            "best": self.best.weights,
        }

    def _restore(self, state: Mapping[str, Any]) -> None:
        for name in _COUNTERS:
            setattr(self, name, state[name])
        self._searches = list(map(Search, state["centre"], state["spread"], state["merit"].tolist()))
        self._sums, self.best = state["sums"], self.best._replace(weights=state["best"])


def mean_figures(episodes: Sequence[Episode]) -> dict[str, float]:
    rows = [{"return": episode.reward, **episode.figures} for episode in episodes]
    return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}
