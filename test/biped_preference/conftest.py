import pytest

from biped_preference.config import configure
from biped_preference.gait import Action
from biped_preference.gait_file import save_gait
from biped_preference.model import HybridModel
from biped_preference.optimiser import solve_gait


@pytest.fixture(scope="session")
def hybrid():
    return HybridModel()


@pytest.fixture(scope="session")
def gait():
    return solve_gait(configure().action).gait


@pytest.fixture(scope="session")
def long_gait():
    return solve_gait(
        Action(speed=0.45, clearance=0.12, clearance_phase=0.6, impact_velocity=-0.4, step_length=0.35)
    ).gait


@pytest.fixture(scope="session")
def gait_path(gait, tmp_path_factory):
    path = tmp_path_factory.mktemp("gaits") / "gait.json"
    save_gait(gait, path)
    return path
