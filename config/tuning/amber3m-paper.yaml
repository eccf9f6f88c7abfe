# The ranges and hyperparameters of Tucker, Csomay-Shanklin, Ma and Ames, Preference-Based Learning for User-Guided
# HZD Gait Generation on Bipedal Walking Robots, ICRA 2021.
parameters:
  speed: {min: 0.30, max: 0.60, step: 0.05, lengthscale: 0.03, unit: m/s}
  clearance: {min: 0.05, max: 0.19, step: 0.02, lengthscale: 0.04, unit: m}
  clearance_phase: {min: 0.4, max: 0.7, step: 0.1, lengthscale: 0.05}
  impact_velocity: {min: -0.8, max: -0.2, step: 0.1, lengthscale: 0.2, unit: m/s}
  step_length: {min: 0.20, max: 0.40, step: 0.05, lengthscale: 0.05, unit: m}
signal_variance: 0.005
preference_noise: 0.02
diagonal_jitter: 1.0e-5
