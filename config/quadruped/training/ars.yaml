# athletic/learning/search/settings.py lists every setting. A robot without a section takes the Go2's.
go2:
  strategy: v2-t
  episodes: 2400
  form: clock-affine
  frequency: 3.0
  feedback: 0.12
  min_deviation: 0.03
  batch: 8
  noise: 0.1
  step: 0.06
  schedule: coarse-fine
  coarse_share: 0.6
  fine: 0.4
  horizon: 200
  judge_every: 200
  judged: 3

sprawler:
  strategy: v2-t
  episodes: 1000
  form: clock
  frequency: 2.5
  min_deviation: 0.03
  batch: 6
  noise: 0.1
  step: 0.06
  schedule: coarse-fine
  coarse_share: 0.4
  fine: 0.35
