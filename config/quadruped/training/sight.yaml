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
  images: &images
    episodes: 2500
    hidden: [32]
    code: 5
    batch: 16
    noise: 0.6
    step: 0.6
    shrink: 0.5
    replay: 20000
    gradient_steps: 40
    samples: 64
    learning_rate: 0.002
    future_weight: 0.01
    reward_weight: 0.3
    anchor_weight: 1.0
    anchor_slopes: true
    judge_every: 300
    judged: 15
    ars: {encoder_noise: 0.12}
  navigation-memory:
    hidden: [16]
    code: 4
    anchor_weight: 1.0
    judge_every: 200
    judged: 30
    ars: {encoder_noise: 0.05}
  navigation-images:
    <<: *images
    episodes: 1200
    code: 4
    normalise: true
    noise: 0.2
    step: 0.2
    ars: {encoder_noise: 0.015}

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
