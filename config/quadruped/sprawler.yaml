# A small robot for trying out searches. It has no gait for the MPC, and walks only under a learned policy.
urdf: sprawler.urdf
imu: base
feet: [FL_foot, FR_foot, RL_foot, RR_foot]
armature: 0.008
stance: [[0.0, -1.0, 2.0]]
folded: [[0.0, -1.4, 2.2]]

# With the armature, `walk` makes servos of about 24 rad/s and a damping ratio of 0.35.
gains:
  walk: {kp: 5.0, kd: 0.14}
  posture: {kp: 8.0, kd: 0.3}
  damping: {kp: 0.0, kd: 0.2}
gaits: {}
gait: stand

# Nothing is random or late.
simulation:
  rate: 240
  max_step: 0.005
  latency: 0.0
  noise: {position: 0, velocity: 0, gyro: 0, accelerometer: 0, accelerometer_bias: 0, foot_force: 0}
terrain: {height: 0.01, tile: 0.1}
action: {cycles: 10, reach: [0.3, 0.8, 0.6], max_rate: 100}
task: {speed: 0.15, steps: 200, fall_cost: 0, max_tilt: 1.57, trunk_may_touch: true, drop: 0.09, scatter: 0, yaw_scatter: 0}
