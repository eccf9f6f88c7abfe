# athletic pendulum train mcpilco. Change a value under `training:` in a file given with --params; see docs/mcpilco.md.
trials: 5
random_seconds: 10.0
trial_seconds: 5.0

search:
  crowds: 24
  finalists: 8
  crowd: {steps: 500, rate: 0.03}
  heat: {steps: 400, rate: 0.007}
  polish: {steps: 1000, rate: 0.004}
  clip: 3.0

task:
  functions: 48
  dt: 0.02
  horizons: [1.0, 1.4, 1.8, 1.4, 1.8, 2.4]
  margin: 0.8
  spread:
    inertia: 0.08
    weight: 0.06
    viscous_friction: 0.008
    dry_friction: 0.05
    torque: 1.5
    lag: 0.015
    start: 0.03

acrobot:
  task: {settling: 0.6, urgency: 0.2}
pendubot:
  task: {settling: 0.35, urgency: 0.08}
