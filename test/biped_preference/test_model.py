import json

import mujoco
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.transform import Rotation

from biped_preference.chain import FORCE_X, MOMENT, TO_LINKS, chain, loads
from biped_preference.config import configure
from biped_preference.pitch import PitchSensor, pitch_of
from biped_preference.plant import BipedPlant
from biped_preference.trace import outline


def vectors(size, largest=1.5):
    return arrays(float, size, elements=st.floats(-largest, largest))


@pytest.fixture(scope="module")
def plant():
    return BipedPlant(configure())


def test_the_published_torques_forces_and_impacts(hybrid, reference_data):
    gaits = json.loads((reference_data / "biped/gaits.json").read_text())["gaits"]
    assert len(gaits) == 22
    for gait in gaits:
        q, dq, ddq = (np.array(gait[name]) for name in ("q", "dq", "ddq"))
        torque, force, _ = zip(*map(hybrid.inverse_dynamics, q, dq, ddq), strict=True)
        np.testing.assert_allclose(torque, gait["torque"], rtol=0, atol=1e-3)
        np.testing.assert_allclose(force, gait["ground_force"], rtol=0, atol=1e-3)
        _, after, impulse = hybrid.impact(q[-1], dq[-1])
        np.testing.assert_allclose(after, dq[0], rtol=0, atol=1e-3)
        np.testing.assert_allclose(impulse, gait["impact_impulse"], rtol=0, atol=1e-2)


@given(vectors(7), vectors(7, 4), vectors(4, 40))
def test_the_chain_explains_what_pinocchio_predicts(hybrid, q, dq, torque):
    dq[:2] -= hybrid.foot_jacobian(q, "stance") @ dq
    ddq, force = hybrid.forward_dynamics(q, dq, torque)
    links, rate, acceleration = (TO_LINKS @ values[2:] for values in (q, dq, ddq))
    loads(chain(), np.sin(links), np.cos(links), rate, acceleration, 0.0, 9.81, load := np.empty(7))
    np.testing.assert_allclose([*load[:4], load[MOMENT], *load[FORCE_X:]], [*torque, 0, *force], atol=1e-8)
    np.testing.assert_allclose(outline(q)[[3, 5]], [hybrid.foot(q, "swing"), hybrid.foot(q, "stance")], atol=1e-12)


@given(vectors(7), vectors(7, 4))
def test_an_impact_stops_the_foot_and_adds_no_energy(hybrid, q, dq):
    pose, after, _ = hybrid.impact(q, dq)
    np.testing.assert_allclose(
        [hybrid.foot(pose, "stance")[0], *hybrid.foot_jacobian(pose, "stance") @ after], 0, atol=1e-9
    )
    assert after @ hybrid.mass_matrix(pose) @ after <= dq @ hybrid.mass_matrix(q) @ dq + 1e-9


@given(vectors(7), vectors(7, 4))
def test_mujoco_has_the_same_inertia(hybrid, plant, q, acceleration):
    plant.data.qpos, force = q, np.empty(7)
    mujoco.mj_forward(plant.model, plant.data)
    mujoco.mj_mulM(plant.model, plant.data, force, acceleration)
    np.testing.assert_allclose(force, hybrid.mass_matrix(q) @ acceleration, atol=1e-8)


@pytest.mark.parametrize("stiffness", [1e4, 4e4])
def test_spring_feet_carry_the_weight_by_hookes_law(stiffness):
    plant = BipedPlant(configure({"feet": "spring", "plant": {"spring": {"stiffness": stiffness}}}))
    assert plant.model.body_mass.sum() == pytest.approx(21.55652)
    compression = sum(plant.data.joint(f"{side}_foot_spring").qpos[0] for side in ("left", "right"))
    assert compression * stiffness == pytest.approx(21.55652 * 9.81, rel=0.12)


@given(st.floats(-3, 3), st.floats(-1.4, 1.4), st.sampled_from([-1, 1]))
def test_pitch_does_not_depend_on_heading(heading, pitch, sign):
    x, y, z, w = sign * Rotation.from_euler("ZY", [heading, pitch]).as_quat()
    assert pitch_of(w, x, y, z) == pytest.approx(pitch, abs=1e-9)


def test_a_pitch_reading_is_brought_forward_and_then_expires():
    sensor = PitchSensor(timeout=0.03)
    assert sensor.read(0) is None
    sensor.receive((1.0, 0.0, 0.0, 0.0), 2.0)
    assert sensor.read(10**9) == (0.0, 2.0)
    sensor.receive((0.0, 0.0, 0.0, 0.0), 0.0)
    sensor.receive((1.0, 0.0, 0.0, 0.0), float("nan"))
    assert sensor.read(1_010_000_000) == pytest.approx((0.02, 2.0))
    assert sensor.read(1_040_000_000) is None
