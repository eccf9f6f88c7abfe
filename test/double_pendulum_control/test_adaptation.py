"""What the estimator learns, against the truth that the simulation was given."""

import numpy as np
import pytest

from double_pendulum_control.benchmark.batch import simulate
from double_pendulum_control.benchmark.sweeps import Variation
from double_pendulum_control.config import configure
from double_pendulum_control.estimator import Estimator
from double_pendulum_control.plant import PERIOD, TERMS, Plant

from rig import Rig

CONFIG = configure({"robot": "pendubot", "rules": "2024"})


def shaken(variations, config=CONFIG, steps=1500):
    """The belief after some seconds of swinging, and the estimates' root mean square errors in the last of them."""
    estimator, readings, estimates = Estimator(config), np.zeros((len(variations), 6)), []
    estimator.reset(len(variations))

    def loop(k, measured):
        readings[:, :4] = measured
        estimates.append(estimator.update_all(k * 2_000_000, readings))
        readings[:, 4] = np.sin(k / 70) + 0.7 * np.sin(k / 17) - 0.2 * estimates[-1][:, 2]
        return readings[:, 4:]

    states, _ = simulate(variations, loop, config, steps)
    errors = np.swapaxes(estimates, 0, 1) - states[:, :-1]
    return estimator.belief, np.sqrt((errors[:, -500:] ** 2).mean(axis=1))


def test_model_delay_and_response_are_learned_together():
    random, variations = np.random.default_rng(1), []
    for _ in range(12):
        changes = {name: getattr(CONFIG.plant, name) * random.uniform(0.9, 1.1) for name in ("m2", "r1", "I1", "I2")}
        plant = CONFIG.plant.model_copy(update=changes | {"b2": random.uniform(0, 0.05), "cf1": random.uniform(0, 0.1)})
        variations.append(Variation(plant, delay=int(random.integers(21)), response=random.choice([1.0, 0.2, 0.125])))
    belief, errors = shaken(variations)
    truth = np.array([Plant(each.plant).constants for each in variations])
    np.testing.assert_allclose(belief.model[:, :TERMS], truth[:, :TERMS], rtol=0.03, atol=0.005)
    lags = [PERIOD * (each.delay + 1 / each.response) for each in variations]
    np.testing.assert_allclose(belief.delay + PERIOD / belief.response, lags, atol=1.1 * PERIOD)
    assert errors[:, :2].max() < 0.02


def test_velocity_noise_is_learned_and_filtered_out():
    levels = [0.05, 0.2, 0.5]
    belief, errors = shaken([Variation(CONFIG.plant, velocity_noise=level) for level in levels])
    np.testing.assert_allclose(belief.velocity_noise, levels, rtol=0.15)
    assert errors[:, 2:].max() < 0.02


def test_torque_noise_and_pushes_teach_nothing():
    variations = [Variation(CONFIG.plant, torque_noise=0.15 * seed, seed=(seed,)) for seed in range(8)]
    variations += [Variation(CONFIG.plant, pulses=np.array([[1.2, 0.1, height]])) for height in (-5.0, 1.0)]
    belief, _ = shaken(variations)
    assert (belief.model == Plant(CONFIG.model).constants).all()
    assert not belief.delay.any()
    assert not belief.velocity_noise.any()


def test_learning_can_be_turned_off():
    config = configure({"robot": "pendubot", "rules": "2024", "estimator": {"adapt": False}})
    plant = config.plant.model_copy(update={"m2": 0.7})
    belief, _ = shaken([Variation(plant, delay=10, velocity_noise=0.3)], config)
    assert (belief.model == Plant(config.model).constants).all()
    assert (belief.delay[0], belief.velocity_noise[0]) == (0, 0)


@pytest.mark.parametrize("bus_delay", [0.004, 0.024])
def test_the_delay_of_emulated_motors_is_found(bus_delay):
    rig = Rig(emulator={"delay": bus_delay})
    rig.play(2.0)
    belief = rig.estimator.belief
    assert belief.delay[0] == pytest.approx(bus_delay + PERIOD)
    assert (belief.model == Plant(rig.config.model).constants).all()


def test_a_hand_that_holds_the_pendulum_does_not_become_its_model():
    config = configure({"hardware": "emulated", "robot": "pendubot", "controller": "mpc"})
    plant = Plant(config.plant)
    held_until = [0]

    def step(state, torque, dt):
        hand = -4 * state[:2] - 0.3 * state[2:] if held_until[0] and rig.clock.now() < held_until[0] else 0.0
        return plant.step(state, torque + hand, dt)

    rig = Rig(config, step)
    held_until[0] = rig.clock.now() + 3.3e9
    run, _ = rig.play(7)
    assert not rig.supervisor.fault
    np.testing.assert_allclose(np.cos(run.state[-1, :2]), [-1, 1], atol=0.02)
