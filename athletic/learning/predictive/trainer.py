"""The loop of PI-ARS: ARS moves the head, and its episodes train the encoder. Plain ARS moves both by itself.

Each update draws from a seed of its own, so neither workers nor resuming change the result.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from athletic.arrays import Array
from athletic.learning.predictive.agent import Agent, encode
from athletic.learning.predictive.layers import draw_weights
from athletic.learning.predictive.replay import Replay
from athletic.learning.predictive.settings import PredictiveSettings
from athletic.learning.predictive.task import Job, Rollout, Task, Trail
from athletic.learning.search.strategy import Search, draw, learn
from athletic.learning.search.trainer import episode_seeds, mean_figures
from athletic.learning.training_run import TrainingRun

METHODS = ("pi-ars", "ars")
WHITENING_SAMPLES = 1024
MIN_DEVIATION = 0.02

Rollouts = Callable[[Sequence[Job]], Sequence[Rollout]]

_START, _UPDATE, _JUDGE, _PRETRAIN = 0, 1, 2, 4  # 3 is for the episodes that are reported
_COUNTERS = ("updates", "episodes", "steps", "judged_at", "best_return")


class Trainer:
    def __init__(self, task: Task, method: str, settings: PredictiveSettings, seed: int) -> None:
        self.settings, self._seed, random = settings, seed, np.random.default_rng([seed, _START])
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
        self.updates = self.episodes = self.steps = self.judged_at = 0
        self.best, self.best_return = self.agent, -np.inf
        """The agent that has been judged best so far, and its mean return."""

    @property
    def finished(self) -> bool:
        """Whether the episodes that are left would not pay for another update and its judging."""
        return self.episodes + 2 * self.settings.batch + self.settings.judged > self.settings.episodes

    def pretrain(self, trails: Sequence[Trail]) -> dict[str, float]:
        """Train the encoder of PI-ARS on recorded trails, which stay in the replay until episodes push them out."""
        random = np.random.default_rng([self._seed, _PRETRAIN])
        return self._absorb(trails, self.settings.pretraining_steps, self.settings.learning_rate, random)

    def train(self, run: TrainingRun, rollouts: Rollouts, export: Callable[[Agent], None], enough: float) -> None:
        """Go on from the run's checkpoint until the episodes are spent, or a judged return reaches `enough`."""
        if run.resumed:
            self._restore(run.resumed)
            export(self.best)
        while not self.finished and self.best_return < enough:
            before = self.best_return
            figures = self.advance(rollouts)
            run.log(self.episodes, {f"episodes/{name}": value for name, value in figures.items()})
            if self.best_return > before:
                export(self.best)
            run.show(self.episodes / self.settings.episodes, f"best return {self.best_return:.2f}")
            run.checkpoint(self._state)
        run.checkpoint(self._state, now=True)

    def advance(self, rollouts: Rollouts) -> dict[str, float]:
        """One update of the search, and then of the encoder. The figures hold `return` if it was time to judge."""
        settings, random = self.settings, np.random.default_rng([self._seed, _UPDATE, self.updates])
        share = settings.shrink ** (self.episodes / settings.episodes)
        centre = np.append(self.agent.head, [] if self._predictor else self.agent.weights).astype(float)
        search = Search(centre, share * self._spread)
        offsets, seeds = draw(search, settings.search, random), random.integers(2**63, size=settings.batch).repeat(2)
        jobs = [Job(self._at(centre + offset), int(seed), True) for offset, seed in zip(offsets, seeds, strict=True)]
        episodes = self._count(rollouts(jobs))
        returns = np.array([episode.reward for episode in episodes])
        learn(search, settings.search, offsets, returns, 0.0)
        self.agent, self.updates = self._at(search.centre), self.updates + 1
        trails = [episode.trail for episode in episodes if episode.trail is not None]
        figures = self._absorb(trails, settings.gradient_steps, share * settings.learning_rate, random)
        figures["candidates_return"] = float(returns.mean())
        due = self.episodes + settings.judged - self.judged_at >= settings.judge_every
        return figures | self._judge(rollouts) if due or self.finished or self.updates == 1 else figures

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

    def _judge(self, rollouts: Rollouts) -> dict[str, float]:
        seeds = episode_seeds(self._seed, self.settings.judged, _JUDGE)
        figures = mean_figures(self._count(rollouts([Job(self.agent, seed) for seed in seeds])))
        self.judged_at = self.episodes
        if figures["return"] > self.best_return:
            self.best, self.best_return = self.agent, figures["return"]
        return figures | {"best_return": self.best_return}

    def _count(self, episodes: Sequence[Rollout]) -> Sequence[Rollout]:
        self.episodes += len(episodes)
        self.steps += sum(episode.steps for episode in episodes)
        return episodes

    def _state(self) -> dict[str, Any]:
        parts = {"agent": self.agent._asdict(), "best": self.best._asdict(), "replay": self._replay.state()}
        predictor = {"predictor": self._predictor.state()} if self._predictor else {}
        return {name: getattr(self, name) for name in _COUNTERS} | parts | predictor

    def _restore(self, state: Mapping[str, Any]) -> None:
        for name in _COUNTERS:
            setattr(self, name, state[name])
        self.agent, self.best = Agent(**state["agent"]), Agent(**state["best"])
        self._replay.restore(state["replay"])
        if self._predictor:
            self._predictor.restore(state["predictor"])
