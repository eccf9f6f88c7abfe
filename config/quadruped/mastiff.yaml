# An invented quadruped with other proportions than the Go2. go2.yaml explains the entries.
urdf: mastiff.urdf
imu: imu_link
feet: [LF_foot, RF_foot, LH_foot, RH_foot]
armature: 0.03

stance: [[0.0, 0.8, -1.48], [0.0, -0.8, 1.48], [0.0, -0.8, 1.48], [0.0, 0.8, -1.48]]
folded: [[0.0, 1.6, -2.66], [0.0, -1.6, 2.66], [0.0, -1.6, 2.66], [0.0, 1.6, -2.66]]

gains:
  walk: {kp: 120.0, kd: 3.0}
  posture: {kp: 250.0, kd: 15.0}
  damping: {kp: 0.0, kd: 10.0}

gaits:
  trot: {period: 0.5, duty: 0.55, lift: [0.0, 0.5, 0.5, 0.0], max_velocity: [1.5, 0.5, 1.5]}
  walk: {period: 0.84, duty: 0.75, lift: [0.25, 0.75, 0.0, 0.5], max_velocity: [0.5, 0.25, 0.6]}
  pace: {period: 0.44, duty: 0.58, lift: [0.0, 0.5, 0.0, 0.5], max_velocity: [1.0, 0.25, 0.6], width: 0.6}

controller:
  swing_height: 0.11
