import numpy as np
import pinocchio
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import solve_ivp

from double_pendulum_control.config import configure
from double_pendulum_control.geometry import outline, urdf
from double_pendulum_control.model import mechanism
from double_pendulum_control.plant import Plant, acceleration
from double_pendulum_control.trajectory import read_trajectory

states = st.lists(st.floats(-10, 10), min_size=4, max_size=4).map(np.array)
IDEAL = mechanism("C.1").ideal()
RIGID = pinocchio.buildModelFromXML(urdf(IDEAL, np.full(2, 6.0), np.full(2, 20.0)))


def configuration(state):
    return np.column_stack([np.cos(state[:2]), np.sin(state[:2])]).ravel()


@pytest.mark.parametrize(
    ("name", "torque", "expected"),
    [
        ("C.1", [0, 1.5], [1.0038138804104615, -0.5056795671460896, 1.8139908626084877, -2.6798428468603137]),
        ("A.0", [1.5, 0], [1.003976697674313, -0.5059865431815435, 1.9766593730709237, -2.986458132980269]),
    ],
)
def test_one_step_of_the_competitions_simulator(name, torque, expected):
    after = Plant(mechanism(name).ideal()).step(np.array([1, -0.5, 2, -3.0]), np.array(torque))
    np.testing.assert_allclose(after, expected, rtol=0, atol=1e-14)


@pytest.mark.parametrize(
    ("file", "robot", "rules"),
    [
        ("acrobot_mcpilco", "acrobot", "2023"),
        ("pendubot_sac_lqr", "pendubot", "2023"),
        ("acrobot_evolsac", "acrobot", "2024"),
    ],
)
def test_published_simulations_step_by_step(reference_data, file, robot, rules):
    run = read_trajectory(reference_data / "pendulum" / f"sim{rules}" / f"{file}.csv")
    plant = Plant(configure({"robot": robot, "rules": rules}).plant)
    torques = run.torque[1:] if rules == "2023" else run.torque[:-1]
    stepped = [plant.step(x.copy(), u.copy()) for x, u in zip(run.state[:-1], torques, strict=True)]
    np.testing.assert_allclose(stepped, run.state[1:], rtol=0, atol=1e-12)


@given(states, st.floats(-6, 6), st.floats(-6, 6))
def test_dynamics_and_shape_agree_with_pinocchio(state, u1, u2):
    data = RIGID.createData()
    expected = pinocchio.aba(RIGID, data, configuration(state), state[2:], np.array([u1, u2]))
    np.testing.assert_allclose(acceleration(Plant(IDEAL).constants, *state, u1, u2), expected, atol=1e-8)
    pinocchio.forwardKinematics(RIGID, data, configuration(state))
    np.testing.assert_allclose(outline(IDEAL, state)[2], data.oMi[2].act(np.array([0, 0, -IDEAL.l2]))[::2], atol=1e-12)


@given(states)
def test_energy_is_conserved_without_friction_and_lost_with_it(state):
    def energy(x):
        return pinocchio.computeMechanicalEnergy(RIGID, RIGID.createData(), configuration(x), x[2:])

    free = Plant(IDEAL).rollout(state, np.zeros((500, 2)), 0.0005)
    assert energy(free[-1]) == pytest.approx(energy(state), abs=1e-4)
    rubbing = Plant(mechanism("C.1").model_copy(update={"Ir": 0.0})).rollout(state, np.zeros((100, 2)))
    assert energy(rubbing[-1]) <= energy(state) + 1e-9


def test_stiff_friction_is_integrated_as_an_implicit_solver_does():
    plant, start = Plant(mechanism("C.1")), np.array([0.5, -0.3, 0.0, 0.0])
    truth = solve_ivp(
        lambda _, x: [*x[2:], *acceleration(plant.constants, *x, 0.0, 0.0)],
        (0, 2),
        start,
        "Radau",
        rtol=1e-8,
        atol=1e-10,
    )
    np.testing.assert_allclose(plant.rollout(start, np.zeros((1000, 2)))[-1], truth.y[:, -1], atol=1e-3)
