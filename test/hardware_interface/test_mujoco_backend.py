"""The backend on a robot that is no quadruped: a block that carries a wheel and an IMU."""

from dataclasses import replace

import mujoco
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from athletic.errors import UserError
from hardware_interface.backend import HardwareFault, MotorCommand
from hardware_interface.mujoco_backend import MujocoBackend
from hardware_interface.mujoco_world import Mechanism, Noise, Push, SimulationSettings

INERTIAL = '<inertial><mass value="{}"/><inertia ixx=".1" iyy=".1" izz=".1" ixy="0" ixz="0" iyz="0"/></inertial>'
URDF = f"""<robot name="block">
<link name="block">{INERTIAL.format(9)}</link>
<link name="wheel">{INERTIAL.format(0.5)}</link>
<link name="sole">{INERTIAL.format(0.5)}<collision><geometry><box size=".8 .8 .1"/></geometry></collision></link>
<link name="imu"/>
<joint name="axle" type="continuous"><parent link="block"/><child link="wheel"/><axis xyz="0 0 1"/></joint>
<joint name="a" type="fixed"><parent link="block"/><child link="sole"/><origin xyz="0 0 -.1"/></joint>
<joint name="b" type="fixed"><parent link="block"/><child link="imu"/><origin rpy="1.5707963 0 0"/></joint>
</robot>"""
QUIET = Noise(**dict.fromkeys(Noise.model_fields, 0))


@pytest.fixture
def mechanism(tmp_path):
    (tmp_path / "block.urdf").write_text(URDF)
    return Mechanism(tmp_path / "block.urdf", ["axle"], np.array([2.0]), np.array([10.0]), imu="imu", feet=["sole"])


def start(mechanism, seed=0, **settings):
    backend = MujocoBackend(mechanism, SimulationSettings(**settings), np.zeros(1), seed=seed)
    backend.enable()
    return backend


def run(backend, cycles, effort=0.0):
    command = MotorCommand(*np.array([[0.0], [0], [effort], [0], [0]]))
    return [backend.exchange(command) for _ in range(cycles)]


def test_a_command_acts_after_four_milliseconds(mechanism):
    backend = start(replace(mechanism, floating=False, imu=None, feet=()), noise=QUIET)
    readings = run(backend, 4, effort=1)
    assert [reading.stamp for reading in readings] == [2_000_000, 4_000_000, 6_000_000, 8_000_000]
    assert [reading.effort[0] for reading in readings] == [0, 0, 1, 1]
    assert readings[-1].velocity[0] == pytest.approx(0.004 / 0.1)
    assert readings[-1].imu is None
    assert readings[-1].foot_force is None
    assert backend.now() == readings[-1].stamp


def test_a_motor_keeps_to_its_torque_and_speed_but_can_always_brake(mechanism):
    backend = start(mechanism, noise=QUIET)
    readings = run(backend, 1000, effort=50)
    assert max(reading.effort[0] for reading in readings) == 2
    assert 9.9 < max(reading.velocity[0] for reading in readings) <= 10
    assert run(backend, 3, effort=-50)[-1].effort[0] == -2


def test_motors_start_disabled_and_stop_at_once(mechanism):
    backend = MujocoBackend(mechanism, SimulationSettings(), np.zeros(1))
    assert not any(reading.effort[0] for reading in run(backend, 5, effort=1))
    backend.enable()
    assert run(backend, 5, effort=1)[-1].effort[0] == 1
    backend.disable()
    assert run(backend, 1, effort=1)[0].effort[0] == 0


def test_sensors_at_rest_have_the_stated_noise_and_bias(mechanism):
    readings = run(start(mechanism, payload=5), 4000)[1000:]
    acceleration = np.array([reading.imu.acceleration for reading in readings])
    assert np.std([reading.position for reading in readings]) == pytest.approx(0.001, rel=0.06)
    assert np.std([reading.velocity for reading in readings]) == pytest.approx(0.05, rel=0.06)
    assert np.std([reading.imu.angular_velocity for reading in readings]) == pytest.approx(0.01, rel=0.06)
    np.testing.assert_allclose(acceleration.std(axis=0), 0.1, rtol=0.06)
    np.testing.assert_allclose(np.abs(acceleration.mean(axis=0) - [0, 9.81, 0]), 0.05, atol=0.008)
    assert np.mean([reading.foot_force for reading in readings]) == pytest.approx(15 * 9.81, rel=0.01)
    # The IMU's filter takes the biased accelerometer for the vertical.
    up = Rotation.from_quat(np.roll(readings[-1].imu.orientation, -1)).apply(acceleration.mean(axis=0))
    assert np.abs(up[:2]).max() < 0.015


@pytest.mark.parametrize(("friction", "slides"), [(0.4, True), (0.8, False)])
def test_a_push_slides_the_robot_if_friction_allows(mechanism, friction, slides):
    backend = start(mechanism, friction=friction, push=Push(force=(0, 60, 0), start=0.2, duration=0.5))
    run(backend, 350)
    assert backend.data.qvel[1] == pytest.approx((6 - 0.4 * 9.81) * 0.5 if slides else 0, abs=0.1)


def test_the_compiled_step_is_mujocos_own(mechanism):
    backend = start(mechanism, latency=0)
    data = mujoco.MjData(backend.model)
    data.qpos, data.ctrl = backend.data.qpos, 0.5
    mujoco.mj_step(backend.model, data, 100)
    run(backend, 100, effort=0.5)
    np.testing.assert_allclose(backend.data.qpos, data.qpos, atol=1e-9)


def test_the_seed_decides_the_noise(mechanism):
    first, again, other = (run(start(mechanism, seed), 3)[-1].position for seed in (1, 1, 2))
    assert first == again != other


def test_a_broken_command_is_a_fault_and_does_no_harm(mechanism):
    backend = start(mechanism)
    with pytest.raises(HardwareFault, match="axle"):
        run(backend, 1, effort=np.nan)
    assert np.isfinite(run(backend, 5)[-1].velocity).all()


@pytest.mark.parametrize(("change", "text"), [({"joints": ["axel"]}, "mean 'axle'"), ({"imu": "gyro"}, "link 'gyro'")])
def test_wrong_names_are_explained(mechanism, change, text):
    with pytest.raises(UserError, match=text):
        start(replace(mechanism, **change))
