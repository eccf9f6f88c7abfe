import pytest

from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.settings import load_settings
from quadruped_locomotion.simulation import Simulation


@pytest.fixture(scope="session")
def go2():
    return load_quadruped(load_settings())


@pytest.fixture(scope="session", params=["go2", "mastiff"])
def robot(request):
    return load_quadruped(load_settings(request.param))


@pytest.fixture(scope="session")
def simulate():
    """Start a simulation, with the robot told to keep up the velocity, if one is given."""

    def start(velocity=None, name="go2", seed=0, lying=False, **overrides):
        simulation = Simulation(load_quadruped(load_settings(name, overrides)), seed, lying=lying)
        if velocity is not None:
            simulation.controller.set_velocity(*velocity, hold=1000)
        return simulation

    return start
