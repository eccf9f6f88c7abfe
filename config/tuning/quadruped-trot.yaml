# The quadruped's trot. Keep it walking, from a gamepad or a publisher of cmd_vel, while the trials run.
node: /leg_controller
parameters:
  gaits.trot.period: {min: 0.3, max: 0.5, unit: s}
  gaits.trot.duty: {min: 0.5, max: 0.7}
  controller.swing_height: {min: 0.05, max: 0.14, unit: m}
  controller.landing_speed: {min: 0.2, max: 0.9, unit: m/s}
trial_seconds: 10
stop_service: /lie_down
ready: {topic: /mode, value: active, advice: call the stand_up service and press Go again}
record: [/joint_states]
