"""Trial after trial: fit the model to all data, improve the policy on the model, and run it once."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from athletic.errors import UserError
from athletic.learning.mcpilco.search import Problem, Search, SearchSettings
from athletic.learning.storage import Arrays
from athletic.learning.training_run import TrainingRun

_STEPS_PER_POINT = 100
"""Of the curve of the cost."""


class TooLittleData(UserError):
    """No model can be fitted yet."""


class Trial(NamedTuple):
    data: Arrays
    """Whatever the model is fitted to."""
    seconds: float
    success: bool
    score: float


class Robot(Protocol):
    def trial(self, number: int, policy: Arrays | None) -> Trial:
        """Run the policy once, or without one, move at random."""

    def problem(self, data: list[Arrays]) -> Problem:
        """Fit a model to these trials and to any other data, or raise `TooLittleData`."""

    def export(self, policy: Arrays, robot_seconds: float) -> None:
        """Keep this policy, which took trials of that length in all."""


class Learner:
    """Each trial and each search is checkpointed as it ends. An interrupted search starts again, to the same result."""

    def __init__(self, robot: Robot, settings: SearchSettings, seed: int, run: TrainingRun) -> None:
        self._robot, self._settings, self._seed, self._run = robot, settings, seed, run
        saved = run.resumed
        kept = saved.get("trials", {})
        self.trials = [Trial(**kept[str(number)]) for number in range(len(kept))]
        self._parameters: Arrays = saved.get("parameters", {})
        self._policy: Arrays = saved.get("policy", {})
        self._searched: int = saved.get("searched", -1)
        """How many trials there were at the latest search."""
        self._steps: int = saved.get("steps", 0)

    @property
    def robot_seconds(self) -> float:
        return sum(trial.seconds for trial in self.trials)

    def learn(self, trials: int) -> None:
        """Export the latest policy that succeeded in its trial or, if none has, the latest of all."""
        while len(self.trials) < trials:
            try:
                self._improve(trials)
            except TooLittleData:
                self._try(None)
            else:
                self._try(self._policy)
        if self._searched < 0:
            self._improve(trials)

    def _try(self, policy: Arrays | None) -> None:
        self._run.checkpoint(self._state)  # Nothing moves once the user has asked to stop.
        trial = self._robot.trial(len(self.trials) + 1, policy)
        self.trials.append(trial)
        if policy and trial.success:
            self._robot.export(policy, self.robot_seconds)
        self._run.log(len(self.trials), {"trials/score": trial.score, "trials/robot_seconds": self.robot_seconds})
        self._run.checkpoint(self._state, now=True)

    def _improve(self, planned: int) -> None:
        run, count = self._run, len(self.trials)
        if self._searched == count:
            return
        problem = self._robot.problem([trial.data for trial in self.trials])
        afresh = not (self._parameters and self.trials[-1].success)
        effort, costs = self._settings.effort(afresh), []

        def tick(cost: float) -> None:
            costs.append(cost)
            share = min((count + len(costs) / effort) / max(planned, count + 1), 1.0)
            run.show(share, f"after {count} trials, step {len(costs)} of {effort}, cost {cost:.3f}")
            run.checkpoint(self._state)

        search = Search(problem, self._settings, np.random.default_rng([self._seed, count]), tick)
        candidates = [self._parameters] * bool(self._parameters) + ([search.explore()] if afresh else [])
        self._parameters = search.polish(search.ranked(candidates)[0])
        self._policy, self._searched = problem.policy(self._parameters), count
        if not any(trial.success for trial in self.trials):
            self._robot.export(self._policy, self.robot_seconds)
        for first in range(0, len(costs), _STEPS_PER_POINT):
            run.log(self._steps + first, {"steps/cost": float(np.mean(costs[first : first + _STEPS_PER_POINT]))})
        run.log(count, {f"trials/{name}": value for name, value in problem.figures.items()})
        self._steps += len(costs)
        run.checkpoint(self._state, now=True)

    def _state(self) -> dict[str, Any]:
        return {
            "trials": {str(number): trial._asdict() for number, trial in enumerate(self.trials)},
            "parameters": self._parameters,
            "policy": self._policy,
            "searched": self._searched,
            "steps": self._steps,
        }
