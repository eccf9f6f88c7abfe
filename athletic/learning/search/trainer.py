"""Random search and ARS on a whole policy, from one start or several."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from athletic.arrays import Array
from athletic.learning.search.loop import START, Loop
from athletic.learning.search.policy import Policy, PolicyFamily
from athletic.learning.search.rollouts import Job, Rollouts, Task
from athletic.learning.search.settings import SearchSettings
from athletic.learning.search.strategy import Search, draw, learn, prune


class Trainer(Loop[Policy]):
    settings: SearchSettings
    job, _counters = Job, (*Loop._counters, "seen")

    def __init__(self, task: Task, settings: SearchSettings, seed: int) -> None:
        self._family = family = PolicyFamily(settings, task.observations, task.actions)
        random = np.random.default_rng([seed, START])
        self._searches = [
            Search(family.start(random), np.full(family.size, settings.noise)) for _ in range(settings.starts)
        ]
        self.seen, self._sums = 0, np.zeros((2, task.observations))
        super().__init__(settings, seed, self._policy(self._searches[0].centre))

    def _candidates(self) -> int:
        return len(self._searches) * self.settings.candidates

    def _update(self, rollouts: Rollouts, random: np.random.Generator) -> dict[str, float]:
        settings = self.settings
        offsets = [draw(search, settings, random) for search in self._searches]
        # All candidates meet the same episode, so that their returns differ by their weights and not by luck.
        seed = int(random.integers(2**63))
        vectors = np.concatenate([search.centre + own for search, own in zip(self._searches, offsets, strict=True)])
        episodes = rollouts([Job(self._policy(vector), seed, settings.horizon) for vector in vectors])
        returns = np.array([episode.reward - settings.bonus * episode.steps for episode in episodes])
        progress = self.episodes / settings.episodes
        for search, own, earned in zip(self._searches, offsets, returns.reshape(len(offsets), -1), strict=True):
            learn(search, settings, own, earned, progress)
        self._searches = prune(self._searches, settings, progress)
        self._sums = self._sums + sum(episode.sums for episode in episodes)
        self.seen += sum(episode.steps for episode in episodes)
        return {}

    def _leader(self) -> tuple[Policy, dict[str, float]]:
        leader = self._searches[0]
        return self._policy(leader.centre), {
            "weight_size": float(np.sqrt(np.mean(leader.centre**2))),
            "largest_weight": float(np.abs(leader.centre).max()),
            "noise": float(leader.spread.mean()),
        }

    def _policy(self, vector: Array) -> Policy:
        mean, square = self._sums / max(self.seen, 1)
        deviation = np.sqrt(np.maximum(square - mean**2, 0)) if self.seen else np.ones_like(mean)
        return self._family.policy(vector, mean, deviation)

    def _state(self) -> dict[str, Any]:
        parts = {
            part: np.array([getattr(one, part) for one in self._searches]) for part in ("centre", "spread", "merit")
        }
        return super()._state() | parts | {"sums": self._sums, "best": self.best.weights}

    def _restore(self, state: Mapping[str, Any]) -> None:
        super()._restore(state)
        self._searches = list(map(Search, state["centre"], state["spread"], state["merit"].tolist()))
        self._sums, self.best = state["sums"], self.best._replace(weights=state["best"])
