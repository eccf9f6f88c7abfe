<?xml version="1.0"?>
<!--
  A small robot whose legs sprawl from the corners of a box. Sizes, masses and the torque limit follow
  QuadrupedBulletEnv in silverjoda/adaptive_neural_control. No such robot has been built.
-->
<robot name="sprawler">
  <material name="trunk"><color rgba="0.85 0.45 0.1 1"/></material>
  <material name="leg"><color rgba="0.25 0.27 0.3 1"/></material>

  <link name="base">
    <inertial>
      <origin xyz="0 0 0"/><mass value="1.5"/>
      <inertia ixx="0.00156" iyy="0.00156" izz="0.0025" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><box size="0.1 0.1 0.05"/></geometry><material name="trunk"/></visual>
    <collision><geometry><box size="0.1 0.1 0.05"/></geometry></collision>
  </link>

  <joint name="FL_yaw_joint" type="revolute">
    <parent link="base"/><child link="FL_hip"/><origin xyz="0.05 0.05 0" rpy="0 0 0.8708"/><axis xyz="0 0 1"/>
    <limit lower="-0.8" upper="0.8" effort="1.4" velocity="100"/>
  </joint>
  <link name="FL_hip">
    <inertial>
      <origin xyz="0.005 0 0"/><mass value="0.1"/>
      <inertia ixx="5e-06" iyy="3.33e-06" izz="3.33e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.005 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.01"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0.005 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.01"/></geometry></collision>
  </link>
  <joint name="FL_pitch_joint" type="revolute">
    <parent link="FL_hip"/><child link="FL_thigh"/><origin xyz="0.01 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-2.2" upper="0.2" effort="1.4" velocity="100"/>
  </joint>
  <link name="FL_thigh">
    <inertial>
      <origin xyz="0.03 0 0"/><mass value="0.1"/>
      <inertia ixx="5e-06" iyy="3.25e-05" izz="3.25e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.03 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.06"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0.03 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.06"/></geometry></collision>
  </link>
  <joint name="FL_knee_joint" type="revolute">
    <parent link="FL_thigh"/><child link="FL_calf"/><origin xyz="0.06 0 0"/><axis xyz="0 1 0"/>
    <limit lower="1.0" upper="3.0" effort="1.4" velocity="100"/>
  </joint>
  <link name="FL_calf">
    <inertial>
      <origin xyz="0.06 0 0"/><mass value="0.1"/>
      <inertia ixx="5e-06" iyy="0.000122" izz="0.000122" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.055 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.11"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0.055 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.11"/></geometry></collision>
  </link>
  <joint name="FL_foot_joint" type="fixed">
    <parent link="FL_calf"/><child link="FL_foot"/><origin xyz="0.12 0 0"/>
  </joint>
  <link name="FL_foot">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.0001"/>
      <inertia ixx="4e-09" iyy="4e-09" izz="4e-09" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><sphere radius="0.01"/></geometry><material name="leg"/></visual>
    <collision><geometry><sphere radius="0.01"/></geometry></collision>
  </link>

  <joint name="FR_yaw_joint" type="revolute">
    <parent link="base"/><child link="FR_hip"/><origin xyz="0.05 -0.05 0" rpy="0 0 -0.8708"/><axis xyz="0 0 1"/>
    <limit lower="-0.8" upper="0.8" effort="1.4" velocity="100"/>
  </joint>
  <link name="FR_hip">
    <inertial>
      <origin xyz="0.005 0 0"/><mass value="0.1"/>
      <inertia ixx="5e-06" iyy="3.33e-06" izz="3.33e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.005 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.01"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0.005 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.01"/></geometry></collision>
  </link>
  <joint name="FR_pitch_joint" type="revolute">
    <parent link="FR_hip"/><child link="FR_thigh"/><origin xyz="0.01 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-2.2" upper="0.2" effort="1.4" velocity="100"/>
  </joint>
  <link name="FR_thigh">
    <inertial>
      <origin xyz="0.03 0 0"/><mass value="0.1"/>
      <inertia ixx="5e-06" iyy="3.25e-05" izz="3.25e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.03 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.06"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0.03 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.06"/></geometry></collision>
  </link>
  <joint name="FR_knee_joint" type="revolute">
    <parent link="FR_thigh"/><child link="FR_calf"/><origin xyz="0.06 0 0"/><axis xyz="0 1 0"/>
    <limit lower="1.0" upper="3.0" effort="1.4" velocity="100"/>
  </joint>
  <link name="FR_calf">
    <inertial>
      <origin xyz="0.06 0 0"/><mass value="0.1"/>
      <inertia ixx="5e-06" iyy="0.000122" izz="0.000122" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.055 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.11"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0.055 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.11"/></geometry></collision>
  </link>
  <joint name="FR_foot_joint" type="fixed">
    <parent link="FR_calf"/><child link="FR_foot"/><origin xyz="0.12 0 0"/>
  </joint>
  <link name="FR_foot">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.0001"/>
      <inertia ixx="4e-09" iyy="4e-09" izz="4e-09" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><sphere radius="0.01"/></geometry><material name="leg"/></visual>
    <collision><geometry><sphere radius="0.01"/></geometry></collision>
  </link>

  <joint name="RL_yaw_joint" type="revolute">
    <parent link="base"/><child link="RL_hip"/><origin xyz="-0.05 0.05 0" rpy="0 0 2.2708"/><axis xyz="0 0 1"/>
    <limit lower="-0.8" upper="0.8" effort="1.4" velocity="100"/>
  </joint>
  <link name="RL_hip">
    <inertial>
      <origin xyz="0.005 0 0"/><mass value="0.1"/>
      <inertia ixx="5e-06" iyy="3.33e-06" izz="3.33e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.005 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.01"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0.005 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.01"/></geometry></collision>
  </link>
  <joint name="RL_pitch_joint" type="revolute">
    <parent link="RL_hip"/><child link="RL_thigh"/><origin xyz="0.01 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-2.2" upper="0.2" effort="1.4" velocity="100"/>
  </joint>
  <link name="RL_thigh">
    <inertial>
      <origin xyz="0.03 0 0"/><mass value="0.1"/>
      <inertia ixx="5e-06" iyy="3.25e-05" izz="3.25e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.03 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.06"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0.03 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.06"/></geometry></collision>
  </link>
  <joint name="RL_knee_joint" type="revolute">
    <parent link="RL_thigh"/><child link="RL_calf"/><origin xyz="0.06 0 0"/><axis xyz="0 1 0"/>
    <limit lower="1.0" upper="3.0" effort="1.4" velocity="100"/>
  </joint>
  <link name="RL_calf">
    <inertial>
      <origin xyz="0.06 0 0"/><mass value="0.1"/>
      <inertia ixx="5e-06" iyy="0.000122" izz="0.000122" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.055 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.11"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0.055 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.11"/></geometry></collision>
  </link>
  <joint name="RL_foot_joint" type="fixed">
    <parent link="RL_calf"/><child link="RL_foot"/><origin xyz="0.12 0 0"/>
  </joint>
  <link name="RL_foot">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.0001"/>
      <inertia ixx="4e-09" iyy="4e-09" izz="4e-09" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><sphere radius="0.01"/></geometry><material name="leg"/></visual>
    <collision><geometry><sphere radius="0.01"/></geometry></collision>
  </link>

  <joint name="RR_yaw_joint" type="revolute">
    <parent link="base"/><child link="RR_hip"/><origin xyz="-0.05 -0.05 0" rpy="0 0 -2.2708"/><axis xyz="0 0 1"/>
    <limit lower="-0.8" upper="0.8" effort="1.4" velocity="100"/>
  </joint>
  <link name="RR_hip">
    <inertial>
      <origin xyz="0.005 0 0"/><mass value="0.1"/>
      <inertia ixx="5e-06" iyy="3.33e-06" izz="3.33e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.005 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.01"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0.005 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.01"/></geometry></collision>
  </link>
  <joint name="RR_pitch_joint" type="revolute">
    <parent link="RR_hip"/><child link="RR_thigh"/><origin xyz="0.01 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-2.2" upper="0.2" effort="1.4" velocity="100"/>
  </joint>
  <link name="RR_thigh">
    <inertial>
      <origin xyz="0.03 0 0"/><mass value="0.1"/>
      <inertia ixx="5e-06" iyy="3.25e-05" izz="3.25e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.03 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.06"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0.03 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.06"/></geometry></collision>
  </link>
  <joint name="RR_knee_joint" type="revolute">
    <parent link="RR_thigh"/><child link="RR_calf"/><origin xyz="0.06 0 0"/><axis xyz="0 1 0"/>
    <limit lower="1.0" upper="3.0" effort="1.4" velocity="100"/>
  </joint>
  <link name="RR_calf">
    <inertial>
      <origin xyz="0.06 0 0"/><mass value="0.1"/>
      <inertia ixx="5e-06" iyy="0.000122" izz="0.000122" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.055 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.11"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0.055 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.01" length="0.11"/></geometry></collision>
  </link>
  <joint name="RR_foot_joint" type="fixed">
    <parent link="RR_calf"/><child link="RR_foot"/><origin xyz="0.12 0 0"/>
  </joint>
  <link name="RR_foot">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.0001"/>
      <inertia ixx="4e-09" iyy="4e-09" izz="4e-09" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><sphere radius="0.01"/></geometry><material name="leg"/></visual>
    <collision><geometry><sphere radius="0.01"/></geometry></collision>
  </link>
</robot>
