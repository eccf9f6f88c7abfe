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
  urgency: 0.1
  margin: 0.8
  spread:
    inertia: 0.05
    weight: 0.04
    viscous_friction: 0.005
    dry_friction: 0.03
    torque: 1.0
    lag: 0.01
    start: 0.02
