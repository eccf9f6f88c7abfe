import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from athletic.control.lqr import lqr
from athletic.errors import UserError
from double_pendulum_control.benchmark.episode import run_episode
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.benchmark.scoring import score
from double_pendulum_control.config import configure
from double_pendulum_control.controllers.regulator import Regulator
from double_pendulum_control.controllers.tvlqr import Tvlqr
from double_pendulum_control.estimator import Estimator
from double_pendulum_control.plant import GOAL, PERIOD, Plant, goal_error, linearise
from double_pendulum_control.switch import LqrSwitch
from double_pendulum_control.trajectory import read_trajectory
from hardware_interface.backend import MotorCommand
from hardware_interface.simulated import SimulatedBackend

from launching import athletic, athletic_json

ROBOTS = ["acrobot", "pendubot"]


def scored(**settings):
    config = configure(settings)
    run = run_episode(config)
    return run, score(run, config.plant, RULES[config.rules])


@pytest.mark.parametrize("robot", ROBOTS)
@pytest.mark.parametrize(("rules", "least"), [("2023", 0.85), ("2024", 0.60)])
def test_tvlqr_beats_the_published_entry_within_the_rules(robot, rules, least):
    run, result = scored(robot=robot, rules=rules)
    config = configure({"robot": robot, "rules": rules})
    assert result.score >= least
    assert not run.torque[:, 1 - config.driven].any()
    assert np.abs(run.torque).max() <= 6
    np.testing.assert_array_equal(Plant(config.model).rollout(np.zeros(4), run.torque[:-1]), run.state)


@pytest.mark.parametrize("robot", ROBOTS)
@pytest.mark.parametrize(
    "settings",
    [
        {"model": {"m1": 0.9, "I1": 0.04, "m2": 0.4, "I2": 0.045}},
        {"model": {"m1": 2, "m2": 1, "l1": 0.6, "l2": 0.5, "r1": 0.3, "r2": 0.25, "I1": 0.24, "I2": 0.083}},
        {"model": {"cf1": 0.1, "cf2": 0.1, "b1": 0.002}},
        {"sensors": {"position_step": 0.001, "velocity_noise": 0.2, "delay": 0.02}},
    ],
    ids=["other masses", "large", "friction", "poor sensors"],
)
def test_a_users_own_pendulum_swings_up(robot, settings):
    assert scored(robot=robot, **settings)[1].success


def test_an_acrobot_with_a_light_outer_link_pumps_itself_up():
    model = {"m1": 0.3, "m2": 0.6, "l1": 0.4, "l2": 0.22, "r1": 0.34, "r2": 0.16, "I1": 0.037, "I2": 0.017}
    assert scored(model=model)[1].success


def test_a_plan_keeps_to_the_limits_or_is_refused():
    joints = {"shoulder": {"max_torque": 1.5, "max_position": 3.0}, "elbow": {"min_position": -3, "max_position": 3}}
    plan = Tvlqr(configure({"robot": "pendubot", "joints": joints})).plan
    assert np.abs(plan.torques).max() < 1.5
    assert plan.states[:, 0].max() < 3
    assert np.abs(plan.states[:, 1]).max() < 3
    with pytest.raises(UserError, match="found no swing-up"):
        Tvlqr(configure({"joints": {"elbow": {"max_torque": 0.01}}}))


@pytest.mark.parametrize(
    ("robot", "rules", "q", "r", "published"),
    [
        ("acrobot", "2023", [0.97, 0.93, 0.39, 0.26], 0.11, [-292.557, -127.830, -60.189, -28.977]),
        ("pendubot", "2024", [1.92, 1.92, 0.3, 0.3], 0.82, [-37.458, -36.587, -8.752, -6.430]),
    ],
)
def test_gains_tend_to_the_published_continuous_ones(robot, rules, q, r, published):
    config, jacobian = configure({"robot": robot, "rules": rules}), np.empty((4, 6))
    linearise(Plant(config.model).constants, tuple(GOAL), 0.0, 0.0, 1e-4, jacobian)
    gain, _ = lqr(jacobian[:, :4], jacobian[:, [4 + config.driven]], np.diag(q), np.eye(1) * r)
    np.testing.assert_allclose(gain[0], published, rtol=0.02)


@pytest.fixture(scope="module", params=ROBOTS)
def top(request):
    config = configure({"robot": request.param})
    return config, LqrSwitch(config), np.linalg.inv(np.linalg.cholesky(Regulator(config).cost_to_go))


@given(st.integers(1, 2**32 - 1))
def test_the_lqr_holds_whatever_it_takes_over(top, seed):
    config, switch, shape = top
    direction = np.random.default_rng(seed).normal(size=4)
    state = GOAL + np.sqrt(0.99 * config.switch.entry * switch.level) * direction / np.linalg.norm(direction) @ shape
    plant = Plant(config.model)
    switch.reset()
    for _ in range(1500):
        state = plant.step(state, switch.torque(state, np.zeros(2)).clip(-6, 6))
        assert switch.balancing
    assert np.abs(state - GOAL).max() < 0.01


def test_the_switch_hands_back_and_hides_no_nan(top):
    switch, proposed = top[1], np.array([0.1, 0.1])
    switch.reset()
    assert switch.torque(3 * GOAL, proposed).tolist() != proposed.tolist()
    assert np.isnan(switch.torque(GOAL, proposed * np.nan)).all()
    assert switch.torque(GOAL / 2, proposed).tolist() == proposed.tolist()
    assert not switch.balancing


@pytest.mark.parametrize("robot", ROBOTS)
def test_tvlqr_swings_up_again_after_a_fall(robot):
    config = configure({"robot": robot})
    controller, plant, state, lowest = Tvlqr(config), Plant(config.model), np.zeros(4), np.inf
    for k in range(15_000):
        state = plant.step(state, controller.torque(k * PERIOD, state))
        state[2] += 6.0 * (k == 2000)
        lowest = min(lowest, -np.cos(state[0])) if k > 2000 else lowest
    assert lowest < -0.9
    assert np.abs(goal_error(tuple(state))).max() < 0.01


def test_the_estimator_beats_late_and_coarse_sensors():
    config = configure({"rules": "2024", "sensors": {"position_step": 0.002, "velocity_noise": 0.3, "delay": 0.02}})
    backend, estimator = SimulatedBackend(config, Plant(config.plant).step), Estimator(config)
    backend.enable()
    raw, filtered = [], []
    for k in range(2000):
        torque = np.array([0.0, np.sin(k / 40)])
        estimator.sent(torque)
        measured = backend.exchange(MotorCommand(*np.zeros((2, 2)), torque, *np.zeros((2, 2))))
        raw.append(measured.values()[:4] - backend.state)
        filtered.append(estimator.update(measured.stamp, measured.values()) - backend.state)
    assert (np.std(filtered, axis=0) < np.std(raw, axis=0) / 4).all()


def test_run_writes_what_it_scored_and_overwrites_nothing(tmp_path):
    result = athletic_json(
        "pendulum", "run", "--robot", "Pendubot", "--rules", "2024", "--out", tmp_path, "--animation"
    )
    path = tmp_path / "trajectory.csv"
    assert path.read_text().startswith("time,pos_meas1,pos_meas2,vel_meas1,vel_meas2,tau_con1,tau_con2\n0.0,0.0,")
    run = read_trajectory(path)
    assert len(run.time) == 5000
    assert score(run, configure({"rules": "2024"}).model, RULES["2024"]).score == pytest.approx(
        result["score"], abs=1e-12
    )
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "animation.gif").read_bytes().startswith(b"GIF")
    assert "already exists" in athletic("pendulum", "run", "--out", tmp_path).stderr
