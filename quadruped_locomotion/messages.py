"""What the estimator, the leg controller and the planner pass to each other.

Stamps are in ns, everything else in SI units. Legs are in the order front left, front right, rear left, rear right,
and joints in the order of `Quadruped.joints`. Quaternions are (w, x, y, z). The odom frame is level, and starts on
the ground below the robot.
"""

from numpy import int64
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.records import Record, flags, floats

HORIZON = 10
PLAN_DELAY = 2
"""Where time is simulated in step with the planner: the cycles from a request to the first command from its plan."""
CLOCK_RESET = 1.0
"""A stamp that is this many seconds old means that the clock was set back; a younger one is a late message."""


class Legs(Record):
    """A JointState, and the feet's force sensors."""

    stamp: int
    position: Array = floats(12)
    velocity: Array = floats(12)
    foot_force: Array = floats(4)


class Imu(Record):
    """An Imu message, in the IMU link's frame."""

    orientation: Array = floats(4)
    angular_velocity: Array = floats(3)
    acceleration: Array = floats(3)


class Estimate(Record):
    """An Odometry message: the root link's pose in odom, and its twist in its own frame."""

    stamp: int
    position: Array = floats(3)
    orientation: Array = floats(4)
    velocity: Array = floats(3)
    angular_velocity: Array = floats(3)


class Request(Record):
    """All that the planner needs for one plan, in odom.

    A state has four rows: roll, pitch and yaw; the centre of mass; angular velocity; the centre of mass's velocity.
    """

    stamp: int
    state: Array = floats(4, 3)
    load: Array = floats(2, 3)
    """The torque about the centre of mass and the force that act besides the feet and the model's weight."""
    normal: Array = floats(3)
    """The ground's."""
    ends: Array = floats(HORIZON)
    """When each step ends, in s after the stamp. No foot lifts or lands within a step."""
    goals: Array = floats(HORIZON, 4, 3)
    """The state wanted at the end of each step."""
    feet: Array = floats(HORIZON, 4, 3)
    """Where each foot touches the ground during each step."""
    contact: NDArray[int64] = flags(HORIZON, 4)


class Plan(Record):
    """The answer to the request with the same stamp."""

    stamp: int
    ends: Array = floats(HORIZON)
    forces: Array = floats(HORIZON, 4, 3)
    """Of the ground on each foot during each step, in odom; zero in swing."""


class Command(Record):
    """A JointTrajectory of one point, with the stamp of the measurement that it answers."""

    stamp: int
    position: Array = floats(12)
    velocity: Array = floats(12)
    effort: Array = floats(12)
    gains: int
    """The gain set, as an index into `settings.GAIN_SETS`."""
