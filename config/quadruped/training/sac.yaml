# docs/walking-sac.md explains these. Over `all` goes the robot's section, and with --on-robot then `on_robot`
# and `ROBOT_on_robot`.
all:
  steps: 40000
  random_steps: 500
  hidden: [128, 128]
  critic_hidden: [128, 128]
  batch: 128
  target_smoothing: 0.02
  learning_rate: 0.002
  final_rate_share: 0.2
  discount: 0.96
  lookahead: 3
  temperature: 0.02
  entropy: -0.3
  evaluation_interval: 1000
  keep: newest

go2:
  share: 0.75
  shoves: {rate: 0.4}

minitaur:
  steps: 20000
  reward: {aim: 1.1, clearance: 0.05}

go2_on_robot:
  share: 0.6

on_robot:
  steps: 10000
  updates_per_step: 4
  actor_interval: 2
  learning_rate: 0.001
  final_rate_share: 0.5
  target_smoothing: 0.01
  evaluation_interval: 250
