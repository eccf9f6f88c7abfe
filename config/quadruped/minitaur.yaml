# Ghost Robotics Minitaur, in simulation only. It has no gait for the MPC, and walks only under a learned policy.
urdf: minitaur.xml  # MJCF, since a URDF cannot close a loop
imu: base
feet: [FL_foot, FR_foot, RL_foot, RR_foot]
armature: 0.001

# The front and the rear motor of each leg, in rad from straight up.
stance: [[1.9, 1.9]]
folded: [[0.4, 0.4]]

# Direct drive. hardware_interface/dc_motor.py explains these.
motor:
  voltage: 16
  resistance: 0.186
  torque_constant: 0.0954
  saturation_current: 60
  torques: [1.0, 1.9, 2.45, 3.0, 3.25, 3.5]
  overheat_torque: 2.45
  overheat_time: 1.0

# Asking for 8.2 N m gives the full voltage, so `walk` is a duty cycle of 1 per rad and 0.015 per rad/s.
gains:
  walk: {kp: 8.2, kd: 0.12}
  posture: {kp: 8.2, kd: 0.2}
  damping: {kp: 0.0, kd: 0.3}
gaits: {}
gait: stand

simulation: {latency: 0.02}
action: {reach: [0.5, 0.5], max_rate: 20}  # swing and extension
task: {speed: 0.8}

odometry_topic: ground_truth  # in the place of motion capture
