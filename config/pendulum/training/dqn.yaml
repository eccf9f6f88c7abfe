# `athletic pendulum train dqn`. A file given as --params changes these under `training:`; see docs/learning.md.
environments: 16
random_steps: 5000
updates_per_step: 0.0625
batch: 256
hidden: [128, 128]
learning_rate: 0.003
final_rate_share: 0.1
discount: 0.985
lookahead: 2
cut_lookahead: false
scale_values: false
target_smoothing: 0.02
exploration_steps: 50000
exploration: 0.1
evaluation_interval: 40000

acrobot:
  steps: 1000000
pendubot:
  steps: 400000
