"""Position and velocity from the IMU and leg odometry, by the linear Kalman filter of Bledt et al. (IROS 2018).

The attitude is the IMU's own. The filter's state is the IMU's position and velocity, the accelerometer's bias and the
four feet. Its noise is the same along every axis, so the three axes share one 7 x 7 covariance. It assumes no shape
of the ground, takes contact from the force sensors, and lets round feet roll.
"""

from math import isfinite

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.records import Record, copy, floats
from athletic.vectors import (
    GRAVITY,
    UP,
    ZERO,
    Vector,
    add,
    along,
    compose,
    cross,
    dot,
    inverse,
    put,
    quaternion,
    rotate,
    sub,
    vector,
)
from quadruped_locomotion.kinematics import Body, Kinematics, combine, pose_legs
from quadruped_locomotion.messages import CLOCK_RESET, Estimate, Imu, Legs
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.settings import EstimatorSettings

POSITION, VELOCITY, BIAS, FEET, NOTHING = 0, 1, 2, 3, -1
STATES = 7
MAX_STEP = 0.05
"""The longest time in s over which one accelerometer reading is integrated."""


class Filter(Record):
    body: Body
    settings: EstimatorSettings
    started: bool
    states: Array = floats(STATES, 3)
    """In odom."""
    covariance: Array = floats(STATES, STATES)
    bias: Array = floats(3)
    """The accelerometer's, in the root link's frame, where it is constant."""
    loaded_for: Array = floats(4)
    """How long each foot has been on the ground, in s."""
    column: Array = floats(STATES)
    legs: Kinematics
    estimate: Estimate


@compiled
def update_estimate(f: Filter, legs: Legs, imu: Imu) -> bool:
    """Take one reading into `f.estimate`. A late, repeated or broken one is ignored, and gives False."""
    body, settings, x, out = f.body, f.settings, f.states, f.estimate
    elapsed = (legs.stamp - out.stamp) * 1e-9
    mount = quaternion(body.imu_orientation)
    attitude = compose(quaternion(imu.orientation), inverse(mount))
    spin, felt = rotate(mount, vector(imu.angular_velocity)), rotate(mount, vector(imu.acceleration))
    total = attitude[0] + dot(spin, felt)
    for j in range(12):
        total += legs.position[j] + legs.velocity[j] + legs.foot_force[j // 3]
    if not isfinite(total) or (f.started and -CLOCK_RESET < elapsed <= 0):
        return False
    pose_legs(body, legs.position, f.legs)
    lever = vector(body.imu_position)
    if not f.started:
        depth = 0.0
        for leg in range(4):
            depth = max(depth, -rotate(attitude, vector(f.legs.feet[leg]))[2])
        put(x[POSITION], along(rotate(attitude, lever), UP, depth + body.foot_radius))
        f.covariance[VELOCITY, VELOCITY], f.covariance[BIAS, BIAS] = 0.1**2, 0.1**2
    unbroken = f.started and 0 < elapsed <= MAX_STEP
    dt = elapsed if unbroken else 0.0
    if f.started and not unbroken:
        put(x[POSITION], along(vector(x[POSITION]), vector(x[VELOCITY]), min(max(elapsed, 0.0), CLOCK_RESET)))
        f.covariance[VELOCITY, VELOCITY] += 1.0
    put(x[BIAS], rotate(attitude, vector(f.bias)))
    _predict(f, along(sub(rotate(attitude, felt), vector(x[BIAS])), UP, -GRAVITY), dt)
    for leg in range(4):
        rates, foot = vector(legs.velocity[3 * leg :]), sub(vector(f.legs.feet[leg]), lever)
        rolling = cross(rotate(attitude, add(spin, combine(f.legs.axes[leg], rates))), (0.0, 0.0, body.foot_radius))
        velocity = sub(rolling, rotate(attitude, add(cross(spin, foot), combine(f.legs.jacobians[leg], rates))))
        slip = sub(velocity, vector(x[VELOCITY]))
        loaded = unbroken and legs.foot_force[leg] > body.contact_force
        f.loaded_for[leg] = f.loaded_for[leg] + dt if loaded else 0.0
        # The gate widens as the velocity grows uncertain, so that the filter cannot shut out every foot for good.
        gate = settings.slip_speed**2 + 100 * f.covariance[VELOCITY, VELOCITY]
        if f.loaded_for[leg] > settings.settling_time and dot(slip, slip) < gate:
            put(x[FEET + leg], along(vector(x[FEET + leg]), rolling, dt))
            _observe(f, FEET + leg, POSITION, rotate(attitude, foot), settings.foot_position**2)
            _observe(f, VELOCITY, NOTHING, velocity, settings.foot_velocity**2)
        else:
            _release(f, FEET + leg, rotate(attitude, foot))
    put(f.bias, rotate(inverse(attitude), vector(x[BIAS])))
    f.started, out.stamp = True, legs.stamp
    put(out.position, sub(vector(x[POSITION]), rotate(attitude, lever)))
    put(out.orientation, attitude)
    put(out.velocity, sub(rotate(inverse(attitude), vector(x[VELOCITY])), cross(spin, lever)))
    put(out.angular_velocity, spin)
    return True


@compiled
def _predict(f: Filter, acceleration: Vector, dt: float) -> None:
    x, p = f.states, f.covariance
    put(x[VELOCITY], along(vector(x[VELOCITY]), acceleration, dt))
    put(x[POSITION], along(vector(x[POSITION]), along(vector(x[VELOCITY]), acceleration, -0.5 * dt), dt))
    for i in range(STATES):
        p[POSITION, i] += dt * p[VELOCITY, i]
        p[VELOCITY, i] -= dt * p[BIAS, i]
    for i in range(STATES):
        p[i, POSITION] += dt * p[i, VELOCITY]
        p[i, VELOCITY] -= dt * p[i, BIAS]
    p[VELOCITY, VELOCITY] += dt * f.settings.acceleration**2
    p[BIAS, BIAS] += dt * f.settings.bias_drift**2
    for i in range(FEET, STATES):
        p[i, i] += dt * f.settings.foot_drift**2


@compiled
def _observe(f: Filter, plus: int, minus: int, measured: Vector, variance: float) -> None:
    """Correct the filter with a measurement of one state minus another, or minus NOTHING."""
    x, p, column = f.states, f.covariance, f.column
    for i in range(STATES):
        column[i] = p[i, plus] - (p[i, minus] if minus != NOTHING else 0.0)
    weight = 1 / (variance + column[plus] - (column[minus] if minus != NOTHING else 0.0))
    surprise = add(sub(measured, vector(x[plus])), vector(x[minus]) if minus != NOTHING else ZERO)
    for i in range(STATES):
        put(x[i], along(vector(x[i]), surprise, column[i] * weight))
        for j in range(STATES):
            p[i, j] -= column[i] * column[j] * weight


@compiled
def _release(f: Filter, foot: int, offset: Vector) -> None:
    """A foot that may be moving is wherever the leg says, and tells nothing about the body."""
    p = f.covariance
    put(f.states[foot], add(vector(f.states[POSITION]), offset))
    for i in range(STATES):
        p[foot, i] = p[i, foot] = p[POSITION, i]
    p[foot, foot] = p[POSITION, POSITION] + f.settings.foot_position**2


class Estimator:
    def __init__(self, robot: Quadruped) -> None:
        self._settings = robot.settings.estimator
        self.state = Filter(body=robot.body, settings=self._settings)
        # An empty message is ignored, so this only compiles, which must not wait for the first real one.
        self.update(Legs(), Imu())

    def reset(self) -> None:
        """Forget everything: odom starts again below the robot."""
        self.state = Filter(body=self.state.body, settings=self._settings)

    def update(self, legs: Legs, imu: Imu) -> Estimate | None:
        """The estimate at `legs.stamp`, given the newest IMU reading; None if the input is late or not finite."""
        return copy(self.state.estimate) if update_estimate(self.state, legs, imu) else None
