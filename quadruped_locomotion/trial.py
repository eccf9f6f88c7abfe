"""One simulated run at a constant command, and its figures."""

import time
from collections.abc import Mapping
from math import copysign
from typing import Any

import numpy as np

from athletic.errors import UserError
from athletic.learning.request import without_training
from athletic.progress import progress_bar
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.settings import load_settings
from quadruped_locomotion.simulation import Simulation
from quadruped_locomotion.training import LEARNERS

DURATIONS = (0.1, 3600.0)
USUAL_SPEED = 0.5
"""[m/s] if none is asked for, and the gait allows it."""
SETTLING_TIME = 2.0
"""The start of a run, in s, that `mean_speed` leaves out; at most half of the run."""
SLICE = 0.5
"""Seconds simulated between looks at the progress bar, at Ctrl-C and for a fall."""


class Trial:
    def __init__(
        self, robot: str, given: Mapping[str, Any], asked: tuple[float | None, float, float], duration: float, seed: int
    ) -> None:
        """`asked` is the velocity forward, left and turning. The terrain is made as long as the run needs."""
        if not DURATIONS[0] <= duration <= DURATIONS[1]:
            raise UserError(f"the duration must be from {DURATIONS[0]:g} to {DURATIONS[1]:g} s, not {duration}")
        given = without_training(given, LEARNERS)
        settings = load_settings(robot, given)
        load_quadruped(settings).require_serial_legs()
        limits = settings.gaits[settings.gait].max_velocity
        velocity = (min(USUAL_SPEED, limits[0]) if asked[0] is None else asked[0], *asked[1:])
        for name, value, limit in zip(("speed", "sideways", "turn"), velocity, limits, strict=True):
            if not abs(value) <= limit:
                raise UserError(f"--{name} {value:g} is beyond {limit:g}, the max_velocity of the gait {settings.gait}")
        if "length" not in settings.terrain.model_fields_set and settings.terrain.kind != "flat":
            length = copysign(abs(velocity[0]) * duration + 2, velocity[0])
            settings = load_settings(robot, given, {"terrain": {"length": length}})
        self.duration = duration
        with progress_bar("compiling, on the first run only"):
            self.simulation = Simulation(load_quadruped(settings), seed)
            self.simulation.advance(0)
        self.simulation.controller.set_velocity(*velocity, hold=duration)

    def run(self) -> tuple[np.recarray, dict[str, Any]]:
        """The samples up to the end or to a fall, and the figures, all from the simulator's truth."""
        simulation, slices, elapsed = self.simulation, [], 0.0
        with progress_bar("walking") as show:
            for start in np.arange(0, self.duration, SLICE):
                show(start / self.duration, "")
                began = time.perf_counter()
                slices.append(simulation.advance(min(SLICE, self.duration - start)))
                elapsed += time.perf_counter() - began
                if simulation.fell:
                    break
        log = np.concatenate(slices).view(np.recarray)
        if not np.isfinite(log.velocity).all() or np.abs(log.velocity).max() > 1e3:
            raise UserError("the simulation diverged; lower the gains or raise the armature")
        forward, left, turning = log.velocity[log.time >= min(SETTLING_TIME, log.time[-1] / 2)].mean(axis=0)
        return log, {
            "fell": simulation.fell,
            "mean_speed": float(forward),
            "distance": float(np.linalg.norm(log.position[-1, :2])),
            "realtime_factor": float(log.time[-1] / elapsed),
            "mean_sideways": float(left),
            "mean_turn": float(turning),
            "odometry_error": float(np.linalg.norm(log.estimated_position[-1] - log.position[-1])),
        }
