"""Learning a model of the robot: walk with the planner, fit the model to all data so far, and repeat."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from athletic.learning.dynamics.fitting import blank_model, fit
from athletic.learning.network import Floats
from athletic.learning.policy_file import PolicyFile, PolicyInfo
from athletic.learning.storage import Arrays
from athletic.learning.training_run import TrainingRun
from athletic.paths import config_file
from athletic.settings import flatten, merge, read_yaml, validate
from quadruped_locomotion.model_based.policy import ModelBased
from quadruped_locomotion.model_based.settings import STEP
from quadruped_locomotion.training.model_based.episode import go_out
from quadruped_locomotion.training.model_based.settings import TrainingSettings
from quadruped_locomotion.training.task import Walk


def settings_for(task: Walk, own: Mapping[str, Any]) -> TrainingSettings:
    """`own` over the defaults for the robot's kind of leg."""
    defaults = read_yaml(config_file("quadruped/training/model-based.yaml"))
    return validate(TrainingSettings, merge(defaults["minitaur" if task.robot.settings.five_bar else "go2"], own))


class Trainer:
    def __init__(self, task: Walk, settings: TrainingSettings, info: PolicyInfo) -> None:
        self.task, self.settings, self.info = task, settings, info
        sizes = len(info.observation), len(info.action)
        self.model: Arrays = blank_model(settings.model, *sizes, np.random.default_rng(info.seed))
        self.runs: list[Floats] = []
        self.rounds = self.falls = 0
        self.policy().steer(task.settings.speed * max(1, *settings.speeds), 0.0)

    @property
    def steps(self) -> int:
        return sum(map(len, self.runs))

    def policy(self) -> ModelBased:
        return ModelBased(PolicyFile(self.info, self.model), self.task.robot)

    def train(self, run: TrainingRun, round_done: Callable[[], object] = lambda: None) -> None:
        """Each round's randomness depends on the seed and its number alone, so resuming changes nothing."""
        settings, budget = self.settings, int(self.settings.seconds / STEP + 1e-6)
        self.restore(run.resumed)
        while self.steps < budget:
            random = np.random.default_rng([self.info.seed, self.rounds])
            goal = min(round((self.rounds + 1) * settings.round / STEP), budget)
            speed = self._collect(goal, random)
            updates = settings.final_updates if goal == budget else settings.updates
            self.model, loss = fit(self.model, self.runs, settings.model, updates, random)
            self.rounds += 1
            figures = {"speed": speed, "falls": self.falls, "loss": loss}
            run.log(round(self.steps * STEP), {f"robot seconds/{name}": value for name, value in figures.items()})
            run.show(self.steps / budget, f"{speed:.2f} m/s")
            round_done()
            self.save(run, last=goal == budget)
        if not budget:
            self.save(run, last=True)

    def save(self, run: TrainingRun, last: bool) -> None:
        """The newest model is the policy: nothing is chosen by further episodes, which would cost the robot's time."""
        PolicyFile(self.info, self.model).write(run.policy)
        counters = {"rounds": self.rounds, "falls": self.falls}
        runs = {f"{number:07}": frames for number, frames in enumerate(self.runs)}
        run.checkpoint(lambda: {"model": self.model, "runs": runs, **counters}, now=last)

    def restore(self, saved: Mapping[str, Any]) -> None:
        if saved:
            self.model, self.rounds, self.falls = flatten(saved["model"]), saved["rounds"], saved["falls"]
            self.runs = [frames for _, frames in sorted(saved.get("runs", {}).items())]

    def _collect(self, goal: int, random: np.random.Generator) -> float:
        """Walk forwards until there are so many steps. Gives the episodes' mean speed."""
        settings, policy, speeds = self.settings, self.policy(), []
        exploration = float(np.interp(self.steps * STEP, (0, settings.seconds), settings.exploration))
        while left := goal - self.steps:
            policy.steer(self.task.settings.speed * random.uniform(min(settings.speeds), max(settings.speeds)), 0.0)
            seconds = left * STEP if left * STEP < 1.25 * settings.episode else settings.episode
            outing = go_out(self.task, policy, int(random.integers(2**63)), exploration, seconds)
            self.runs.append(outing.frames)
            self.falls += int(outing.episode.figures["fell"])
            speeds.append(outing.episode.figures["speed"])
        return float(np.mean(speeds))
