<?xml version="1.0"?>
<!--
  AMBER-3M with point feet. Masses, lengths, pitch inertias and angle and speed limits are those of Tucker,
  Csomay-Shanklin, Ma and Ames, ICRA 2021. The torque limit is inferred from the lab's controller. Shapes, the width
  of the hips and the inertias about x and z are nominal: the robot moves in the x-z plane only.
  The torso's frame is at its top. Links hang straight down at zero.
-->
<robot name="amber3m">
  <!-- Of each motor. URDF has no such element, and other readers skip it. -->
  <rotor inertia="5.1e-5" gear_ratio="91.4286"/>

  <material name="torso"><color rgba="0.35 0.35 0.38 1"/></material>
  <material name="left"><color rgba="0.12 0.47 0.71 1"/></material>
  <material name="right"><color rgba="1 0.5 0.05 1"/></material>

  <link name="torso">
    <inertial>
      <origin xyz="0 0 -0.28507"/>
      <mass value="13.0"/>
      <inertia ixx="0.194" iyy="0.194" izz="0.05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.24995"/>
      <geometry><box size="0.12 0.16 0.4999"/></geometry>
      <material name="torso"/>
    </visual>
    <collision>
      <origin xyz="0 0 -0.24995"/>
      <geometry><box size="0.12 0.16 0.4999"/></geometry>
    </collision>
  </link>

  <joint name="left_hip" type="revolute">
    <parent link="torso"/>
    <child link="left_thigh"/>
    <origin xyz="0 0.1 -0.4999"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.6" upper="1.6" effort="41" velocity="4"/>
  </joint>
  <link name="left_thigh">
    <inertial>
      <origin xyz="0 0 -0.1494"/>
      <mass value="3.4261"/>
      <inertia ixx="0.0389" iyy="0.0389" izz="0.004" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.2032"/>
      <geometry><cylinder radius="0.03" length="0.4064"/></geometry>
      <material name="left"/>
    </visual>
  </link>
  <joint name="left_knee" type="revolute">
    <parent link="left_thigh"/>
    <child link="left_shin"/>
    <origin xyz="0 0 -0.4064"/>
    <axis xyz="0 1 0"/>
    <limit lower="0.1" upper="1.5" effort="41" velocity="4"/>
  </joint>
  <link name="left_shin">
    <inertial>
      <origin xyz="0 0 -0.171885"/>
      <mass value="0.85216"/>
      <inertia ixx="0.019286" iyy="0.019286" izz="0.0002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.2333625"/>
      <geometry><cylinder radius="0.015" length="0.466725"/></geometry>
      <material name="left"/>
    </visual>
    <collision>
      <geometry><sphere radius="0.03"/></geometry>
    </collision>
  </link>
  <joint name="left_tip" type="fixed">
    <parent link="left_shin"/>
    <child link="left_foot"/>
    <origin xyz="0 0 -0.466725"/>
  </joint>
  <link name="left_foot">
    <collision>
      <geometry><sphere radius="0.002"/></geometry>
    </collision>
  </link>

  <joint name="right_hip" type="revolute">
    <parent link="torso"/>
    <child link="right_thigh"/>
    <origin xyz="0 -0.1 -0.4999"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.6" upper="1.6" effort="41" velocity="4"/>
  </joint>
  <link name="right_thigh">
    <inertial>
      <origin xyz="0 0 -0.1494"/>
      <mass value="3.4261"/>
      <inertia ixx="0.0389" iyy="0.0389" izz="0.004" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.2032"/>
      <geometry><cylinder radius="0.03" length="0.4064"/></geometry>
      <material name="right"/>
    </visual>
  </link>
  <joint name="right_knee" type="revolute">
    <parent link="right_thigh"/>
    <child link="right_shin"/>
    <origin xyz="0 0 -0.4064"/>
    <axis xyz="0 1 0"/>
    <limit lower="0.1" upper="1.5" effort="41" velocity="4"/>
  </joint>
  <link name="right_shin">
    <inertial>
      <origin xyz="0 0 -0.171885"/>
      <mass value="0.85216"/>
      <inertia ixx="0.019286" iyy="0.019286" izz="0.0002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.2333625"/>
      <geometry><cylinder radius="0.015" length="0.466725"/></geometry>
      <material name="right"/>
    </visual>
    <collision>
      <geometry><sphere radius="0.03"/></geometry>
    </collision>
  </link>
  <joint name="right_tip" type="fixed">
    <parent link="right_shin"/>
    <child link="right_foot"/>
    <origin xyz="0 0 -0.466725"/>
  </joint>
  <link name="right_foot">
    <collision>
      <geometry><sphere radius="0.002"/></geometry>
    </collision>
  </link>
</robot>
