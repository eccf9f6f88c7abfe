# Laid over defaults.yaml for controller:=mpc, by the rules. Prices are the slopes of the score near a good run.
"2023": &linear
  time: 0.02
  energy: 0.001
  effort: 0.00167
  torque: 0.00028
  torque_rate: 3.0e-7
  velocity: 0.0002
  peak_torque: 0.0167
"2023-hardware": *linear
"2024": {}                # defaults.yaml has these
"2024-hardware": {torque: 0.006, torque_rate: 3.0e-6}
"2025":
  usual_torque: 2.0
  time: 1.0
  energy: 0.0
  torque: 0.002
  torque_rate: 1.0e-6
  velocity: 0.00005
