"""The pendulum's shape. It swings in the x-z plane of `base_link`, anticlockwise as seen from the -y side."""

import numpy as np

from athletic.arrays import Array
from double_pendulum_control.model import Model

AXIS = (0, -1, 0)


def outline(model: Model, state: Array) -> Array:
    """The (x, z) of shoulder, elbow and tip, shaped (..., 3, 2), for states (..., 4)."""
    angles = np.cumsum(state[..., :2], axis=-1)
    links = np.stack([np.sin(angles), -np.cos(angles)], axis=-1) * [[model.l1], [model.l2]]
    return np.concatenate([np.zeros_like(links[..., :1, :]), np.cumsum(links, axis=-2)], axis=-2)


def urdf(model: Model, limits: Array, speeds: Array) -> str:
    """The model as URDF, without rotor inertia. A link that is no physical body gets the least inertia that is."""
    links = (
        ("shoulder", "base_link", "upper_link", 0.0, model.m1, model.l1, model.r1, model.I1),
        ("elbow", "upper_link", "lower_link", model.l1, model.m2, model.l2, model.r2, model.I2),
    )
    text = '<?xml version="1.0"?>\n<robot name="double_pendulum">\n  <link name="base_link"/>\n'
    for (joint, parent, link, drop, mass, length, centre, inertia), limit, speed in zip(
        links, limits, speeds, strict=True
    ):
        central = max(inertia - mass * centre**2, 1e-9)
        text += f"""\
  <joint name="{joint}" type="continuous">
    <parent link="{parent}"/>
    <child link="{link}"/>
    <origin xyz="0 0 {-drop}"/>
    <axis xyz="{" ".join(map(str, AXIS))}"/>
    <limit effort="{limit}" velocity="{speed}"/>
  </joint>
  <link name="{link}">
    <inertial>
      <origin xyz="0 0 {-centre}"/>
      <mass value="{mass}"/>
      <inertia ixx="{central}" iyy="{central}" izz="{central / 100}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 {-length / 2}"/>
      <geometry><cylinder radius="0.005" length="{length}"/></geometry>
      <material name="grey"><color rgba="0.4 0.4 0.4 1"/></material>
    </visual>
  </link>
"""
    return text + "</robot>\n"
