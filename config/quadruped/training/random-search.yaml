# athletic/learning/search/settings.py lists every setting. A robot without a section takes the Go2's.
# Within a robot's section, one named after a strategy holds what is only for that strategy.
go2:
  strategy: weighted-mean
  episodes: 2400
  form: clock-affine
  frequency: 3.0
  feedback: 0.12
  normalise: true
  min_deviation: 0.03
  noise: 0.1
  coarse_share: 0.5
  fine: 0.35
  horizon: 200
  judge_every: 200
  judged: 3
  weighted-mean: {schedule: coarse-fine}

sprawler:
  strategy: weighted-mean
  episodes: 1000
  form: clock
  frequency: 3.2  # two whole steps in the 15 decisions over which the reward averages the speed
  noise: 0.15
  coarse_share: 0.3
  fine: 0.25
  weighted-mean: {batch: 10, top: 4, schedule: coarse-fine}
