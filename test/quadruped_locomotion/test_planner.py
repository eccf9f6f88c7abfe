import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import block_diag, expm
from scipy.optimize import nnls
from scipy.spatial.transform import Rotation

from quadruped_locomotion.messages import HORIZON, Request
from quadruped_locomotion.planner import Planner


def standing(robot):
    centre, state = robot.body.centre, np.zeros((4, 3))
    state[1] = centre
    ends = 0.025 * np.arange(1, HORIZON + 1)
    return Request(state=state, normal=[0, 0, 1], ends=ends, goals=state, feet=robot.body.stance_feet, contact=1)


def disturbed(robot, seed):
    random, request = np.random.default_rng(seed), standing(robot)
    request.state += random.normal(size=(4, 3)) * [[0.1], [0.03], [0.5], [0.4]]
    request.goals += random.normal(size=(HORIZON, 4, 3)) * 0.02
    request.load = random.normal(size=(2, 3)) * [[1], [10]]
    request.normal[:2] = random.uniform(-0.3, 0.3, 2)
    request.ends = np.cumsum(random.uniform(0.002, 0.04, HORIZON))
    request.contact = random.uniform(size=(HORIZON, 4)) < 0.6
    return request


def plan_by_other_means(robot, request):
    """Matrix exponentials for the dynamics, and SciPy's non-negative least squares on the dual of the QP."""
    body, s, state, yaw = robot.body, robot.settings.planner, request.state, request.state[0, 2]
    normal = request.normal / np.linalg.norm(request.normal)
    left = np.cross(normal, [np.cos(yaw), np.sin(yaw), 0])
    axes = np.array([np.cross(left, normal), left, normal]) / np.linalg.norm(left) ** np.array([[1], [1], [0]])
    footfalls = np.argwhere(request.contact)
    n, heading = 3 * len(footfalls), Rotation.from_euler("z", yaw).as_matrix()
    weights = np.repeat([s.tilt, s.yaw, s.position, s.height], [2, 1, 2, 1])
    weights = np.r_[weights, np.repeat([s.tilt_rate, s.yaw_rate, s.velocity, s.climb_rate], [2, 1, 2, 1])]
    support = np.array([0, 0, 9.81]) - request.load[1] / body.mass
    # The state is an affine function of the forces; the last column is its constant part.
    x = np.c_[np.zeros((12, n)), np.r_[heading @ state[0], state[1:].ravel()]]
    residuals = []
    for k, (end, dt) in enumerate(zip(request.ends, np.diff(request.ends, prepend=0), strict=True)):
        goal, middle, acceleration = request.goals[k], end - dt / 2, np.zeros((6, n + 1))
        turned = Rotation.from_euler("z", yaw + goal[2, 2] * middle).as_matrix()
        acceleration[:, n] = np.r_[np.linalg.solve(heading @ body.inertia @ heading.T, request.load[0]), -support]
        for i in np.flatnonzero(footfalls[:, 0] == k):
            lever = request.feet[k, footfalls[i, 1]] - state[1] - (state[3] + goal[3]) / 2 * middle
            spin = np.linalg.solve(turned @ body.inertia @ turned.T, body.mass * np.cross(lever, axes).T)
            acceleration[:, 3 * i : 3 * i + 3] = np.r_[spin, axes.T]
            even = axes @ support / request.contact[k].sum()
            residuals.append(np.sqrt(s.force * dt) * np.c_[np.eye(n)[3 * i : 3 * i + 3], -even])
        x = expm(np.eye(18, k=6) * dt)[:12] @ np.r_[x, acceleration]
        error = x - np.c_[np.zeros((12, n)), np.r_[heading @ goal[0], goal[1:].ravel()]]
        residuals.append(np.sqrt(weights * dt)[:, None] * error)
    cost = np.vstack(residuals)
    pyramid = [[1, 0, -s.friction], [-1, 0, -s.friction], [0, 1, -s.friction], [0, -1, -s.friction]]
    rows = block_diag(*[[*pyramid, [0, 0, 1], [0, 0, -1]]] * len(footfalls))
    bounds = np.tile([0, 0, 0, 0, s.max_force * 9.81, -s.min_force * 9.81], len(footfalls))
    # Lawson and Hanson's least-distance form: the shortest y with m y <= d, where u = free + whiten y.
    whiten, free = np.linalg.inv(np.linalg.qr(cost[:, :n], mode="r")), np.linalg.lstsq(cost[:, :n], -cost[:, n])[0]
    dual, target = -np.c_[rows @ whiten, bounds - rows @ free].T, np.eye(n + 1)[n]
    residual = dual @ nnls(dual, target, maxiter=10_000)[0] - target
    forces = np.zeros((HORIZON, 4, 3))
    forces[request.contact == 1] = (free - whiten @ residual[:n] / residual[n]).reshape(-1, 3) @ axes * body.mass
    return forces


@settings(max_examples=15)
@given(seed=st.integers(0, 10**6))
def test_the_plan_is_the_optimum(robot, seed):
    request = disturbed(robot, seed)
    np.testing.assert_allclose(Planner(robot).plan(request).forces, plan_by_other_means(robot, request), atol=0.02)


def test_standing_forces_balance_the_weight_and_a_load(robot):
    request = standing(robot)
    request.stamp, request.load[1, 2] = 77, -30
    plan = Planner(robot).plan(request)
    assert plan.stamp == 77
    np.testing.assert_allclose(plan.forces[0].sum(axis=0), [0, 0, robot.body.mass * 9.81 + 30], atol=0.5)
    np.testing.assert_allclose(np.cross(request.feet[0] - robot.body.centre, plan.forces[0]).sum(axis=0), 0, atol=0.1)


def test_with_no_foot_down_there_is_no_force(go2):
    request = standing(go2)
    request.contact = 0
    assert not Planner(go2).plan(request).forces.any()


@pytest.mark.parametrize(
    ("field", "value"), [("state", np.nan), ("feet", np.inf), ("goals", np.nan), ("ends", 0.1), ("normal", 0)]
)
def test_a_broken_request_gives_no_plan_and_leaves_no_trace(go2, field, value):
    planner, request = Planner(go2), standing(go2)
    request[field] = value
    assert planner.plan(request) is None
    np.testing.assert_array_equal(planner.plan(standing(go2)).forces, Planner(go2).plan(standing(go2)).forces)
