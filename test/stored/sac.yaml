hidden: [8]
critic_hidden: [8]
batch: 16
random_steps: 50
replay: 400
evaluation_interval: 100
precision: float32
