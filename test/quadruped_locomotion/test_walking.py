"""The closed loop, judged on the simulator's truth. benchmarks/quadruped_walking.py runs more and longer trials."""

import mujoco
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from athletic.errors import UserError
from quadruped_locomotion.modes import Mode
from quadruped_locomotion.settings import GAIN_SETS, load_settings
from quadruped_locomotion.simulation import Simulation

BOTH = pytest.mark.parametrize("name", ["go2", "mastiff"])


def mean_velocity(simulation, duration=3.6):
    simulation.advance(2)
    velocity = simulation.advance(duration).velocity.mean(axis=0)
    assert not simulation.fell
    return velocity


@BOTH
@pytest.mark.parametrize("command", [(-0.5, 0, 0), (1.5, 0, 0), (0, 0.4, 0), (0, 0, -1.5)])
def test_it_tracks_the_extremes(simulate, name, command):
    np.testing.assert_allclose(mean_velocity(simulate(command, name)), command, atol=0.03)


@settings(max_examples=10)
@given(st.tuples(st.floats(-0.5, 1.2), st.floats(-0.3, 0.3), st.floats(-1, 1)), st.integers(0, 99))
def test_it_tracks_any_mixture(simulate, command, seed):
    np.testing.assert_allclose(mean_velocity(simulate(command, seed=seed)), command, atol=0.05)


@pytest.mark.parametrize(("gait", "partner", "duty"), [("trot", 3, 0.55), ("pace", 2, 0.58), ("walk", None, 0.75)])
def test_each_gait_has_its_footfalls(simulate, gait, partner, duty):
    simulation = simulate((0.3, 0, 0), gait="pace" if gait == "trot" else "trot")
    simulation.advance(1)
    simulation.controller.set_gait(gait)
    simulation.advance(3)
    log = simulation.advance(4)
    down = log.foot_force > 1
    np.testing.assert_allclose(down.mean(axis=0), duty, atol=0.07)
    assert [leg for leg in (1, 2, 3) if (down[:, 0] == down[:, leg]).mean() > 0.85] == ([partner] if partner else [])
    assert log.velocity[:, 0].mean() == pytest.approx(0.3, abs=0.02)


def test_a_command_beyond_the_limits_is_scaled_down(simulate):
    np.testing.assert_allclose(mean_velocity(simulate((5, 0, 4), gait="walk")), [0.5, 0, 0.4], atol=0.03)


def test_it_stays_on_the_spot(simulate):
    assert np.abs(simulate((0, 0, 0)).advance(60).position[:, :2]).max() < 0.03


@BOTH
def test_odometry_follows_the_truth_and_learns_the_bias(simulate, name):
    simulation = simulate((1, 0, 0.05), name)
    end = simulation.advance(21)[-1]
    assert np.linalg.norm(end.estimated_position - end.position) < 0.01 * 20
    assert abs(simulation.estimator.state.bias[2]) == pytest.approx(0.05, abs=0.02)


@pytest.mark.parametrize(
    "hardship",
    [{"payload": 5}, {"friction": 0.4}, {"latency": 0.016}, {"push": {"force": (0, 75, 0), "start": 1.3}}],
    ids=str,
)
def test_it_bears_what_it_is_not_told(simulate, hardship):
    simulation = simulate((0.5, 0, 0), simulation=hardship)
    np.testing.assert_allclose(mean_velocity(simulation), [0.5, 0, 0], atol=0.05)
    assert simulation.backend.data.qpos[2] == pytest.approx(0.287, abs=0.012)


@pytest.mark.parametrize(("kind", "climb"), [("slope", 0.75), ("stairs", 0.38), ("rough", 0.02)])
@pytest.mark.parametrize("speed", [0.7, -0.4])
def test_it_crosses_terrain_blind(simulate, kind, climb, speed):
    simulation = simulate((speed, 0, 0), terrain={"kind": kind, "length": np.copysign(10, speed)})
    log = simulation.advance(9 / abs(speed))
    assert not simulation.fell
    assert abs(log.position[-1, 0]) > 8.2
    assert log.position[:, 2].max() > 0.287 + climb


@pytest.mark.parametrize(("height", "sign"), [(0.05, -1), (-0.05, 1)])
def test_a_swing_ends_when_the_foot_meets_the_ground(go2, height, sign):
    simulation = Simulation(go2)
    controller, swing = simulation.controller, 0.45 * go2.settings.gaits["trot"].period
    controller.set_velocity(0, 0, 0, hold=10)
    simulation.advance(1)
    while not controller.state.swinging[0]:
        simulation.advance(0.002, 0.002)
    # A foothold below the floor makes the floor come early, and one above it makes it come late.
    controller.set_foothold(0, controller.footholds[0] - [0, 0, height])
    while controller.state.swinging[0]:
        last = simulation.advance(0.002, 0.002)[0]
    assert last.foot_force[0] > 5
    assert sign * (controller.state.time - controller.state.lifted_at[0] - swing) > 0.015


def test_feet_land_on_given_footholds(simulate):
    simulation, random, errors, targets = simulate((0.4, 0, 0)), np.random.default_rng(0), [], {}
    controller, model, data = simulation.controller, simulation.backend.model, simulation.backend.data
    simulation.advance(1)
    for _ in range(1500):
        before, sample = controller.state.swinging.copy(), simulation.advance(0.002, 0.002)[0]
        for leg in np.flatnonzero(controller.state.swinging != before):
            if not before[leg]:
                targets[leg] = controller.footholds[leg] + [*random.uniform(-0.06, 0.06, 2), 0]
                controller.set_foothold(leg, targets[leg])
            elif leg in targets:
                foot = data.geom_xpos[model.body(simulation.robot.settings.feet[leg]).geomadr[0]]
                errors.append(np.linalg.norm((foot + sample.estimated_position - sample.position - targets[leg])[:2]))
    assert len(errors) > 25
    assert max(errors) < 0.012


def test_it_takes_a_body_pose(simulate):
    simulation = simulate()
    simulation.controller.set_body_pose(0.24, roll=0.2, pitch=-0.15)
    end = simulation.advance(3)[-1]
    np.testing.assert_allclose([end.position[2], *end.angles], [0.24, 0.2, -0.15, 0], atol=0.012)


def test_it_stops_and_stands_when_commands_cease(simulate):
    simulation = simulate()
    for _ in range(10):
        simulation.controller.set_velocity(1, 0, 0)
        simulation.advance(0.2)
    simulation.advance(2)
    log = simulation.advance(1)
    assert log.foot_force.min() > 15
    assert np.ptp(log.position, axis=0).max() < 0.01


def test_standing_it_steps_to_catch_a_push(simulate):
    simulation = simulate(simulation={"push": {"force": (0, 150, 0), "start": 1}})
    log = simulation.advance(5)
    assert not simulation.fell
    assert log.foot_force[-100:].min() > 15


@BOTH
def test_it_stands_up_walks_and_lies_down(simulate, name):
    simulation = simulate((0.5, 0, 0), name, lying=True)
    controller, tall = simulation.controller, simulation.robot.body.height
    assert simulation.advance(1).position[:, 2].max() < 0.5 * tall
    for _ in range(2):
        start = simulation.backend.data.qpos[0]
        controller.stand_up()
        assert simulation.advance(5).position[-1, 0] > start + 1.4
        controller.lie_down()
        log = simulation.advance(4)
        assert controller.mode == Mode.RESTING
        assert log.position[-1, 2] < 0.5 * tall
        assert np.abs(np.diff(log.position[:, 2])).max() / 0.01 < 0.5
    assert not simulation.fell


def test_hanging_in_the_air_it_only_holds_its_pose(simulate):
    simulation = simulate((0.5, 0, 0))
    simulation.backend.model.opt.gravity, simulation.backend.data.qpos[2] = 0, 1
    mujoco.mj_forward(simulation.backend.model, simulation.backend.data)
    log = simulation.advance(3)
    assert simulation.controller.mode == Mode.RISING
    assert np.abs(log.joints - simulation.robot.body.stance).max() < 0.02


def test_a_fall_ends_in_damping(simulate):
    simulation = simulate((0.5, 0, 0), simulation={"push": {"force": (0, 900, 0), "start": 1}})
    log, command = simulation.advance(5), simulation.controller.state.command
    assert simulation.fell
    assert simulation.controller.mode == Mode.FALLEN
    assert GAIN_SETS[command.gains] == "damping"
    assert not command.effort.any()
    assert not command.velocity.any()
    assert np.abs(log.torques[-1]).max() < 2


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("set_velocity", (np.nan, 0, 0)),
        ("set_velocity", (0, 0, 0, np.nan)),
        ("set_gait", ("gallop",)),
        ("set_body_pose", (np.inf,)),
        ("set_foothold", (4, (0, 0, 0))),
        ("set_foothold", (0, (0, 0))),
    ],
)
def test_nonsense_from_a_higher_level_is_refused(simulate, method, arguments):
    controller = simulate().controller
    before = controller.state.tobytes()
    with pytest.raises(UserError):
        getattr(controller, method)(*arguments)
    assert controller.state.tobytes() == before


def test_a_new_swing_height_applies_without_a_stop(simulate):
    def clearance():
        heights = []
        for _ in range(100):
            simulation.advance(0.01)
            heights.append(simulation.backend.data.body("FL_foot").xpos[2])
        return np.ptp(heights)

    simulation = simulate((0.5, 0, 0))
    simulation.advance(1.0)
    before = clearance()
    simulation.controller.retune(load_settings("go2", {"controller": {"swing_height": 0.12}}))
    assert simulation.advance(0.5).velocity[:, 0].min() > 0.4
    assert clearance() - before == pytest.approx(0.04, abs=0.015)
