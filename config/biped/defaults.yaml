# The biped's defaults. A file given as params:=FILE needs only the values that differ; see docs/biped.md.
hardware: sim
feet: point               # or spring; only the simulator reads this
controller: pd_feedforward    # or pd, as on the real robot, or feedback_linearisation
bandwidth: 30.0           # rad/s, of feedback linearisation
lean_gain: 0.08           # rad; how much the torso leans to help a slow step along. pd never leans.
gait: ""                  # a gait file; with none, the nodes solve for this action, which walks under every controller
# default-gait.json is what athletic biped gait writes for these five numbers.
action: {speed: 0.55, clearance: 0.09, clearance_phase: 0.5, impact_velocity: -0.6, step_length: 0.25}
pitch_topic: imu
pitch_timeout: 0.03       # s

# The angle limits are the lab's software guard. Gaits keep to 4 rad/s, and twice that trips the safe stop.
# The home pose is the two-foot stance from which walking starts, with the right foot 0.3 m ahead of the left.
joints:
  left_hip:
    <<: &hip {max_torque: 41.0, max_speed: 8.0, min_position: -1.0, max_position: 0.5, stop_damping: 4.0}
    home_position: -0.296
  left_knee:
    <<: &knee {max_torque: 41.0, max_speed: 8.0, min_position: 0.01, max_position: 1.5, stop_damping: 4.0}
    home_position: 0.596
  right_hip: {<<: *hip, home_position: -0.629}
  right_knee: {<<: *knee, home_position: 0.544}

# The rear leg straightens and drives the hips over the front foot. Joints are in the order above.
push_off: {change: [0.196, -0.202, 0.065, 0.048], time: 0.68}

gains:
  pd: {kp: 400.0, kd: 4.0}    # as on the real robot

safety:
  stop: damp_until_reset

sensors:
  position_noise: 0.0002  # rad
  velocity_noise: 0.02    # rad/s
  delay: 0.002            # s

plant:
  friction: 0.6
  pitch_bias: 0.001       # rad
  pitch_rate_noise: 0.01  # rad/s
  spring: {stiffness: 20000.0, damping: 100.0, travel: 0.04, mass: 0.1}
