# The pendulum's defaults. A file given as params:=FILE needs only the values that differ; see docs/parameters.md.
robot: acrobot
controller: tvlqr

joints:
  # max_torque is 6 N m on the driven joint, and on the passive one 0.5 if there is friction to cancel, else 0.
  # The usual limit of 4 pi lies beyond the +-12.5 rad that the motors can report, so it would never trip.
  shoulder: &joint {max_speed: 20.0, min_position: -12.0, max_position: 12.0, stop_damping: 1.0}
  elbow: *joint

safety:
  stop: damp_then_disable

can:
  motors:
    shoulder: {id: 1, type: AK80-6-V2, sign: 1}
    elbow: {id: 2, type: AK80-6-V2, sign: -1}

# The share of the model's friction that the hardware node cancels, on joints that may apply torque.
# Too little is far worse than too much: the Acrobot cannot balance on a shoulder that sticks.
friction_compensation: 1.1

estimator:
  adapt: true             # learn the velocities' noise, the delay, the actuator's response and the model
  torque_noise: 0.3       # N m per step, for all that the model does not know
  timing_noise: 0.0       # s, the jitter of the stamps

# What the swing-up minimises: the prices of the 2024 score's criteria, near a good run.
planner:
  time: 0.03
  energy: 0.009
  torque: 0.03
  torque_rate: 0.0002
  velocity: 0.001
  margin: 0.75            # the plan keeps to this share of the torque and speed limits

# Weights of the regulator at the top, and of the tracking on the way there.
lqr:
  state: [1.0, 1.0, 0.1, 0.1]
  torque: 1.0

switch:
  enabled: true
  entry: 0.5              # the LQR takes over at this share of the region's level, and hands back outside it
  blend_time: 0.03        # s, over which the jump in torque at a hand-over fades

excite:
  torque: 0.25            # share of the driven joint's limit
  speed: 0.4              # share of the speed limit, above which it brakes
  seed: 0

# controller:=mpc; see docs/mpc.md. mpc.yaml changes some of this by the rules.
mpc:
  period: 0.02            # s between plans, and from a state to the start of the plan that is made for it
  stale: 0.2              # s, the age of the newest plan at which the robot is stopped
  torque_margin: 0.92     # shares of the limits that a plan may use
  speed_margin: 0.8
  usual_torque: 0.7       # the most that first guesses use, as a share of what holds the pendulum level
  time: 0.03
  energy: 0.009
  effort: 0.0
  torque: 0.03
  torque_rate: 0.00025
  velocity: 0.0012
  peak_torque: 0.0
