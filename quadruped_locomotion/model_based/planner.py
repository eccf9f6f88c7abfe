"""The sampling planner: it tries plans on the learned model, and starts each search from the plan before."""

import numpy as np

from athletic.control.sampling import cross_entropy
from athletic.learning.dynamics.model import Dynamics
from athletic.learning.network import Floats
from quadruped_locomotion.model_based.generators import advance_phases, discord, leg_motion
from quadruped_locomotion.model_based.messages import Plan, Request
from quadruped_locomotion.model_based.settings import HORIZON, REPLAN, STEP, Costs, PlanningSettings
from quadruped_locomotion.model_based.state import (
    ANGLE_UNIT,
    RATE_UNIT,
    SPEED_UNIT,
    TILT,
    TILT_UNIT,
    VELOCITY,
    WOBBLE,
    YAW_RATE,
)


def motion_cost(costs: Costs, states: Floats, velocity: Floats, heading: float) -> Floats:
    """(plans,), for the (steps, states, plans) that follow a heading error. Only this knows where to go."""
    missed = np.abs(states[:, VELOCITY] * SPEED_UNIT - velocity[:2, None])
    astray = heading + ((states[:, YAW_RATE] * RATE_UNIT - velocity[2]) * STEP).cumsum(axis=0)
    total = costs.forward * missed[:, 0] + costs.sideways * missed[:, 1] + costs.heading * np.square(astray)
    total += costs.tilt * TILT_UNIT**2 * np.square(states[:, TILT]).sum(axis=1)
    total += costs.wobble * RATE_UNIT**2 * np.square(states[:, WOBBLE]).sum(axis=1)
    return total.mean(axis=0)


class Planner:
    """A plan has a course in time and a stride, both zero at the start of a walk.

    The course gives each joint a residual and each generator a change of frequency, at each step. The stride gives
    each joint a multiple of the sine and the cosine of its leg's phase, so it carries on beyond the last horizon.
    """

    def __init__(
        self, model: Dynamics, settings: PlanningSettings, joints: int, seed: int, exploration: float = 0.0
    ) -> None:
        """`exploration` is the deviation of the noise that is added to each plan, on the scale of the actions."""
        self._model, self._settings, self._joints, self._exploration = model, settings, joints, exploration
        self._random, self._step = np.random.default_rng([seed, 2]), 0
        self._course, self._stride = np.zeros((HORIZON, joints + 4), np.float32), np.zeros(2 * joints, np.float32)
        self._noise = np.repeat(np.array([settings.residual_noise, settings.tempo_noise], np.float32), [joints, 4])
        places = np.linspace(0, settings.knots - 1, HORIZON)
        self._between = np.maximum(1 - np.abs(places[:, None] - np.arange(settings.knots)), 0).astype(np.float32)

    def plan(self, request: Request) -> Plan:
        """Its actions are NaN if the model's predictions are not finite."""
        settings, costs, joints = self._settings, self._settings.costs, self._joints
        self._shift(request.step)
        states, earlier, heading = self._start(request)

        def cost(samples: Floats) -> Floats:
            course, stride = self._varied(samples)
            actions, phases = self._actions(course, stride, request.phases)
            future = self._model.predict(states, earlier, actions / ANGLE_UNIT)
            total = motion_cost(costs, future, request.velocity, heading)
            total += costs.rhythm * discord(settings.generators, phases[-1])
            sizes = np.square(course).mean(axis=0)
            total += costs.residual * sizes[:joints].mean(axis=0) + costs.tempo * sizes[joints:].mean(axis=0)
            return total + costs.stride * np.square(stride).mean(axis=0)

        size = settings.knots * (joints + 4) + 2 * joints
        with np.errstate(over="ignore", invalid="ignore"):
            course, stride = self._varied(cross_entropy(cost, size, settings.sampling, self._random)[:, None])
        self._course, self._stride = np.nan_to_num(course[..., 0]), np.nan_to_num(stride[:, 0])
        if self._exploration:
            noise = self._between @ self._random.standard_normal((settings.knots, joints), np.float32)
            course[:, :joints, 0] += self._exploration * noise
        actions, phases = self._actions(course, stride, request.phases)
        return Plan(request.stamp, actions[..., 0], phases[..., 0])

    def _shift(self, step: int) -> None:
        passed, self._step = step - self._step, step
        kept = self._course[passed:] if passed > 0 else self._course[:0]
        self._course = np.pad(kept, ((0, HORIZON - len(kept)), (0, 0)))
        # Left to itself the stride would grow without end, in whichever direction the model is too hopeful.
        self._stride *= 1 - self._settings.forgetting if len(kept) else 0

    def _start(self, request: Request) -> tuple[Floats, Floats, float]:
        """The last states and controls, and the heading error, as they will be when the plan begins."""
        controls, past = request.actions / ANGLE_UNIT, self._model.history - 1
        if not self._settings.compensate:
            return request.states, controls[:past], request.heading
        coming = self._model.predict(request.states, controls[:past], controls[past:, :, None])[..., 0]
        turned = (coming[:, YAW_RATE] * RATE_UNIT - request.velocity[2]).sum() * STEP
        return np.concatenate([request.states, coming])[REPLAN:], controls[REPLAN:], request.heading + float(turned)

    def _varied(self, samples: Floats) -> tuple[Floats, Floats]:
        """Courses (HORIZON, joints + 4, plans) and strides (2 joints, plans) around the last plan's."""
        knots, strides = np.split(samples, [-len(self._stride)])
        change = (self._between @ knots.reshape(self._settings.knots, -1)).reshape(*self._course.shape, -1)
        course = self._course[..., None] + self._noise[:, None] * change
        return course, self._stride[:, None] + self._settings.stride_noise * strides

    def _actions(self, course: Floats, stride: Floats, start: Floats) -> tuple[Floats, Floats]:
        """(HORIZON, joints, plans), and the phases."""
        generators, actions = self._settings.generators, course[:, : self._joints]
        phases = advance_phases(generators, start, course[:, self._joints :])
        if generators.enabled:
            angles, (sine, cosine) = 2 * np.pi * phases[:, :, None], stride.reshape(2, 4, -1, stride.shape[1])
            periodic = leg_motion(generators, phases) + sine * np.sin(angles) + cosine * np.cos(angles)
            actions = actions + periodic.reshape(actions.shape)
        return actions.clip(-1, 1), phases
