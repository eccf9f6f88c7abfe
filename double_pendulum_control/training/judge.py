"""Trying network policies as they will run: every 2 ms, with the LQR switch behind them, and scored by the rules."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from athletic.arrays import Array
from athletic.learning.network import Floats
from athletic.learning.storage import Arrays
from double_pendulum_control.benchmark.batch import simulate
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.benchmark.scoring import score
from double_pendulum_control.benchmark.sweeps import Variation
from double_pendulum_control.controllers.forms.network import NetworkForm
from double_pendulum_control.plant import PERIOD
from double_pendulum_control.training.task import SwingUp
from double_pendulum_control.trajectory import Trajectory

_MARGIN = 0.9
"""A swing-up counts only if it keeps to this share of the speed and position limits."""
_VARIED = 31
_NOMINAL = 0.85
"""The weight of the nominal episode in a merit."""


class Judge:
    def __init__(self, task: SwingUp, seed: int) -> None:
        self.task, self._config, self._rules = task, task.config, RULES[task.config.rules]
        self._variations = self.variations(_VARIED, np.random.default_rng([seed, 1]))
        self.duration = self._rules.duration

    def variations(self, count: int, random: np.random.Generator) -> list[Variation]:
        """The nominal episode, and then `count` with the task's varied models, slight noise and slight delay."""
        return [Variation(self.task.model)] + [
            Variation(
                self.task.varied_model(random),
                seed=(int(random.integers(2**62)),),
                velocity_noise=0.02,
                delay=int(random.integers(3)),
            )
            for _ in range(count)
        ]

    def merit(self, layers: Arrays) -> float:
        """Over whole episodes that are the same for every policy."""
        return float(self.merits(layers, None, self._variations, self.duration)[0])

    def swing_up_time(self, layers: Arrays) -> float:
        """In the nominal episode; its whole length if that fails."""
        run = self._runs(layers, None, self._variations[:1], self.duration)[0]
        return score(run, self.task.model, self._rules).criteria.get("swingup_time", self.duration)

    def merits(
        self, layers: Arrays, variants: Floats | None, variations: Sequence[Variation], duration: float
    ) -> Array:
        """For each variant of the weights: a weighted mean of the episodes' scores, of which the first is nominal.

        Once the LQR is in charge nothing more is spent, so a shorter `duration` gives the same scores sooner.
        """
        criteria = dict(self._rules.criteria)
        weight, norm = criteria["torque_smoothness"]
        criteria["torque_smoothness"] = weight, norm * math.sqrt(self.duration / duration)
        rules = replace(self._rules, criteria=criteria, duration=duration)
        runs = self._runs(layers, variants, list(variations) * (1 if variants is None else len(variants)), duration)
        scores = [
            score(run, self.task.model, rules).score if caught and self._within_limits(run) else 0.0
            for run, caught in zip(runs, self.task.switch.in_charge, strict=True)
        ]
        table = np.reshape(scores, (-1, len(variations)))
        return _NOMINAL * table[:, 0] + (1 - _NOMINAL) * table[:, 1:].mean(axis=1)

    def _runs(
        self, layers: Arrays, variants: Floats | None, variations: Sequence[Variation], duration: float
    ) -> list[Trajectory]:
        form, switch = NetworkForm(layers | self.task.fixed_arrays(), variants), self.task.switch
        proposed, steps = np.zeros((len(variations), 2)), round(duration / PERIOD)
        switch.reset(len(variations))

        def loop(k: int, states: Array) -> Array:
            proposed[:, self._config.driven] = form.torques(k * PERIOD, states)
            return switch.torques(states, proposed)

        time = np.linspace(0.0, duration, steps, endpoint=False)
        return [
            Trajectory(time, x[:-1], u) for x, u in zip(*simulate(variations, loop, self._config, steps), strict=True)
        ]

    def _within_limits(self, run: Trajectory) -> bool:
        speeds = self._config.per_joint("max_speed")
        low, high = (
            [*self._config.per_joint("min_position"), *-speeds],
            [*self._config.per_joint("max_position"), *speeds],
        )
        return all(
            _MARGIN * a <= x.min() and x.max() <= _MARGIN * b for a, x, b in zip(low, run.state.T, high, strict=True)
        )
