<?xml version="1.0"?>
<!--
  An invented quadruped of 38 kg. Unlike the Go2 it has shanks longer than its thighs, hind knees that point forward,
  mirrored axes on its right side, and an IMU that is mounted upside down.
-->
<robot name="mastiff">
  <material name="trunk"><color rgba="0.85 0.45 0.1 1"/></material>
  <material name="leg"><color rgba="0.25 0.27 0.3 1"/></material>

  <link name="trunk">
    <inertial>
      <origin xyz="0.01 0 0.01"/><mass value="21.0"/>
      <inertia ixx="0.14" iyy="0.72" izz="0.77" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0" rpy="0 0 0"/><geometry><box size="0.62 0.22 0.16"/></geometry><material name="trunk"/></visual>
    <collision><origin xyz="0 0 0" rpy="0 0 0"/><geometry><box size="0.62 0.22 0.16"/></geometry></collision>
  </link>
  <link name="imu_link"/>
  <joint name="imu_mount" type="fixed">
    <parent link="trunk"/><child link="imu_link"/><origin xyz="0.12 0.04 0.02" rpy="3.14159 0 1.5708"/>
  </joint>

  <joint name="LF_HAA" type="revolute">
    <parent link="trunk"/><child link="LF_hip"/><origin xyz="0.34 0.08 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.8" upper="0.8" effort="70" velocity="20"/><dynamics damping="0.2" friction="0.4"/>
  </joint>
  <link name="LF_hip">
    <inertial>
      <origin xyz="0 0.02 0"/><mass value="1.6"/>
      <inertia ixx="0.0024" iyy="0.0029" izz="0.0024" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0.04 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.055" length="0.08"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0.04 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.055" length="0.08"/></geometry></collision>
  </link>
  <joint name="LF_HFE" type="revolute">
    <parent link="LF_hip"/><child link="LF_thigh"/><origin xyz="0 0.1 0"/><axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="2.6" effort="70" velocity="20"/><dynamics damping="0.2" friction="0.4"/>
  </joint>
  <link name="LF_thigh">
    <inertial>
      <origin xyz="0 -0.01 -0.06"/><mass value="2.1"/>
      <inertia ixx="0.017" iyy="0.017" izz="0.0025" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.14" rpy="0 0 0"/><geometry><box size="0.05 0.035 0.28"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 -0.14" rpy="0 0 0"/><geometry><box size="0.05 0.035 0.28"/></geometry></collision>
  </link>
  <joint name="LF_KFE" type="revolute">
    <parent link="LF_thigh"/><child link="LF_shank"/><origin xyz="0 0 -0.28"/><axis xyz="0 1 0"/>
    <limit lower="-2.75" upper="-0.35" effort="100" velocity="16"/><dynamics damping="0.2" friction="0.4"/>
  </joint>
  <link name="LF_shank">
    <inertial>
      <origin xyz="0 0 -0.14"/><mass value="0.45"/>
      <inertia ixx="0.0042" iyy="0.0042" izz="0.0001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.14" rpy="0 0 0"/><geometry><cylinder radius="0.014" length="0.28"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 -0.14" rpy="0 0 0"/><geometry><cylinder radius="0.014" length="0.28"/></geometry></collision>
  </link>
  <joint name="LF_ankle" type="fixed">
    <parent link="LF_shank"/><child link="LF_foot"/><origin xyz="0 0 -0.32"/>
  </joint>
  <link name="LF_foot">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.1"/>
      <inertia ixx="3.6e-05" iyy="3.6e-05" izz="3.6e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0" rpy="0 0 0"/><geometry><sphere radius="0.03"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 0" rpy="0 0 0"/><geometry><sphere radius="0.03"/></geometry></collision>
  </link>

  <joint name="LH_HAA" type="revolute">
    <parent link="trunk"/><child link="LH_hip"/><origin xyz="-0.34 0.08 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.8" upper="0.8" effort="70" velocity="20"/><dynamics damping="0.2" friction="0.4"/>
  </joint>
  <link name="LH_hip">
    <inertial>
      <origin xyz="0 0.02 0"/><mass value="1.6"/>
      <inertia ixx="0.0024" iyy="0.0029" izz="0.0024" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0.04 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.055" length="0.08"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0.04 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.055" length="0.08"/></geometry></collision>
  </link>
  <joint name="LH_HFE" type="revolute">
    <parent link="LH_hip"/><child link="LH_thigh"/><origin xyz="0 0.1 0"/><axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="2.6" effort="70" velocity="20"/><dynamics damping="0.2" friction="0.4"/>
  </joint>
  <link name="LH_thigh">
    <inertial>
      <origin xyz="0 -0.01 -0.06"/><mass value="2.1"/>
      <inertia ixx="0.017" iyy="0.017" izz="0.0025" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.14" rpy="0 0 0"/><geometry><box size="0.05 0.035 0.28"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 -0.14" rpy="0 0 0"/><geometry><box size="0.05 0.035 0.28"/></geometry></collision>
  </link>
  <joint name="LH_KFE" type="revolute">
    <parent link="LH_thigh"/><child link="LH_shank"/><origin xyz="0 0 -0.28"/><axis xyz="0 1 0"/>
    <limit lower="0.35" upper="2.75" effort="100" velocity="16"/><dynamics damping="0.2" friction="0.4"/>
  </joint>
  <link name="LH_shank">
    <inertial>
      <origin xyz="0 0 -0.14"/><mass value="0.45"/>
      <inertia ixx="0.0042" iyy="0.0042" izz="0.0001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.14" rpy="0 0 0"/><geometry><cylinder radius="0.014" length="0.28"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 -0.14" rpy="0 0 0"/><geometry><cylinder radius="0.014" length="0.28"/></geometry></collision>
  </link>
  <joint name="LH_ankle" type="fixed">
    <parent link="LH_shank"/><child link="LH_foot"/><origin xyz="0 0 -0.32"/>
  </joint>
  <link name="LH_foot">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.1"/>
      <inertia ixx="3.6e-05" iyy="3.6e-05" izz="3.6e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0" rpy="0 0 0"/><geometry><sphere radius="0.03"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 0" rpy="0 0 0"/><geometry><sphere radius="0.03"/></geometry></collision>
  </link>

  <joint name="RF_HAA" type="revolute">
    <parent link="trunk"/><child link="RF_hip"/><origin xyz="0.34 -0.08 0"/><axis xyz="-1 0 0"/>
    <limit lower="-0.8" upper="0.8" effort="70" velocity="20"/><dynamics damping="0.2" friction="0.4"/>
  </joint>
  <link name="RF_hip">
    <inertial>
      <origin xyz="0 -0.02 0"/><mass value="1.6"/>
      <inertia ixx="0.0024" iyy="0.0029" izz="0.0024" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 -0.04 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.055" length="0.08"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 -0.04 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.055" length="0.08"/></geometry></collision>
  </link>
  <joint name="RF_HFE" type="revolute">
    <parent link="RF_hip"/><child link="RF_thigh"/><origin xyz="0 -0.1 0"/><axis xyz="0 -1 0"/>
    <limit lower="-2.6" upper="2.6" effort="70" velocity="20"/><dynamics damping="0.2" friction="0.4"/>
  </joint>
  <link name="RF_thigh">
    <inertial>
      <origin xyz="0 0.01 -0.06"/><mass value="2.1"/>
      <inertia ixx="0.017" iyy="0.017" izz="0.0025" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.14" rpy="0 0 0"/><geometry><box size="0.05 0.035 0.28"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 -0.14" rpy="0 0 0"/><geometry><box size="0.05 0.035 0.28"/></geometry></collision>
  </link>
  <joint name="RF_KFE" type="revolute">
    <parent link="RF_thigh"/><child link="RF_shank"/><origin xyz="0 0 -0.28"/><axis xyz="0 -1 0"/>
    <limit lower="0.35" upper="2.75" effort="100" velocity="16"/><dynamics damping="0.2" friction="0.4"/>
  </joint>
  <link name="RF_shank">
    <inertial>
      <origin xyz="0 0 -0.14"/><mass value="0.45"/>
      <inertia ixx="0.0042" iyy="0.0042" izz="0.0001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.14" rpy="0 0 0"/><geometry><cylinder radius="0.014" length="0.28"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 -0.14" rpy="0 0 0"/><geometry><cylinder radius="0.014" length="0.28"/></geometry></collision>
  </link>
  <joint name="RF_ankle" type="fixed">
    <parent link="RF_shank"/><child link="RF_foot"/><origin xyz="0 0 -0.32"/>
  </joint>
  <link name="RF_foot">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.1"/>
      <inertia ixx="3.6e-05" iyy="3.6e-05" izz="3.6e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0" rpy="0 0 0"/><geometry><sphere radius="0.03"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 0" rpy="0 0 0"/><geometry><sphere radius="0.03"/></geometry></collision>
  </link>

  <joint name="RH_HAA" type="revolute">
    <parent link="trunk"/><child link="RH_hip"/><origin xyz="-0.34 -0.08 0"/><axis xyz="-1 0 0"/>
    <limit lower="-0.8" upper="0.8" effort="70" velocity="20"/><dynamics damping="0.2" friction="0.4"/>
  </joint>
  <link name="RH_hip">
    <inertial>
      <origin xyz="0 -0.02 0"/><mass value="1.6"/>
      <inertia ixx="0.0024" iyy="0.0029" izz="0.0024" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 -0.04 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.055" length="0.08"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 -0.04 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.055" length="0.08"/></geometry></collision>
  </link>
  <joint name="RH_HFE" type="revolute">
    <parent link="RH_hip"/><child link="RH_thigh"/><origin xyz="0 -0.1 0"/><axis xyz="0 -1 0"/>
    <limit lower="-2.6" upper="2.6" effort="70" velocity="20"/><dynamics damping="0.2" friction="0.4"/>
  </joint>
  <link name="RH_thigh">
    <inertial>
      <origin xyz="0 0.01 -0.06"/><mass value="2.1"/>
      <inertia ixx="0.017" iyy="0.017" izz="0.0025" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.14" rpy="0 0 0"/><geometry><box size="0.05 0.035 0.28"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 -0.14" rpy="0 0 0"/><geometry><box size="0.05 0.035 0.28"/></geometry></collision>
  </link>
  <joint name="RH_KFE" type="revolute">
    <parent link="RH_thigh"/><child link="RH_shank"/><origin xyz="0 0 -0.28"/><axis xyz="0 -1 0"/>
    <limit lower="-2.75" upper="-0.35" effort="100" velocity="16"/><dynamics damping="0.2" friction="0.4"/>
  </joint>
  <link name="RH_shank">
    <inertial>
      <origin xyz="0 0 -0.14"/><mass value="0.45"/>
      <inertia ixx="0.0042" iyy="0.0042" izz="0.0001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.14" rpy="0 0 0"/><geometry><cylinder radius="0.014" length="0.28"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 -0.14" rpy="0 0 0"/><geometry><cylinder radius="0.014" length="0.28"/></geometry></collision>
  </link>
  <joint name="RH_ankle" type="fixed">
    <parent link="RH_shank"/><child link="RH_foot"/><origin xyz="0 0 -0.32"/>
  </joint>
  <link name="RH_foot">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.1"/>
      <inertia ixx="3.6e-05" iyy="3.6e-05" izz="3.6e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0" rpy="0 0 0"/><geometry><sphere radius="0.03"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 0" rpy="0 0 0"/><geometry><sphere radius="0.03"/></geometry></collision>
  </link>
</robot>
