"""The loop of acting, remembering and learning."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Discrete
from gymnasium.vector import VectorEnv

from athletic.errors import UserError
from athletic.learning.device import computing
from athletic.learning.off_policy.agent import Agent
from athletic.learning.off_policy.dqn import Dqn
from athletic.learning.off_policy.replay import Lookahead, Replay, Transitions
from athletic.learning.off_policy.sac import Sac
from athletic.learning.off_policy.settings import DqnSettings, OffPolicySettings, SacSettings
from athletic.learning.storage import Arrays
from athletic.learning.training_run import TrainingRun
from athletic.settings import flatten

MAX_REPLAY_BYTES = 16e9


class Trainer:
    """Trains the learner whose settings it is given.

    The environments give flat float32 observations, reset in the step after an episode ends, and take actions in
    [-1, 1] (SAC) or counted from 0 (DQN).
    """

    def __init__(self, environments: VectorEnv, settings: OffPolicySettings, seed: int, device: torch.device) -> None:
        self._environments, self._settings, self._seed = environments, settings, seed
        self.agent = _agent(environments, settings, seed, device)
        observations = math.prod(environments.single_observation_space.shape or ())
        if (size := 8 * observations * min(settings.replay, settings.steps)) > MAX_REPLAY_BYTES:
            raise UserError(
                f"with {observations} observations the replay would take {size / 1e9:.0f} GB, and the limit is "
                f"{MAX_REPLAY_BYTES / 1e9:.0f}; set replay lower"
            )
        capacity = min(settings.replay, int(MAX_REPLAY_BYTES / (8 * observations)))
        self.replay = Replay(capacity, observations, self.agent.action_width, self.agent.generator)
        self.step = 0
        self.best: Arrays = {}
        """The policy that was judged best so far."""
        self.best_merit = -math.inf

    def train(
        self,
        run: TrainingRun,
        judge: Callable[[Arrays], float],
        export: Callable[[Arrays], None],
        recorded: Transitions | None = None,
        enough: float = np.inf,
    ) -> None:
        """Go on from the run's checkpoint to the last step, or until a policy's merit is `enough`.

        With each checkpoint, the policy that `judge` has found best goes to `export`. `recorded` starts the replay.
        """
        settings = self._settings
        if run.resumed:
            self._restore(run.resumed)
        elif recorded:
            self.replay.add(recorded)

        def saved() -> dict[str, Any]:
            if self.best:
                export(self.best)
            progress = {"step": self.step, "best": self.best, "best_merit": self.best_merit}
            return {"agent": self.agent.state(), "replay": self.replay.state(), **progress}

        experience, returns = self._experience(), []
        with computing(settings.threads):
            while self.step < settings.steps and self.best_merit < enough:
                returns += next(experience)
                before, self.step = self.step, self.step + self._environments.num_envs
                done = min(self.step / settings.steps, 1.0)
                due = (self.step - settings.random_steps) * settings.updates_per_step
                while self.agent.updates < due and len(self.replay):
                    self.agent.update(self.replay.sample(settings.batch), settings.rate(self.step))
                if before // settings.evaluation_interval < self.step // settings.evaluation_interval or done == 1:
                    self._evaluate(run, judge, returns)
                    returns = []
                run.show(
                    done, f"step {self.step:,}" + (f", {settings.keep} {self.best_merit:.3f}" if self.best else "")
                )
                run.checkpoint(saved)
        run.checkpoint(saved, now=True)

    def _experience(self) -> Iterator[list[float]]:
        """Each turn steps the environments, adds to the replay, and yields the returns of the episodes that ended."""
        environments, random = self._environments, np.random.default_rng([self._seed, 0, self.step])
        self.agent.generator.manual_seed(int(random.integers(2**62)))
        observation, _ = environments.reset(seed=int(random.integers(2**31)))
        lookahead = Lookahead(self._settings.lookahead, self._settings.discount)
        ended, returns = np.zeros(environments.num_envs, bool), np.zeros(environments.num_envs)
        while True:
            action = self.agent.explore(observation, self.step, random)
            if not math.isfinite(action.sum()):
                raise self._diverged()
            following, reward, terminated, truncated, _ = environments.step(action)
            if not math.isfinite(reward.sum() + following.sum()):
                raise UserError(f"the environment gave NaN or infinity at step {self.step}")
            if self.agent.strayed is not None:
                lookahead.cut(self.agent.strayed)
            if ready := lookahead.push(observation, action, (following, reward, terminated, truncated), ~ended):
                self.replay.add(ready)
            observation, ended, returns = following, terminated | truncated, returns * ~ended + reward
            yield returns[ended].tolist()

    def _evaluate(self, run: TrainingRun, judge: Callable[[Arrays], float], returns: list[float]) -> None:
        policy, figures = self.agent.policy(), self.agent.figures() if self.agent.updates else {}
        if not math.isfinite(sum(figures.values()) + sum(array.sum() for array in policy.values())):
            raise self._diverged()
        figures = (
            {"evaluation": judge(policy)} | ({"training_return": float(np.mean(returns))} if returns else {}) | figures
        )
        if not math.isfinite(figures["evaluation"]):
            raise UserError(f"the environment gave NaN or infinity in the evaluation at step {self.step}")
        run.log(self.step, {f"steps/{name}": value for name, value in figures.items()})
        if figures["evaluation"] >= self.best_merit or self._settings.keep == "newest":
            self.best, self.best_merit = policy, figures["evaluation"]

    def _diverged(self) -> UserError:
        return UserError(f"training diverged by step {self.step}; try a lower learning_rate, or smaller rewards")

    def _restore(self, state: dict[str, Any]) -> None:
        self.agent.restore(state["agent"])
        self.replay.restore(state["replay"])
        self.step, self.best, self.best_merit = state["step"], flatten(state.get("best", {})), state["best_merit"]


def _agent(environments: VectorEnv, settings: OffPolicySettings, seed: int, device: torch.device) -> Agent:
    observations, space = math.prod(environments.single_observation_space.shape or ()), environments.single_action_space
    if isinstance(settings, DqnSettings) and isinstance(space, Discrete):
        return Dqn(observations, int(space.n), settings, seed, device)
    if isinstance(settings, SacSettings) and space.shape:
        return Sac(observations, math.prod(space.shape), settings, seed, device)
    raise UserError(f"this learner cannot act in {space}: SAC needs continuous actions, and DQN discrete ones")
