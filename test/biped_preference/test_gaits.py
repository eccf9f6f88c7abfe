import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import solve_ivp
from scipy.interpolate import BPoly

from athletic.errors import UserError
from athletic.paths import config_file
from biped_preference import optimiser
from biped_preference.gait import GRID, Action
from biped_preference.gait_file import decode_gait, encode_gait, load_gait, save_gait
from biped_preference.optimiser import solve_gait
from biped_preference.orbit import periodic_orbit

ADVANCE = np.array([0, 0, 0.873125, 0, 0, 0.873125, 0.466725])
actions = st.builds(Action, **{name: st.floats(values[0], values[-1]) for name, values in GRID.items()})


def one_step(hybrid, gait, q, dq):
    """Pinocchio's dynamics with the outputs held at zero, from a state until the phase reaches 1."""
    curve = BPoly(gait.bezier.T[:, None], [gait.p_start, gait.p_end])
    slope, curvature = curve.derivative(), curve.derivative(2)

    def forces(q, dq):
        free = hybrid.forward_dynamics(q, dq, np.zeros(4))[0]
        response = np.array([hybrid.forward_dynamics(q, dq, unit)[0] - free for unit in np.eye(4)]).T
        outputs = np.eye(7)[3:] - np.outer(slope(ADVANCE @ q), ADVANCE)
        torque = np.linalg.solve(outputs @ response, curvature(ADVANCE @ q) * (ADVANCE @ dq) ** 2 - outputs @ free)
        return torque, *hybrid.forward_dynamics(q, dq, torque)

    def ended(_, x):
        return ADVANCE @ x[:7] - gait.p_end

    ended.terminal = True
    flow = solve_ivp(
        lambda _, x: [*x[7:], *forces(x[:7], x[7:])[1]],
        (0, 3),
        [*q, *dq],
        events=ended,
        rtol=1e-7,
        atol=1e-8,
        dense_output=True,
    )
    states = flow.sol(np.linspace(0, flow.t[-1], 60)).T
    torque, _, force = map(np.array, zip(*(forces(x[:7], x[7:]) for x in states), strict=True))
    return flow.t[-1], states[:, :7], states[:, 7:], torque, force


def start_of(hybrid, orbit):
    q, dq = (
        np.r_[0, 0, orbit.links[0, 0], orbit.joints[:, 0]],
        np.r_[0, 0, orbit.link_rates[0, 0], orbit.joint_rates[:, 0]],
    )
    q[:2], dq[:2] = -hybrid.foot(q, "stance"), -hybrid.foot_jacobian(q, "stance") @ dq
    return q, dq


@settings(max_examples=10)
@given(actions)
def test_a_gait_is_a_cycle_of_the_hybrid_model_within_every_limit(hybrid, action):
    solution = solve_gait(action)
    if not solution.feasible:
        assert solution.unmet
        return
    gait = solution.gait
    duration, q, dq, torque, force = one_step(hybrid, gait, *start_of(hybrid, solution.orbit))
    pose, rate, impulse = hybrid.impact(q[-1], dq[-1])
    np.testing.assert_allclose([pose, rate], [q[0], dq[0]], atol=3e-3)
    assert np.abs(torque).max() == pytest.approx(solution.orbit.peak_torque, rel=0.03)
    assert np.abs(torque).max() <= 41
    assert np.abs(dq[:, 3:]).max() <= 4
    assert ((q[:, 3:] >= [-1, 0.01, -1, 0.01]) & (q[:, 3:] <= [0.5, 1.5, 0.5, 1.5])).all()
    assert all(abs(x) <= 0.6 * z for x, z in (*force, impulse))
    x, z = np.array([hybrid.foot(pose, "swing") for pose in q]).T
    phase = (q @ ADVANCE - gait.p_start) / (gait.p_end - gait.p_start)
    assert z[1:-1].min() > 0
    assert np.interp(action.clearance_phase, phase, z) > action.clearance - 1e-3
    landing = (hybrid.foot_jacobian(q[-1], "swing") @ dq[-1])[1]
    wanted = action.speed, action.step_length, action.impact_velocity
    assert (x[-1] / duration, x[-1], landing) == pytest.approx(wanted, abs=0.005)


def test_the_multiplier_is_the_slope_of_the_return_map(hybrid, gait):
    orbit = periodic_orbit(gait)
    q, dq = start_of(hybrid, orbit)
    _, poses, rates, *_ = one_step(hybrid, gait, q, 1.2 * dq)
    growth = (ADVANCE @ hybrid.impact(poses[-1], rates[-1])[1] / (ADVANCE @ dq)) ** 2
    assert (growth - 1) / (1.2**2 - 1) == pytest.approx(orbit.multiplier, abs=2e-3)


def test_every_action_that_the_authors_solved(reference_data):
    for gait in json.loads((reference_data / "biped/gaits.json").read_text())["gaits"]:
        assert solve_gait(Action(**gait["action"])).feasible


def test_an_infeasible_request_names_what_cannot_be_met_and_what_can():
    action = Action(speed=0.6, clearance=0.19, clearance_phase=0.7, impact_velocity=-0.2, step_length=0.2)
    solution = solve_gait(action)
    assert (solution.gait, solution.unmet) == (None, ("clearance",))
    assert "joint speed" in solution.reason
    nearest = float(solution.reason.split()[-1])
    assert solve_gait(action.model_copy(update={"clearance": nearest - 0.002})).feasible


def test_an_unconverged_solution_is_no_gait(monkeypatch, gait):
    problem, solver = optimiser._solver(optimiser.MESHES[0])

    class Unconverged:
        __call__ = staticmethod(solver)

        def stats(self):
            return {"success": False, "return_status": "Maximum_Iterations_Exceeded"}

    monkeypatch.setattr(optimiser, "_solver", lambda nodes: (problem, Unconverged()))
    solution = solve_gait(gait.action)
    assert solution.gait is None
    assert "Maximum_Iterations_Exceeded" in solution.reason


def test_a_gait_survives_its_file_and_overwrites_nothing(gait, gait_path):
    np.testing.assert_array_equal(load_gait(gait_path).coefficients, gait.coefficients)
    with pytest.raises(UserError, match="already exists"):
        save_gait(gait, gait_path)


@given(st.integers(0, 3), st.integers(0, 5), st.floats(0.05, 3), st.sampled_from([-1, 1]))
def test_an_edited_gait_is_refused(gait, joint, order, size, sign):
    bezier = gait.bezier.copy()
    bezier[joint, order] += sign * size
    with pytest.raises(UserError, match="unfit to walk"):
        decode_gait(encode_gait(replace(gait, bezier=bezier)))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "format version 2"),
        ({"format": "policy"}, "not a gait"),
        ({"bezier": [[0.0] * 6] * 3}, "bezier"),
        ({"p_start": float("nan")}, "p_start"),
        ({"p_start": 0.0, "p_end": 0.0}, "no stable periodic orbit"),
        ({"bezier": [[0.0] * 6] * 4}, "unfit to walk"),
    ],
)
def test_a_bad_gait_file_is_named(gait, change, words):
    with pytest.raises(UserError, match=f"g.json.*{words}"):
        decode_gait(json.dumps(json.loads(encode_gait(gait)) | change), "g.json")


@given(st.binary(max_size=40))
def test_junk_is_a_user_error(junk):
    with pytest.raises(UserError):
        decode_gait(junk)


def test_the_shipped_gait_is_the_solvers_for_the_default_action(gait):
    shipped = load_gait(config_file("biped/default-gait.json"))
    assert shipped.action == gait.action
    np.testing.assert_allclose(shipped.bezier, gait.bezier, atol=1e-3)
