# quadruped_locomotion/training/model_based/trainer.py leads to every setting.
# Any robot with five-bar legs takes the Minitaur's section, and any other the Go2's.
minitaur:
  planning:
    generators: {shorten: [0, -1], lift: 0.8}
    max_velocity: [1.0, 0.0, 0.6]

go2:
  planning:
    generators: {shorten: [0, 0.5, -1], lift: 0.7}
    max_velocity: [1.2, 0.0, 1.0]
