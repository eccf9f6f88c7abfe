# Laid over defaults.yaml whenever the motors are AK80-6 actuators, real or emulated.
sensors:
  position_step: 0.000381
  velocity_noise: 0.05
  delay: 0.006            # 4 ms in the bus and the drive, and one cycle until the next frame

estimator:
  timing_noise: 0.0001
