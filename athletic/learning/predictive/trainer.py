"""PI-ARS: ARS moves the head, and its episodes train the encoder. Plain ARS moves both by itself."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from athletic.arrays import Array
from athletic.learning.predictive.agent import Agent, encode
from athletic.learning.predictive.layers import draw_weights
from athletic.learning.predictive.replay import Replay
from athletic.learning.predictive.settings import PredictiveSettings
from athletic.learning.predictive.task import Job, Rollout, Task, Trail
from athletic.learning.search.loop import PRETRAIN, START, Loop
from athletic.learning.search.rollouts import Rollouts
from athletic.learning.search.strategy import Search, draw, learn

METHODS = ("pi-ars", "ars")
WHITENING_SAMPLES = 1024
MIN_DEVIATION = 0.02


class Trainer(Loop[Agent]):
    settings: PredictiveSettings
    job = Job

    def __init__(self, task: Task, method: str, settings: PredictiveSettings, seed: int) -> None:
        random = np.random.default_rng([seed, START])
        sizes = [task.observations, *settings.hidden, settings.code]
        encoder, unwhitened = draw_weights(sizes, random), np.repeat([[0.0], [1.0]], settings.code, axis=1)
        self.agent = Agent(np.array(sizes), encoder[None], unwhitened, np.zeros(task.head_size(settings.code)))
        self._replay, self._predictor = Replay(settings.replay, task.observations, task.actions), None
        self._spread = np.full(len(self.agent.head), settings.noise)
        if method == "pi-ars":
            from athletic.learning.predictive.predictor import Predictor

            self._predictor = Predictor(settings, sizes, encoder, task.actions, random)
        else:
            self._spread = np.append(self._spread, np.full(len(encoder), settings.encoder_noise))
        super().__init__(settings, seed, self.agent)

    def pretrain(self, trails: Sequence[Trail]) -> dict[str, float]:
        """Train the encoder of PI-ARS on recorded trails, which stay in the replay until episodes push them out."""
        settings = self.settings
        return self._absorb(trails, settings.pretraining_steps, settings.learning_rate, self._random(PRETRAIN))

    def _candidates(self) -> int:
        return 2 * self.settings.batch

    def _update(self, rollouts: Rollouts, random: np.random.Generator) -> dict[str, float]:
        """Of the search, and then of the encoder."""
        settings = self.settings
        share = settings.shrink ** (self.episodes / settings.episodes)
        centre = np.append(self.agent.head, [] if self._predictor else self.agent.weights).astype(float)
        search = Search(centre, share * self._spread)
        offsets, seeds = draw(search, settings.search, random), random.integers(2**63, size=settings.batch).repeat(2)
        jobs = [Job(self._at(centre + offset), int(seed), True) for offset, seed in zip(offsets, seeds, strict=True)]
        episodes = cast(Sequence[Rollout], rollouts(jobs))
        returns = np.array([episode.reward for episode in episodes])
        learn(search, settings.search, offsets, returns, 0.0)
        self.agent = self._at(search.centre)
        trails = [episode.trail for episode in episodes if episode.trail is not None]
        figures = self._absorb(trails, settings.gradient_steps, share * settings.learning_rate, random)
        return figures | {"candidates_return": float(returns.mean())}

    def _leader(self) -> tuple[Agent, dict[str, float]]:
        return self.agent, {}

    def _at(self, vector: Array) -> Agent:
        head, encoder = np.split(vector, [len(self.agent.head)])
        return self.agent._replace(
            head=head, weights=encoder[None].astype(np.float32) if len(encoder) else self.agent.weights
        )

    def _absorb(
        self, trails: Sequence[Trail], steps: int, rate: float, random: np.random.Generator
    ) -> dict[str, float]:
        """Add to the replay, train the encoder on it if that is the method, and whiten the code afresh."""
        replay, figures = self._replay, {}
        for trail in trails:
            replay.add(trail)
        if self._predictor:
            figures = self._predictor.learn(replay, steps, rate, random)
            self.agent = self.agent._replace(weights=self._predictor.encoder[None])
        if self.settings.normalise and len(replay):
            seen = replay.rows.observations[random.integers(len(replay), size=WHITENING_SAMPLES)].astype(np.float32)
            mean, deviation = self.agent.whitening
            codes = encode(self.agent, seen) * deviation + mean
            whitening = np.array([codes.mean(axis=0), np.maximum(codes.std(axis=0), MIN_DEVIATION)])
            self.agent = self.agent._replace(whitening=whitening)
        return figures

    def _state(self) -> dict[str, Any]:
        parts = {"agent": self.agent._asdict(), "best": self.best._asdict(), "replay": self._replay.state()}
        predictor = {"predictor": self._predictor.state()} if self._predictor else {}
        return super()._state() | parts | predictor

    def _restore(self, state: Mapping[str, Any]) -> None:
        super()._restore(state)
        self.agent, self.best = Agent(**state["agent"]), Agent(**state["best"])
        self._replay.restore(state["replay"])
        if self._predictor:
            self._predictor.restore(state["predictor"])
