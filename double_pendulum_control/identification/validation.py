"""How well a model predicts motion that it was not fitted to."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from double_pendulum_control.identification.equations import MARGIN_STEPS, STICKING_SPEED, equations, terms
from double_pendulum_control.identification.fit import fit
from double_pendulum_control.identification.motion import STEP, Motion
from double_pendulum_control.model import Model
from double_pendulum_control.plant import Plant

HORIZON_STEPS = 125
FOLDS = 5
SHORTEST_PIECE_STEPS = HORIZON_STEPS + 2 * MARGIN_STEPS + 1


@dataclass(frozen=True)
class Prediction:
    """A model's account of one motion."""

    motion: Motion
    torque_time: Array
    recorded_torque: Array
    """(windows, 2), averaged under the regression's window."""
    torque: Array
    """(windows, 2) that the model needs for the motion."""
    starts: range
    """The rows of `motion` from which the model was simulated under the recorded torques."""
    positions: Array
    """(starts, HORIZON_STEPS + 1, 2)"""


def predict(model: Model, lag: float, motion: Motion) -> Prediction:
    regression, plant, torque = equations([motion]), Plant(model), motion.torque(lag, offset=STEP / 2)
    starts = range(MARGIN_STEPS, len(motion.time) - HORIZON_STEPS - MARGIN_STEPS, HORIZON_STEPS)
    state = np.hstack([motion.position, motion.velocity])
    paths = [plant.rollout(state[row], np.ascontiguousarray(torque[row : row + HORIZON_STEPS]), STEP) for row in starts]
    needed = regression.regressors @ terms(model)
    return Prediction(motion, regression.time, regression.torque(lag), needed, starts, np.array(paths)[..., :2])


def errors(predictions: list[Prediction]) -> dict[str, float]:
    """Root mean squares over both joints: of the torque [N m], and of the angle after a simulated horizon [rad]."""
    torque = np.vstack([each.torque - each.recorded_torque for each in predictions])
    angle = np.vstack(
        [each.positions[:, -1] - each.motion.position[np.add(each.starts, HORIZON_STEPS)] for each in predictions]
    )
    angle = np.minimum(np.abs(np.nan_to_num(angle, nan=np.pi)), np.pi)  # a simulation that diverges is simply wrong
    return {"torque_rmse": float(np.sqrt(np.mean(torque**2))), "angle_rmse": float(np.sqrt(np.mean(angle**2)))}


def cross_validate(recordings: list[list[Motion]], prior: Model) -> list[Prediction]:
    """Predict each recording, or each part of a single one, with a model fitted to the others alone."""
    predictions = []
    for training, test in _by_recording(recordings) if len(recordings) > 1 else _by_part(recordings[0]):
        if training:
            with suppress(UserError):  # the others hardly move
                result = fit(equations(training), prior)
                predictions += [predict(result.model, result.lag, motion) for motion in test]
    return predictions


def _by_recording(recordings: list[list[Motion]]) -> Iterator[tuple[list[Motion], list[Motion]]]:
    for fold in range(min(FOLDS, len(recordings))):
        others = [motion for number, each in enumerate(recordings) if number % FOLDS != fold for motion in each]
        yield others, [motion for each in recordings[fold::FOLDS] for motion in each]


def _by_part(motions: list[Motion]) -> Iterator[tuple[list[Motion], list[Motion]]]:
    """Consecutive parts with equal shares of the time in motion, since a swing-up is followed by a long standstill."""
    moved = np.cumsum(np.concatenate([np.abs(motion.velocity).max(axis=1) > STICKING_SPEED for motion in motions]))
    parts = int(np.clip(moved[-1] // SHORTEST_PIECE_STEPS, 1, FOLDS))
    edges = [0, *np.searchsorted(moved, moved[-1] * np.arange(1, parts) / parts), len(moved)]
    offsets = np.cumsum([0, *(len(motion.time) for motion in motions[:-1])])
    for start, stop in pairwise(edges):
        training, test = [], []
        for motion, offset in zip(motions, offsets, strict=True):
            first, last = max(start - offset, 0), max(stop - offset, 0)
            training += [motion[:first], motion[last:]]
            test.append(motion[first:last])
        yield _long_enough(training), _long_enough(test)


def _long_enough(motions: list[Motion]) -> list[Motion]:
    return [motion for motion in motions if len(motion.time) >= SHORTEST_PIECE_STEPS]
