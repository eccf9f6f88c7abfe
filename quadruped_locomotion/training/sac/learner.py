"""The learner of training on a robot. It gets steps and gives weights, and knows nothing of how they travel."""

from collections import deque
from typing import Any

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.learning.device import torch_device
from athletic.learning.journal import Journal
from athletic.learning.off_policy.replay import Replay
from athletic.learning.off_policy.sac import Sac
from athletic.learning.training_run import TrainingRun
from quadruped_locomotion.learned.steps import Event, Step
from quadruped_locomotion.training.sac.experience import Experience
from quadruped_locomotion.training.sac.request import SacRequest
from quadruped_locomotion.training.sac.reward import forward_speed

SPEED_WINDOW = 10.0
"""[s] of walking over which the odometry's speed is averaged."""
_HEAD = 7
"""A row of the journal: launch, number, stamp in s, event, velocity; then the action and the observation."""


class Learner:
    """Each step goes into the journal, from which a restart fills the replay. A checkpoint holds the networks."""

    def __init__(self, request: SacRequest, run: TrainingRun) -> None:
        self._request, self._run, self._settings = request, run, request.settings
        settings, self._sizes = request.settings, (request.observations, request.walk.actions)
        self.agent = Sac(*self._sizes, settings, request.seed, torch_device(request.device))
        self.replay = Replay(settings.replay, *self._sizes, self.agent.generator)
        if run.resumed:
            self.agent.restore(run.resumed["agent"])
        if request.recorded:
            self.replay.add(request.recorded)
        self._experience = Experience(settings, request.reward)
        self._speeds: deque[float] = deque(maxlen=round(SPEED_WINDOW / request.period))
        self._newest: dict[float, float] = {}
        self._launch = -1.0
        self.steps = self.falls = self.lost = self._rows = 0
        self.journal = Journal(run.folder / "steps.journal", _HEAD + sum(self._sizes))
        for row in self.journal.earlier:
            self._remember(row)
        self._logged = self.steps

    @property
    def speed(self) -> float:
        """By the odometry, and while exploring."""
        return sum(self._speeds) / (self._speeds.maxlen or 1)

    @property
    def finished(self) -> bool:
        return self.steps >= self._settings.steps or self.speed >= self._request.enough

    def add(self, step: Step, launch: int, number: int) -> None:
        """One that it already has is skipped. Raises ValueError for one of another size."""
        if (len(step.observation), len(step.action)) != self._sizes:
            raise ValueError("its observation or its action has another size than this training's")
        if number > self._newest.get(launch, -1):
            head = launch, number, step.stamp / 1e9, step.event
            row = np.concatenate([head, step.velocity, step.action, step.observation])
            self.journal.append(row)
            self._remember(row)

    def learn(self) -> bool:
        """Make one update, if the steps so far call for another."""
        settings, agent = self._settings, self.agent
        if not len(self.replay) or agent.updates >= (self.steps - settings.random_steps) * settings.updates_per_step:
            return False
        agent.update(self.replay.sample(settings.batch), settings.rate(self.steps))
        if self.steps >= self._logged + settings.evaluation_interval:
            self._logged = self.steps
            figures = {"odometry_speed": self.speed, "falls": self.falls, "updates": agent.updates, **agent.figures()}
            self._run.log(self.steps, {f"steps/{name}": value for name, value in figures.items()})
        return True

    def weights(self) -> bytes:
        """Their revision counts steps that are safely on disk, so it does not fall back after a restart."""
        self.journal.secure()
        marks = {"revision": np.array([self._rows]), "finished": np.array([self.finished])}
        try:
            return self._request.file(self.agent.explorer() | marks).pack()
        except UserError:
            raise UserError(f"training diverged by step {self.steps}; try a lower learning_rate") from None

    def saved(self) -> dict[str, Any]:
        """For `TrainingRun.checkpoint`. This exports the policy too."""
        self._request.file(self.agent.policy()).write(self._run.policy)
        return {"agent": self.agent.state()}

    def _remember(self, row: Array) -> None:
        (launch, number, seconds, event), velocity, action, observation = np.split(
            row, [4, _HEAD, _HEAD + self._sizes[1]]
        )
        missed = int(number - self._newest.get(launch, number - 1)) - 1
        unbroken, self._launch = launch == self._launch and not missed, launch
        self._newest[launch], self.lost, self._rows = number, self.lost + missed, self._rows + 1
        kind = Event(int(event)) if unbroken else Event.BEGINS
        step = Step(round(seconds * 1e9), kind, observation.astype(np.float32), action, velocity)
        if transitions := self._experience.add(step):
            self.replay.add(transitions)
        if kind != Event.BEGINS:
            self.steps += 1
            self._speeds.append(forward_speed(step.observation, velocity))
        if kind == Event.FELL:
            self.falls += 1
            self._speeds.clear()
