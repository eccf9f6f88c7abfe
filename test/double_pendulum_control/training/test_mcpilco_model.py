"""What MC-PILCO believes and minimises, against the plant, the scorer and finite differences."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from athletic.learning.mcpilco.lanes import LANES
from athletic.learning.mcpilco.learner import TooLittleData
from athletic.learning.mcpilco.radial import basis
from athletic.learning.mcpilco.rollout import policy_gradient
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.benchmark.scoring import score
from double_pendulum_control.config import configure
from double_pendulum_control.identification.equations import terms
from double_pendulum_control.plant import PERIOD, Plant
from double_pendulum_control.training.mcpilco.cost import Goal, Prices, cost
from double_pendulum_control.training.mcpilco.dynamics import SIZE, step
from double_pendulum_control.training.mcpilco.graph import trial_motions
from double_pendulum_control.training.mcpilco.model import fit_dynamics
from double_pendulum_control.training.mcpilco.problem import SwingUp
from double_pendulum_control.training.mcpilco.settings import McPilcoTraining
from double_pendulum_control.training.mcpilco.trials import simulated_trial
from double_pendulum_control.training.request import PendulumRequest
from double_pendulum_control.trajectory import Trajectory

ODD = {"m1": 0.9, "m2": 0.4, "r2": 0.2, "I1": 0.05, "I2": 0.025, "b1": 0.01, "b2": 0.004}


def fitted(*trials):
    return fit_dynamics([motion for trial in trials for motion in trial_motions(trial, Path("trial"))])


def cable(states):
    """[N m] on the elbow."""
    return -0.3 * np.sin(states[..., 1])


@pytest.fixture(scope="module")
def cabled():
    """Of a pendulum whose elbow is pulled by a cable."""
    time, plant = np.arange(5000) * PERIOD, Plant(configure({"plant": ODD}).plant)
    torques = 0.3 * np.sin(time[:, None, None] * [[2, 7, 13], [3, 5, 17]]).sum(axis=2)
    states = np.zeros((len(time), 4))
    for k in range(len(time) - 1):
        states[k + 1] = plant.step(states[k], torques[k] + [0, cable(states[k])])
    return Trajectory(time, states, torques)


@pytest.mark.parametrize("robot", ["acrobot", "pendubot"])
def test_a_pendulum_unlike_the_configured_one_is_learned_despite_a_delay(robot):
    sensors = {"delay": 0.01, "position_step": 0.0004}
    config = configure({"robot": robot, "controller": "excite", "plant": ODD, "sensors": sensors})
    trial = simulated_trial(config, 6)
    for dynamics in (fitted(trial), fitted(*[trial] * 5)):
        np.testing.assert_allclose(dynamics.terms, terms(config.plant), rtol=0.02, atol=1e-3)
        assert not len(dynamics.centres)


def test_the_basis_functions_learn_what_no_rigid_arm_explains(cabled):
    dynamics, states = fitted(cabled), cabled.state
    seen = np.hstack([np.sin(states[:, :2]), np.cos(states[:, :2]), states[:, 2:]])
    extra = basis(seen, dynamics.centres, dynamics.scales) @ dynamics.posterior.mean[10:].reshape(2, -1).T
    assert np.std(extra[:, 1] - cable(states)) < 0.2 * np.std(cable(states))
    np.testing.assert_allclose(dynamics.terms[:6], terms(configure({"plant": ODD}).plant)[:6], rtol=0.05)


def test_motion_that_reveals_too_little_is_refused(cabled):
    still = Trajectory(cabled.time, 0 * cabled.state, 0 * cabled.torque)
    free = replace(still, state=Plant(configure().plant).rollout(np.array([1.0, 1, 0, 0]), still.torque)[:-1])
    for trials in ((), (still,), (free,)):
        with pytest.raises(TooLittleData, match="both joints must swing"):
            fitted(*trials)


@pytest.mark.parametrize("driven", [0, 1])
def test_a_particle_moves_as_the_plant_does(driven):
    model, random = configure({"plant": ODD}).plant, np.random.default_rng(driven)
    states, actions = random.normal(0, 4, (2, SIZE, LANES)), random.normal(0, 2, (1, SIZE + 1, LANES))
    pushes, nothing = random.normal(size=(1, 2, LANES)), (np.zeros((0, 6)), np.zeros((0, 6)), np.zeros((2, 0, LANES)))
    constants, jacobians = np.outer(terms(model), np.ones(LANES)), np.zeros((1, SIZE, SIZE + 1, LANES))
    step(constants, nothing, pushes, np.zeros(LANES), driven, 0.02, 0, states, actions, jacobians)
    pushes[0, driven] += actions[0, 0]
    truth = [Plant(model).step(states[0, :4, p].copy(), pushes[0, :, p].copy(), 0.02) for p in range(LANES)]
    np.testing.assert_allclose(states[1, :4].T, truth, atol=1e-5)


def test_the_cost_of_a_swing_up_is_the_score_that_it_loses():
    config = configure({"robot": "pendubot", "controller": "mcpilco"})
    run, rules = simulated_trial(config, 10), RULES["2023"]
    bounds = np.array([[-99.0, 99.0]] * 4)
    goal = Goal(Prices.of(rules), PERIOD, 5000.0, 0, config.model.l1 / 0.5, np.eye(4), bounds)
    torque = run.torque[:, 0]
    states = np.column_stack([run.state, np.append(torque[0], torque[:-1])])[..., None] * np.ones(LANES)
    total = cost(goal, np.ones(LANES), np.zeros(len(torque)), states, np.outer(torque, np.ones(LANES))).total
    np.testing.assert_allclose(total, 1 - score(run, config.model, rules).score, atol=0.008)


@pytest.mark.parametrize(("robot", "seed"), [("acrobot", 0), ("pendubot", 1)])
def test_the_policy_gradient_matches_finite_differences(cabled, robot, seed):
    """With the basis functions in the model, the regulator's gate wide open, and the bounds exceeded."""
    task = {"horizons": [0.5], "margin": 0.05}
    asked = PendulumRequest("mcpilco", {"robot": robot, "training": {"task": task}}, kind=McPilcoTraining)
    problem, random = SwingUp(fitted(cabled), asked.config, asked.settings.task), np.random.default_rng(seed)
    crowd = problem.crowd(random, 0) | {"gate": np.full(4, -4.5)}
    for policy in (crowd, problem.member(crowd, 3) | {"horizon": crowd["horizon"]}):
        particles = problem.particles(policy, random, 1.0)
        for name, gradient in policy_gradient(particles, problem.actor(policy))[1].items():
            nudge = 1e-6 * random.normal(size=policy[name].shape)
            nudged = (policy | {name: policy[name] + sign * nudge} for sign in (1, -1))
            up, down = (policy_gradient(particles, problem.actor(each))[0].mean() for each in nudged)
            assert (gradient * nudge).sum() == pytest.approx((up - down) / 2, rel=1e-3), name
