"""The model, the delay and the actuator's response, learned from the filtered states and the commands.

Averaged over a block of periods, Lagrange's equations are linear in the model's ten terms (`Plant.constants`). So each
candidate actuator has a Kalman filter on the terms, and the candidate whose filter has been least surprised wins. All
see the same motion, so they share one covariance and one gain. The noise of each equation is taken from its recent
residuals: what no model explains, such as a push, then teaches next to nothing. A hand that holds the pendulum for
seconds does pass for another mechanism, but not for a plausible one: see `is_plausible`.
"""

import math
from typing import Any

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from double_pendulum_control.adaptation.actuator import DELAYS, RESPONSES, mean_torques
from double_pendulum_control.model import Model
from double_pendulum_control.plant import FRICTION_SHARPNESS, TERMS, Plant, State, stiffness

BLOCK = 5
"""Periods."""
_CANDIDATES = DELAYS * len(RESPONSES)
_LEAST_NOISE = 0.005**2
_FORGETTING = 0.1
"""Of the residuals' variance, per block."""
_OTHER_ACTUATOR = 40.0
"""The chi-squared by which a candidate must beat the configured actuator."""
_HANDICAP = 2.0
"""And the factor. Within a block, feedback answers the torque's noise, which flatters wrong candidates."""
_OTHER_MODEL = 100.0
"""The learned terms replace the configured ones if they halve the chi-squared, with this much to spare."""
_PLAUSIBLE = (0.65, 1.5)
"""The factors by which a learned inertia or weight may differ from the configured one."""

IDENTIFIER = np.dtype(
    [
        ("periods", "i8"),
        ("seconds", "f8"),
        ("momenta", "f8", 4),
        ("forces", "f8", 7),
        ("impulses", "f8", 7),
        ("slip", "f8", 2),
        ("change", "f8", 2),
        ("roughness", "f8"),
        ("regressor", "f8", (2, TERMS)),
        ("residual", "f8", (2, _CANDIDATES)),
        ("noise", "f8", 2),
        ("gain", "f8", TERMS),
        ("covariance", "f8", (TERMS, TERMS)),
        ("information", "f8", (TERMS, TERMS)),
        ("changes", "f8", (TERMS, _CANDIDATES)),
        ("surprise", "f8", _CANDIDATES),
        ("configured", "i8"),
        ("best", "i8"),
        ("trial", "f8", TERMS + 1),
        ("adopted", "?"),
    ],
    align=True,
)


def prior(model: Model, delay: int) -> Any:
    """An identifier that has seen nothing. `delay` is the configured one among the candidates."""
    identifier, terms = np.zeros((), IDENTIFIER), Plant(model).constants[:TERMS]
    # The terms are uncertain through the bodies behind them, which keeps the mass matrix plausible.
    doubts = {name: 0.15 * getattr(model, name) for name in ("m2", "r1", "r2", "I1", "I2")}
    doubts |= {"Ir": model.I2 / 20 / model.gear_ratio**2}
    doubts |= dict.fromkeys(("b1", "b2"), terms[4] / 40) | dict.fromkeys(("cf1", "cf2"), terms[4] / 20)
    for name, doubt in doubts.items():
        change = Plant(model.model_copy(update={name: getattr(model, name) + doubt})).constants[:TERMS] - terms
        identifier["covariance"] += np.outer(change, change)
    identifier["configured"] = identifier["best"] = delay * len(RESPONSES)
    identifier["surprise"] = _OTHER_ACTUATOR * (np.arange(_CANDIDATES) != identifier["best"])
    identifier["periods"] = -1
    return identifier


@compiled
def observe(learner: Any, x: State, elapsed: float) -> bool:
    """Add a state to the block; if that completes it, fill in `regressor` and say so. Set `periods` to -1 at a gap."""
    q1, q2, w1, w2 = x
    sine, cosine = math.sin(q2), math.cos(q2)
    dry = math.atan(FRICTION_SHARPNESS * w1), math.atan(FRICTION_SHARPNESS * w2)
    forces = (math.sin(q1), math.sin(q1 + q2), sine * w1 * (w1 + w2), w1, w2, dry[0], dry[1])
    momenta = (w1, w2, cosine * (2 * w1 + w2), cosine * w1)
    if learner.periods == 0:
        learner.seconds = learner.roughness = learner.slip[0] = learner.slip[1] = 0.0
        for i in range(7):
            learner.impulses[i] = 0.0
    for j in range(2):
        learner.slip[j] += abs(dry[j] - learner.forces[5 + j]) / BLOCK
        change = x[2 + j] - learner.forces[3 + j]
        learner.roughness += (change - learner.change[j]) ** 2
        learner.change[j] = change
    for i in range(7):
        learner.impulses[i] += elapsed * (forces[i] + learner.forces[i]) / 2
        learner.forces[i] = forces[i]
    learner.seconds += elapsed
    learner.periods += 1
    complete = learner.periods == BLOCK
    if complete:
        y, before, s = learner.regressor, learner.momenta, learner.impulses
        d1, d2 = w1 - before[0], w2 - before[1]
        shoulder = (d1, d2, 0.0, momenta[2] - before[2], s[0], s[1], s[3], 0.0, s[5], 0.0)
        elbow = (0.0, d1, d2, momenta[3] - before[3] + s[2], 0.0, s[1], 0.0, s[4], 0.0, s[6])
        for i in range(TERMS):
            y[0, i], y[1, i] = shoulder[i] / learner.seconds, elbow[i] / learner.seconds
        learner.periods = 0
    if learner.periods == 0:
        for i in range(4):
            learner.momenta[i] = momenta[i]
    return complete


@compiled
def learn(learner: Any, actuator: Any, nominal: Array, shortest: int, q2: float, blur: float, model: Array) -> None:
    """Take in a complete block, and write the learned constants into `model` if the nominal ones are refuted.

    `blur` is the variance of the filtered velocities.
    """
    y, residual, changes, best = learner.regressor, learner.residual, learner.changes, learner.best
    for j in range(2):
        mean_torques(actuator, j, shortest, BLOCK, residual[j])
    _remove_noise(learner, nominal, math.cos(q2))
    for j in range(2):
        for i in range(TERMS):
            slope, term = y[j, i], nominal[i]
            if slope:
                for c in range(_CANDIDATES):
                    residual[j, c] -= slope * (term + changes[i, c])
        # Dry friction turns over faster than the block can resolve.
        unresolved = (0.5 * learner.slip[j] * (nominal[8 + j] + changes[8 + j, best])) ** 2
        inertia = nominal[0] + 2 * nominal[3] if j == 0 else nominal[2] + nominal[3]
        _correct(learner, j, _LEAST_NOISE + unresolved + 2 * blur * (inertia / learner.seconds) ** 2)

    for c in range(_CANDIDATES):
        if learner.surprise[c] < learner.surprise[best]:
            best = c
    learner.best, refutation = best, 0.0
    for i in range(TERMS):
        learner.trial[i] = nominal[i] + changes[i, best]
        for m in range(TERMS):
            refutation += changes[i, best] * learner.information[i, m] * changes[m, best]
    learner.trial[TERMS] = stiffness(learner.trial)
    if learner.trial[TERMS] < 100 * (nominal[TERMS] + 1000):
        learner.adopted = refutation > (_OTHER_MODEL if learner.adopted else _OTHER_MODEL + learner.surprise[best])
        for i in range(TERMS + 1):
            model[i] = learner.trial[i] if learner.adopted else nominal[i]


@compiled
def is_plausible(model: Array, nominal: Array) -> bool:
    """If not, something outside the robot has been at work, and all that was learned is suspect."""
    plausible = True
    for i in range(6):
        plausible &= _PLAUSIBLE[0] <= model[i] / nominal[i] <= _PLAUSIBLE[1] or model[i] == nominal[i]
    return plausible


@compiled
def _remove_noise(learner: Any, nominal: Array, cosine: float) -> None:
    """Put the best candidate's accelerations in place of the measured ones, and move the difference to the torques.

    Measured accelerations hold the noise of the torque, which would make every inertia seem smaller than it is. But
    only as much is moved as the roughness of the motion allows to be noise.
    """
    y, p = learner.regressor, learner.trial
    r1, r2 = learner.residual[0, learner.best], learner.residual[1, learner.best]
    for i in range(TERMS):
        p[i] = nominal[i] + learner.changes[i, learner.best]
        r1, r2 = r1 - y[0, i] * p[i], r2 - y[1, i] * p[i]
    m11, m12, m22 = p[0] + 2 * p[3] * cosine, p[1] + p[3] * cosine, p[2]
    determinant = m11 * m22 - m12 * m12
    if determinant <= 0:
        return
    a1, a2 = (m22 * r1 - m12 * r2) / determinant, (m11 * r2 - m12 * r1) / determinant
    share = min(2 * math.sqrt(learner.roughness) / (learner.seconds * math.hypot(a1, a2) + 1e-12), 1.0)
    a1, a2, r1, r2 = share * a1, share * a2, share * r1, share * r2
    y[0, 0], y[0, 1], y[0, 3] = y[0, 0] + a1, y[0, 1] + a2, y[0, 3] + cosine * (2 * a1 + a2)
    y[1, 1], y[1, 2], y[1, 3] = y[1, 1] + a1, y[1, 2] + a2, y[1, 3] + cosine * a1
    for c in range(_CANDIDATES):
        learner.residual[0, c] += r1
        learner.residual[1, c] += r2


@compiled
def _correct(learner: Any, j: int, least_noise: float) -> None:
    """The Kalman update with joint `j`'s equation."""
    y, residual, gain, covariance = learner.regressor[j], learner.residual[j], learner.gain, learner.covariance
    doubt = 0.0
    for i in range(TERMS):
        gain[i] = 0.0
        for m in range(TERMS):
            gain[i] += covariance[i, m] * y[m]
        doubt += gain[i] * y[i]
    square = residual[learner.best] ** 2
    learner.noise[j] += _FORGETTING * (square - learner.noise[j])
    noise = least_noise + max(learner.noise[j], square / 2)
    spread = doubt + noise
    for c in range(_CANDIDATES):
        learner.surprise[c] += residual[c] * residual[c] * (_HANDICAP / spread)
    learner.surprise[learner.configured] -= residual[learner.configured] ** 2 * (_HANDICAP - 1) / spread
    for i in range(TERMS):
        step = gain[i] / spread
        for c in range(_CANDIDATES):
            learner.changes[i, c] += step * residual[c]
        for m in range(TERMS):
            covariance[i, m] -= step * gain[m]
            learner.information[i, m] += y[i] * y[m] * (1 / noise)
