import mujoco
import numpy as np
import pinocchio as pin
import pytest
from hypothesis import given
from hypothesis import strategies as st

from athletic.errors import UserError
from athletic.paths import config_file
from hardware_interface.mujoco_backend import MujocoBackend
from quadruped_locomotion.kinematics import Kinematics, drift_acceleration, joint_rates, pose_legs
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.settings import load_settings


def test_the_go2_has_its_published_mass_and_inertia(go2):
    assert go2.body.mass == pytest.approx(15.017)
    np.testing.assert_allclose(go2.body.centre, [-0.002, 0, -0.019], atol=6e-4)
    model = pin.buildModelFromUrdf(str(go2.settings.urdf), pin.JointModelFreeFlyer())
    data = model.createData()
    pin.ccrba(model, data, np.r_[0, 0, 0, 0, 0, 0, 1, go2.body.stance], np.zeros(18))
    np.testing.assert_allclose(data.Ig.inertia, [[0.158, 0, -0.016], [0, 0.469, 0], [-0.016, 0, 0.524]], atol=1e-3)
    assert go2.body.height + go2.body.foot_radius == pytest.approx(0.287, abs=2e-3)
    assert go2.joints[:4] == ("FL_hip_joint", "FL_thigh_joint", "FL_calf_joint", "FR_hip_joint")
    assert go2.root == "base"


def test_mujoco_reads_the_same_robot(robot):
    backend = MujocoBackend(robot.mechanism, robot.settings.simulation, robot.body.stance)
    model, data = backend.model, backend.data
    assert mujoco.mj_getTotalmass(model) == pytest.approx(robot.body.mass)
    np.testing.assert_allclose(data.subtree_com[1] - data.qpos[:3], robot.body.centre, atol=1e-9)
    feet = [data.geom_xpos[model.body(name).geomadr[0]] for name in robot.settings.feet]
    np.testing.assert_allclose(feet - data.qpos[:3], robot.body.stance_feet, atol=1e-9)
    np.testing.assert_allclose(np.array(feet)[:, 2], robot.body.foot_radius, atol=1e-9)
    np.testing.assert_allclose(model.dof_frictionloss[backend.plant.addresses[1]], robot.body.friction)


def test_the_inertia_gives_mujocos_energy_when_the_trunk_turns_over_still_feet(robot):
    backend, spin = MujocoBackend(robot.mechanism, robot.settings.simulation, robot.body.stance), [0.7, -0.4, 0.5]
    model, data, jacobians = backend.model, backend.data, np.zeros((4, 3, 18))
    for jacobian, foot, name in zip(jacobians, robot.body.stance_feet, robot.settings.feet, strict=True):
        mujoco.mj_jac(model, data, jacobian, None, foot + data.qpos[:3], model.body(name).id)
    data.qvel[:6] = *np.cross(robot.body.centre, spin), *spin
    data.qvel[6:] = -np.linalg.solve(jacobians.reshape(12, 18)[:, 6:], jacobians.reshape(12, 18) @ data.qvel)
    mujoco.mj_energyVel(model, data)
    assert data.energy[1] == pytest.approx(0.5 * (spin @ robot.body.inertia @ spin), rel=1e-5)


@given(seed=st.integers(0, 10**6))
def test_leg_kinematics_agree_with_pinocchio(robot, seed):
    random, body, legs = np.random.default_rng(seed), robot.body, Kinematics()
    angles, rates = random.uniform(body.lower, body.upper), random.normal(size=12)
    pose_legs(body, angles, legs)
    model = pin.buildModelFromUrdf(str(robot.settings.urdf))
    data, order = model.createData(), [model.getJointId(name) - 1 for name in robot.joints]
    q, v = np.zeros((2, 12))
    q[order], v[order] = angles, rates
    gravity = pin.computeGeneralizedGravity(model, data, q)[order]
    np.testing.assert_allclose(legs.levers.reshape(12, 3) @ [0, 0, 9.81], gravity, atol=1e-9)
    for leg, name in enumerate(robot.settings.feet):
        own, axes = slice(3 * leg, 3 * leg + 3), pin.LOCAL_WORLD_ALIGNED
        link = model.frames[model.getFrameId(name)]
        centre = link.placement * pin.SE3(np.eye(3), np.array([-0.002 * (model.name == "go2"), 0, 0]))
        frame = model.addFrame(pin.Frame(f"centre{leg}", link.parentJoint, centre, pin.FrameType.OP_FRAME))
        data = model.createData()
        jacobian = pin.computeFrameJacobian(model, data, q, frame, axes)[:3, order[own]]
        pin.forwardKinematics(model, data, q, v, np.zeros(12))
        drift = pin.getFrameClassicalAcceleration(model, data, frame, axes).linear
        np.testing.assert_allclose(legs.feet[leg], pin.updateFramePlacement(model, data, frame).translation, atol=1e-9)
        np.testing.assert_allclose(legs.jacobians[leg].T, jacobian, atol=1e-9)
        np.testing.assert_allclose(drift_acceleration(legs, leg, tuple(rates[own])), drift, atol=1e-9)


def test_joint_rates_invert_the_jacobian_and_survive_a_straight_leg(robot):
    legs = Kinematics()
    pose_legs(robot.body, robot.body.stance, legs)
    np.testing.assert_allclose(
        joint_rates(legs.jacobians[0], (1.0, 2.0, 3.0)) @ legs.jacobians[0], [1, 2, 3], rtol=1e-3
    )
    pose_legs(robot.body, np.zeros(12), legs)
    assert np.abs(joint_rates(legs.jacobians[0], (0.0, 0.0, -1.0))).max() < 1e3


@pytest.mark.parametrize(
    ("change", "text"),
    [
        ({"urdf": "absent.urdf"}, "no such URDF"),
        ({"urdf": "go2.yaml"}, "not a valid URDF"),
        ({"imu": "imu_lnk"}, "unknown link 'imu_lnk'"),
        ({"imu": "FL_calf"}, "not fixed to the trunk"),
        ({"feet": ["FL_foot", "FL_foot", "RL_foot", "RR_foot"]}, "three revolute joints of its own"),
        ({"feet": ["FR_foot", "FL_foot", "RL_foot", "RR_foot"]}, "front left, front right"),
        ({"feet": ["FL_calf", "FR_foot", "RL_foot", "RR_foot"]}, "collision sphere"),
        ({"stance": [[0, 0.9, 1.8]]}, "FL_calf_joint at 1.8 is outside"),
        ({"stance": [[0, 0.9, -1.8]] * 2}, "four rows"),
        ({"stance": [[0, 0.9, -1.8]] * 3 + [[0, 0.5, -1.0]]}, "level"),
        ({"gait": "trott"}, "Did you mean 'trot'"),
        ({"gains": {"damping": {"kp": 5}}}, "kp 0"),
        ({"planner": {"frction": 1}}, "Did you mean 'friction'"),
    ],
)
def test_mistakes_in_the_settings_are_named(change, text):
    with pytest.raises(UserError, match=text):
        load_quadruped(load_settings("go2", change))


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ('<parent link="FL_hip"/>', '<parent link="nowhere"/>', "not a valid URDF"),
        ('type="revolute"', 'type="prismatic"', "must be revolute"),
        ('type="revolute"', 'type="continuous"', "three revolute joints"),
        ('value="1.152"', 'value="0"', "mass above zero on the link that FL_thigh_joint"),
        ('effort="23.7"', 'effort="0"', "limits above zero"),
    ],
)
def test_mistakes_in_the_urdf_are_named(tmp_path, old, new, text):
    (tmp_path / "bad.urdf").write_text(config_file("quadruped/go2.urdf").read_text().replace(old, new, 1))
    with pytest.raises(UserError, match=text):
        load_quadruped(load_settings("go2", {"urdf": str(tmp_path / "bad.urdf")}))
