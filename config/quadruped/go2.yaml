# Unitree Go2. settings.py and task_settings.py in quadruped_locomotion/ list every other setting, with its default.
urdf: go2.urdf  # relative to this file
imu: imu
feet: [FL_foot, FR_foot, RL_foot, RR_foot]  # front left, front right, rear left, rear right
armature: 0.01  # kg m²

# Joint angles from hip to knee, in rad: one row for all legs, or a row for each.
stance: [[0.0, 0.9, -1.8]]
folded: [[0.0, 1.36, -2.65]]

# N m/rad and N m s/rad. A command names one of these sets.
gains:
  walk: {kp: 40.0, kd: 1.0}
  posture: {kp: 60.0, kd: 5.0}
  damping: {kp: 0.0, kd: 3.0}

# A leg lifts at its share of the period, and is on the ground for the share `duty`.
gaits:
  trot: {period: 0.36, duty: 0.55, lift: [0.0, 0.5, 0.5, 0.0], max_velocity: [1.5, 0.5, 1.5]}
  walk: {period: 0.68, duty: 0.75, lift: [0.25, 0.75, 0.0, 0.5], max_velocity: [0.5, 0.25, 0.8]}
  pace: {period: 0.36, duty: 0.58, lift: [0.0, 0.5, 0.0, 0.5], max_velocity: [1.0, 0.25, 0.8], width: 0.6}

# Depth cameras for walking by sight. A stock Go2 has neither. Positions are in m, angles in degrees.
cameras:
  front: {position: [0.345, 0.0, 0.04], angles: [0.0, 60.0, 0.0], field_of_view: [87.0, 58.0]}
  belly: {position: [-0.05, 0.0, -0.06], angles: [0.0, 90.0, 0.0], field_of_view: [100.0, 100.0]}
