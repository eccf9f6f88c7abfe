from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message
from trajectory_msgs.msg import JointTrajectory

from athletic.control.chain import chain_step
from athletic.errors import UserError
from double_pendulum_control.benchmark.batch import Pipeline
from double_pendulum_control.benchmark.episode import run_episode
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.benchmark.scoring import score
from double_pendulum_control.benchmark.sweeps import Variation, sweeps
from double_pendulum_control.config import configure
from double_pendulum_control.loop import ControlLoop
from double_pendulum_control.mpc.collocation import SIZE, defects, torques
from double_pendulum_control.mpc.follower import Follower, StalePlan
from double_pendulum_control.mpc.groundwork import Groundwork
from double_pendulum_control.mpc.plan import Plan
from double_pendulum_control.mpc.planner import Planner
from double_pendulum_control.mpc.solver import Search
from double_pendulum_control.mpc.wire import Phase, PlanWire, Request, RequestWire
from double_pendulum_control.plant import GOAL, Plant, acceleration, goal_error

CONFIG = configure({"controller": "mpc"})
SEEDS = st.integers(0, 2**32 - 1)
MS = 1_000_000


@pytest.fixture(scope="module", params=[("acrobot", "2023", 0.91), ("pendubot", "2024", 0.69)], ids=lambda p: p[0])
def entry(request):
    robot, rules, target = request.param
    config = configure({"robot": robot, "rules": rules, "controller": "mpc"})
    return config, Pipeline(config), target


@pytest.fixture(scope="module")
def groundwork():
    return Groundwork(CONFIG)


def balanced(states):
    return [(np.abs(goal_error(tuple(run[-1]))) < (0.1, 0.1, 0.5, 0.5)).all() for run in states]


def test_it_beats_every_published_score_with_one_motor(entry):
    config, pipeline, target = entry
    run = run_episode(config, loop=pipeline.loop)
    assert score(run, config.plant, RULES[config.rules]).score >= target
    assert not run.torque[:, 1 - config.driven].any()
    assert pipeline.loop.switch.balancing


def test_it_balances_within_three_seconds_from_anywhere(entry):
    config, pipeline, _ = entry
    starts = np.random.default_rng(5).uniform(-1, 1, (8, 4)) * [np.pi, np.pi, 10, 10]
    assert all(balanced(pipeline.run([Variation(config.plant, start=start) for start in starts], 1500)[0]))


def test_it_copes_with_what_it_is_not_told(entry):
    config, pipeline, _ = entry
    worst = {each.quantity: each for each in sweeps(config.plant, 0, disturbances=False)}
    variations = [worst[name] for name in ("m2r2", "I1", "b1", "b2", "velocity_noise", "delay")]
    variations.append(Variation(config.plant, pulses=np.array([[2.0, 0.1, 5.0]])))
    assert all(balanced(pipeline.run(variations, 2500)[0]))


def test_a_users_own_pendulum_swings_up_within_its_limits():
    model = {"m1": 2, "m2": 1, "l1": 0.6, "l2": 0.5, "r1": 0.3, "r2": 0.25, "I1": 0.24, "I2": 0.083}
    joints = {"shoulder": {"max_position": 2.0}, "elbow": {"max_speed": 15, "min_position": -4, "max_position": 4}}
    config = configure({"controller": "mpc", "model": model, "joints": joints})
    state = run_episode(config, seconds=6).state
    assert balanced([state]) == [True]
    assert state[:, 0].max() < 2
    assert (np.abs(state[:, [1, 3]]) < (4, 15)).all()


def test_an_impossible_task_is_refused_before_anything_moves():
    with pytest.raises(UserError, match="found no swing-up"):
        ControlLoop(configure({"controller": "mpc", "joints": {"elbow": {"max_torque": 0.01}}}))


def test_an_answer_takes_one_period_to_act(entry):
    config, pipeline, _ = entry
    run = run_episode(config, np.array([1.0, -1.0, 2.0, 3.0]), pipeline.loop, seconds=0.1)
    assert run.state[0].tolist() == [1, -1, 2, 3]
    assert run.torque[:, config.driven].nonzero()[0][0] == 10


def test_a_failed_solve_keeps_the_last_plan(groundwork, monkeypatch):
    planner = Planner(groundwork)
    plan = planner.answer(0, np.zeros(4), groundwork.nominal, True)
    monkeypatch.setattr(Search, "improve", lambda *_: None)
    assert planner.answer(20 * MS, np.array([2.0, -2.0, -8.0, 4.0]), groundwork.nominal, False) is plan
    assert planner.solves == 1


def test_a_late_plan_is_joined_and_a_stale_one_refused():
    follower, state = Follower(CONFIG), GOAL + 0.1
    first, second = (Plan.holding(np.array([gain, 0.0, 0.0, 0.0])) for gain in (10.0, 20.0))
    follower.begin(0)
    follower.offer(0, first)
    assert [follower.torque(time * MS, state) for time in (18, 20, 100)] == pytest.approx([0, -1, -1])
    follower.offer(20 * MS, second)
    assert [follower.torque(time * MS, state) for time in (102, 220)] == pytest.approx([-2, -2])
    with pytest.raises(StalePlan):
        follower.torque(222 * MS, state)


def test_plans_and_requests_survive_the_wire(groundwork):
    wire, asked = PlanWire(CONFIG.driven), 1_800_000_000 * 10**9
    plan = replace(groundwork.opening, adapted=True).shifted(asked - 100 * MS)
    payload, ahead = wire.write(asked, plan), plan.since(asked)
    point = deserialize_message(payload, JointTrajectory).points[1]
    q1, q2, w1, w2, a1, a2, u, *gain = ahead.knots[1]
    assert [*point.positions, *point.velocities] == [q1, q2, *gain[:2], w1, w2, *gain[2:]]
    assert [*point.accelerations, *point.effort] == [a1, a2, 0, 0, 0, u, 0, 0]
    stamp, read = wire.read(payload)
    assert (stamp, read.adapted, read.stamps[: len(ahead.stamps)].tolist()) == (asked, True, ahead.stamps.tolist())
    request = Request(asked, Phase.FIRST, np.ones(4), groundwork.nominal)
    assert RequestWire().read(RequestWire().write(request)).model.tolist() == groundwork.nominal.tolist()
    for codec, broken in (
        (wire, payload[:-8]),
        (wire, wire.write(asked, replace(plan, knots=plan.knots * np.nan))),
        (RequestWire(), RequestWire().write(request._replace(model=-request.model))),
    ):
        with pytest.raises(ValueError, match="its "):
            codec.read(broken)


@given(SEEDS)
def test_the_collocation_agrees_with_the_plant_and_with_its_own_slopes(seed):
    random, plant = np.random.default_rng(seed), Plant(CONFIG.model.model_copy(update={"Ir": 1e-4, "b1": 0.05}))
    x, u = random.uniform(-5, 5, 4), random.uniform(-3, 3, 2)
    needed = torques(plant.constants, tuple(x), *acceleration(plant.constants, *x, *u))
    np.testing.assert_allclose([needed[0][0], needed[1][0]], u, atol=1e-9)

    def lacking(z, slopes):
        defects(plant.constants, 1, z, np.exp(z[0]), True, values := np.empty(4), slopes)
        return values

    end = plant.rollout(x, np.tile([0.0, u[1]], (5, 1)))[-1]
    z, slopes, spare = np.array([np.log(0.01), 0, *x, u[1], *end, u[1]]), np.empty((4, SIZE)), np.empty((4, SIZE))
    assert np.abs(lacking(z, slopes)).max() < 0.01
    differences = [(lacking(z + nudge, spare) - lacking(z - nudge, spare)) / 2e-6 for nudge in 1e-6 * np.eye(SIZE)]
    np.testing.assert_allclose(slopes, np.transpose(differences), rtol=1e-4, atol=1e-4)


@given(SEEDS, st.integers(1, 6))
def test_the_chain_step_equals_a_dense_solve(seed, links):
    random, size = np.random.default_rng(seed), 2 + 3 * (links + 1)
    gradient, roots = random.normal(size=(links, 8)), random.normal(size=(links, 8, 12))
    hessian, g, h = roots @ roots.transpose(0, 2, 1), np.zeros(size), np.zeros((size, size))
    places = [[0, 1, *range(2 + 3 * k, 8 + 3 * k)] for k in range(links)]
    for k, place in enumerate(places):
        g[place] += gradient[k]
        h[np.ix_(place, place)] += hessian[k]
    np.testing.assert_allclose(chain_step(gradient, hessian, 2), -np.linalg.solve(h, g)[np.array(places)], atol=1e-9)
