"""Ground forces by convex MPC on a single rigid body (Di Carlo et al., IROS 2018).

With the lever arms and the inertia of each step fixed beforehand, the body is a double integrator in six coordinates:
a small rotation and a translation. So the condensed cost has a closed form, for steps of any length. The variables
are forces per unit of the robot's mass, along the ground's axes; a foot in swing has none.
"""

from math import isfinite, sqrt

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.control.qp import UNBOUNDED, solve_qp
from athletic.records import Record, copy, floats
from athletic.vectors import GRAVITY, UP, Vector, add, along, cross, dot, put, scale, sub, times, turn, vector
from quadruped_locomotion.kinematics import Body
from quadruped_locomotion.messages import HORIZON, Plan, Request
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.settings import PlannerSettings

VARIABLES = 12 * HORIZON


class Mpc(Record):
    body: Body
    settings: PlannerSettings
    plan: Plan
    ground_axes: Array = floats(3, 3)
    effects: Array = floats(6, VARIABLES)
    """The acceleration in each coordinate per unit of each variable."""
    errors: Array = floats(HORIZON, 2, 6)
    """The weighted error in pose and in rate at the end of each step, if the feet gave no force."""
    durations: Array = floats(HORIZON)
    middles: Array = floats(HORIZON)
    hessian: Array = floats(VARIABLES * VARIABLES)
    gradient: Array = floats(VARIABLES)
    cones: Array = floats(16 * HORIZON * VARIABLES)
    lower: Array = floats(VARIABLES + 16 * HORIZON)
    upper: Array = floats(VARIABLES + 16 * HORIZON)
    solution: Array = floats(VARIABLES)


@compiled
def make_plan(mpc: Mpc, request: Request) -> bool:
    """Solve for `mpc.plan`. If the request makes no sense, leave it as it is and give False."""
    feet = _linearise(mpc, request)
    n = 3 * feet
    if feet < 0:
        return False
    hessian, cones = mpc.hessian[: n * n].reshape(n, n), mpc.cones[: 4 * feet * n].reshape(4 * feet, n)
    _condense(mpc, request, hessian)
    _constrain(mpc, cones)
    bounds = n + 4 * feet
    if n and not solve_qp(hessian, mpc.gradient[:n], cones, mpc.lower[:bounds], mpc.upper[:bounds], mpc.solution):
        return False
    mpc.plan.stamp, i = request.stamp, 0
    for k in range(HORIZON):
        mpc.plan.ends[k] = request.ends[k]
        for leg in range(4):
            force = (0.0, 0.0, 0.0)
            for axis in range(3 if request.contact[k, leg] else 0):
                force = along(force, vector(mpc.ground_axes[axis]), mpc.solution[i] * mpc.body.mass)
                i += 1
            put(mpc.plan.forces[k, leg], force)
    return True


@compiled
def _angular_acceleration(body: Body, torque: Vector, yaw: float) -> Vector:
    return turn(times(body.inverse_inertia, turn(torque, -yaw)), yaw)


@compiled
def _linearise(mpc: Mpc, request: Request) -> int:
    """Fill in the effects and the unweighted errors. Give the number of footfalls, or -1 for a broken request."""
    body, state = mpc.body, request.state
    angles, centre, spin, velocity = vector(state[0]), vector(state[1]), vector(state[2]), vector(state[3])
    normal = scale(vector(request.normal), 1 / sqrt(dot(vector(request.normal), vector(request.normal))))
    left = cross(normal, turn((1.0, 0.0, 0.0), angles[2]))
    left = scale(left, 1 / sqrt(dot(left, left)))
    put(mpc.ground_axes[0], cross(left, normal))
    put(mpc.ground_axes[1], left)
    put(mpc.ground_axes[2], normal)
    tipping = _angular_acceleration(body, vector(request.load[0]), angles[2])
    falling = along(scale(UP, -GRAVITY), vector(request.load[1]), 1 / body.mass)
    i, start, total = 0, 0.0, 0.0
    for k in range(HORIZON):
        end, goal, error = request.ends[k], request.goals[k], mpc.errors[k]
        if not end > start:
            return -1
        middle = 0.5 * (start + end)
        mpc.durations[k], mpc.middles[k], start = end - start, middle, end
        rotation = turn(sub(angles, vector(goal[0])), angles[2])
        put(error[0], along(along(rotation, spin, end), tipping, 0.5 * end * end))
        put(error[0, 3:], along(along(sub(centre, vector(goal[1])), velocity, end), falling, 0.5 * end * end))
        put(error[1], along(sub(spin, vector(goal[2])), tipping, end))
        put(error[1, 3:], along(sub(velocity, vector(goal[3])), falling, end))
        for c in range(6):
            total += error[0, c] + error[1, c]
        expected = along(centre, add(velocity, vector(goal[3])), 0.5 * middle)
        for leg in range(4):
            for axis in range(3 if request.contact[k, leg] else 0):
                direction = vector(mpc.ground_axes[axis])
                torque = scale(cross(sub(vector(request.feet[k, leg]), expected), direction), body.mass)
                angular = _angular_acceleration(body, torque, angles[2] + goal[2, 2] * middle)
                for c in range(3):
                    mpc.effects[c, i], mpc.effects[3 + c, i] = angular[c], direction[c]
                total += angular[0]
                i += 1
    return i // 3 if isfinite(total) else -1


@compiled
def _condense(mpc: Mpc, request: Request, hessian: Array) -> None:
    """The cost is the sum over steps of duration x (weighted squared errors + squared departure from even support)."""
    s, effects, durations, middles, ends = mpc.settings, mpc.effects, mpc.durations, mpc.middles, request.ends
    on_pose = (s.tilt, s.tilt, s.yaw, s.position, s.position, s.height)
    on_rate = (s.tilt_rate, s.tilt_rate, s.yaw_rate, s.velocity, s.velocity, s.climb_rate)
    support = along(scale(UP, GRAVITY), vector(request.load[1]), -1 / mpc.body.mass)
    first = np.zeros(HORIZON + 1, np.int64)
    for k in range(HORIZON):
        first[k + 1] = first[k]
        for leg in range(4):
            first[k + 1] += 3 * request.contact[k, leg]
    for j in range(HORIZON):
        # An acceleration held over step j changes the later rates by its duration, and the poses by that times the
        # time since its middle. These sums over the later steps are all that the cost needs of the dynamics.
        span, lag, lag_squared = 0.0, 0.0, 0.0
        for a in range(first[j], first[j + 1]):
            share = dot(support, vector(mpc.ground_axes[a % 3])) * 3 / (first[j + 1] - first[j])
            mpc.gradient[a] = -s.force * durations[j] * share
        for k in range(j, HORIZON):
            since = ends[k] - middles[j]
            span, lag, lag_squared = (
                span + durations[k],
                lag + durations[k] * since,
                lag_squared + durations[k] * since * since,
            )
            for c in range(6):
                pull = on_pose[c] * since * mpc.errors[k, 0, c] + on_rate[c] * mpc.errors[k, 1, c]
                for a in range(first[j], first[j + 1]):
                    mpc.gradient[a] += durations[j] * durations[k] * pull * effects[c, a]
        for i in range(j + 1):
            rates = durations[i] * durations[j] * span
            poses = durations[i] * durations[j] * (lag_squared + (middles[j] - middles[i]) * lag)
            for a in range(first[j], first[j + 1]):
                for b in range(first[i], min(first[i + 1], a + 1)):
                    entry = s.force * durations[j] if a == b else 0.0
                    for c in range(6):
                        entry += (on_pose[c] * poses + on_rate[c] * rates) * effects[c, a] * effects[c, b]
                    hessian[a, b] = hessian[b, a] = entry


@compiled
def _constrain(mpc: Mpc, cones: Array) -> None:
    """Bound each normal force, and keep each force inside a friction pyramid."""
    n = cones.shape[1]
    for i in range(n):
        normal = i % 3 == 2
        mpc.lower[i] = mpc.settings.min_force * GRAVITY if normal else -UNBOUNDED
        mpc.upper[i] = mpc.settings.max_force * GRAVITY if normal else UNBOUNDED
    for row in range(len(cones)):
        for i in range(n):
            cones[row, i] = 0.0
        cones[row, row // 4 * 3 + row % 2] = 1.0 if row % 4 < 2 else -1.0
        cones[row, row // 4 * 3 + 2] = -mpc.settings.friction
        mpc.lower[n + row], mpc.upper[n + row] = -UNBOUNDED, 0.0


class Planner:
    """Keeps nothing from one request to the next, so a lost one does no harm."""

    def __init__(self, robot: Quadruped) -> None:
        self.state = Mpc(body=robot.body, settings=robot.settings.planner)
        # An empty message is ignored, so this only compiles, which must not wait for the first real one.
        self.plan(Request())

    def plan(self, request: Request) -> Plan | None:
        """None if the request is malformed or the solver fails."""
        return copy(self.state.plan) if make_plan(self.state, request) else None
