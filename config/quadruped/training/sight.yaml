# The defaults of `athletic quadruped train pi-ars`, and of `train ars` on the same tasks.
# athletic/learning/predictive/settings.py describes each setting. A section `ars` holds what differs for that method.
forms:
  memory:
    hidden: [16]
    code: 8
    anchor_weight: 1.0
    judge_every: 200
    judged: 20
    ars: {encoder_noise: 0.05}
  images:
    episodes: 10000
    hidden: [32]
    code: 16
    normalise: true
    batch: 16
    top: 8
    noise: 0.12
    step: 0.07
    shrink: 0.6
    replay: 20000
    gradient_steps: 30
    samples: 128
    learning_rate: 0.001
    unroll: 8
    future_weight: 0.01
    judge_every: 500
    judged: 12
    ars: {encoder_noise: 0.002}
  navigation-memory:
    hidden: [16]
    code: 4
    anchor_weight: 1.0
    judge_every: 200
    judged: 30
    ars: {encoder_noise: 0.05}
  navigation-images:
    hidden: [32]
    code: 8
    normalise: true
    noise: 0.2
    step: 0.1
    unroll: 10
    gradient_steps: 40
    learning_rate: 0.002
    ars: {encoder_noise: 0.01}

# The form that is shipped, the courses that it trains on, and what differs from its settings above.
tasks:
  navigation:
    terrain: {level: hard}
    training: {form: memory, memory: {episodes: 600}}
  stones:
    terrain: {level: mixed, course: 2.5}
    training: {form: memory, memory: {episodes: 500}}
  piles:
    terrain: {level: mixed, course: 2.5}
    training: {form: memory, memory: {episodes: 1000}}
  platforms:
    terrain: {level: mixed, course: 2.5}
    training: {form: memory, memory: {episodes: 1000}}
