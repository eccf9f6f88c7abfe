<!--
A Minitaur of 6 kg from primitive shapes, with the dimensions and masses of PyBullet's model.

Each leg is a closed five-bar linkage: two coaxial motors, each with an upper bar of 0.112 m and a lower bar of 0.2 m,
which meet at the toe. A motor's angle counts from straight up, towards its own side. The file shows the pose with
both upper bars level, in which the loops are closed and the knees' angles are zero.
-->
<mujoco model="minitaur">
  <compiler angle="radian"/>
  <default>
    <joint damping="0.002"/>
    <geom type="capsule" size="0.006" mass="0.05"/>
    <!-- With MuJoCo's usual softness the two tips of a loaded leg part by a centimetre. -->
    <equality solref="0.004 1" solimp="0.99 0.999 0.001"/>
    <default class="front"><joint axis="0 1 0"/></default>
    <default class="rear"><joint axis="0 -1 0"/></default>
    <default class="toe"><geom type="sphere" size="0.01" mass="0.005"/></default>
    <default class="motors"><geom type="cylinder" size="0.043 0.025" zaxis="0 1 0" mass="0.5"/></default>
  </default>

  <worldbody>
    <body name="base">
      <geom type="box" size="0.2 0.07 0.035" mass="3.18"/>
      <geom class="motors" pos="0.21 0.1 0"/>
      <geom class="motors" pos="0.21 -0.1 0"/>
      <geom class="motors" pos="-0.21 0.1 0"/>
      <geom class="motors" pos="-0.21 -0.1 0"/>

      <body name="FL_front_upper" pos="0.21 0.1 0" childclass="front">
        <joint name="FL_front_motor" range="0.4 3" ref="1.5707963"/>
        <geom fromto="0 0 0 0.112 0 0"/>
        <body name="FL_front_lower" pos="0.112 0 0">
          <joint name="FL_front_knee" armature="0.0001"/>
          <geom fromto="0 0 0 -0.1008 0 -0.1491"/>
          <site name="FL_front_tip" pos="-0.112 0 -0.1657"/>
          <body name="FL_foot" pos="-0.112 0 -0.1657"><geom class="toe"/></body>
        </body>
      </body>
      <body name="FL_rear_upper" pos="0.21 0.1 0" childclass="rear">
        <joint name="FL_rear_motor" range="0.4 3" ref="1.5707963"/>
        <geom fromto="0 0 0 -0.112 0 0"/>
        <body name="FL_rear_lower" pos="-0.112 0 0">
          <joint name="FL_rear_knee" armature="0.0001"/>
          <geom fromto="0 0 0 0.1008 0 -0.1491"/>
          <site name="FL_rear_tip" pos="0.112 0 -0.1657"/>
        </body>
      </body>

      <body name="FR_front_upper" pos="0.21 -0.1 0" childclass="front">
        <joint name="FR_front_motor" range="0.4 3" ref="1.5707963"/>
        <geom fromto="0 0 0 0.112 0 0"/>
        <body name="FR_front_lower" pos="0.112 0 0">
          <joint name="FR_front_knee" armature="0.0001"/>
          <geom fromto="0 0 0 -0.1008 0 -0.1491"/>
          <site name="FR_front_tip" pos="-0.112 0 -0.1657"/>
          <body name="FR_foot" pos="-0.112 0 -0.1657"><geom class="toe"/></body>
        </body>
      </body>
      <body name="FR_rear_upper" pos="0.21 -0.1 0" childclass="rear">
        <joint name="FR_rear_motor" range="0.4 3" ref="1.5707963"/>
        <geom fromto="0 0 0 -0.112 0 0"/>
        <body name="FR_rear_lower" pos="-0.112 0 0">
          <joint name="FR_rear_knee" armature="0.0001"/>
          <geom fromto="0 0 0 0.1008 0 -0.1491"/>
          <site name="FR_rear_tip" pos="0.112 0 -0.1657"/>
        </body>
      </body>

      <body name="RL_front_upper" pos="-0.21 0.1 0" childclass="front">
        <joint name="RL_front_motor" range="0.4 3" ref="1.5707963"/>
        <geom fromto="0 0 0 0.112 0 0"/>
        <body name="RL_front_lower" pos="0.112 0 0">
          <joint name="RL_front_knee" armature="0.0001"/>
          <geom fromto="0 0 0 -0.1008 0 -0.1491"/>
          <site name="RL_front_tip" pos="-0.112 0 -0.1657"/>
          <body name="RL_foot" pos="-0.112 0 -0.1657"><geom class="toe"/></body>
        </body>
      </body>
      <body name="RL_rear_upper" pos="-0.21 0.1 0" childclass="rear">
        <joint name="RL_rear_motor" range="0.4 3" ref="1.5707963"/>
        <geom fromto="0 0 0 -0.112 0 0"/>
        <body name="RL_rear_lower" pos="-0.112 0 0">
          <joint name="RL_rear_knee" armature="0.0001"/>
          <geom fromto="0 0 0 0.1008 0 -0.1491"/>
          <site name="RL_rear_tip" pos="0.112 0 -0.1657"/>
        </body>
      </body>

      <body name="RR_front_upper" pos="-0.21 -0.1 0" childclass="front">
        <joint name="RR_front_motor" range="0.4 3" ref="1.5707963"/>
        <geom fromto="0 0 0 0.112 0 0"/>
        <body name="RR_front_lower" pos="0.112 0 0">
          <joint name="RR_front_knee" armature="0.0001"/>
          <geom fromto="0 0 0 -0.1008 0 -0.1491"/>
          <site name="RR_front_tip" pos="-0.112 0 -0.1657"/>
          <body name="RR_foot" pos="-0.112 0 -0.1657"><geom class="toe"/></body>
        </body>
      </body>
      <body name="RR_rear_upper" pos="-0.21 -0.1 0" childclass="rear">
        <joint name="RR_rear_motor" range="0.4 3" ref="1.5707963"/>
        <geom fromto="0 0 0 -0.112 0 0"/>
        <body name="RR_rear_lower" pos="-0.112 0 0">
          <joint name="RR_rear_knee" armature="0.0001"/>
          <geom fromto="0 0 0 0.1008 0 -0.1491"/>
          <site name="RR_rear_tip" pos="0.112 0 -0.1657"/>
        </body>
      </body>
    </body>
  </worldbody>

  <equality>
    <connect site1="FL_front_tip" site2="FL_rear_tip"/>
    <connect site1="FR_front_tip" site2="FR_rear_tip"/>
    <connect site1="RL_front_tip" site2="RL_rear_tip"/>
    <connect site1="RR_front_tip" site2="RR_rear_tip"/>
  </equality>
</mujoco>
