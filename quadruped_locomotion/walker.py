"""The leg controller's memory, which its parts share. Positions are in odom, and a foot's is that of its centre."""

from numpy import int64
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.records import Record, flags, floats
from quadruped_locomotion.kinematics import Body, Kinematics
from quadruped_locomotion.messages import Command, Plan, Request
from quadruped_locomotion.settings import ControllerSettings, Gait


class Walker(Record):
    body: Body
    settings: ControllerSettings
    mode: int
    time: float
    """The sum of the steps between stamps, leaving out long gaps. All times below are on this clock."""
    mode_since: float
    start_pose: Array = floats(12)
    """The joint angles when the mode began."""
    folds_first: bool
    planner_lost: bool
    learned: bool
    """Whether a learned policy, and not the MPC, moves the legs once the robot stands. It then keeps `stepping`."""

    # What is asked for.
    wants_up: bool
    wanted_velocity: Array = floats(3)
    """Forward, left and turning."""
    wanted_until: float
    wanted_pose: Array = floats(3)
    """Height above the usual one, roll and pitch."""
    wanted_gait: Gait
    gait_changes: bool
    given: NDArray[int64] = flags(4)
    """Whether a leg's present or next swing has a foothold from a higher level."""
    given_footholds: Array = floats(4, 3)
    given_heights: Array = floats(4)

    # The robot as it will be when the command takes effect.
    angles: Array = floats(12)
    legs: Kinematics
    feet: Array = floats(4, 3)
    position: Array = floats(3)
    attitude: Array = floats(4)
    velocity: Array = floats(3)
    state: Array = floats(4, 3)
    """As in a `Request`."""
    smooth_velocity: Array = floats(3)

    # The body's reference.
    pace: Array = floats(3)
    """The wanted velocity, after the limits on speed and acceleration."""
    pose: Array = floats(3)
    goal: Array = floats(3)
    """Where the centre of mass should be: x, y and yaw."""
    ground: Array = floats(3)
    """The point below the centre of mass on the plane through the footprints."""
    slope: Array = floats(3)
    """That plane's rise along x and y, and zero."""
    load: Array = floats(2, 3)
    momentum: Array = floats(2, 3)
    wrench: Array = floats(2, 3)
    """The torque and force that the feet were last told to give."""

    # The feet.
    gait: Gait
    stepping: bool
    calm_since: float
    swinging: NDArray[int64] = flags(4)
    lifted_at: Array = floats(4)
    lands_at: Array = floats(4)
    lifts_at: Array = floats(4)
    footprints: Array = floats(4, 3)
    """Where each foot stands, or last stood."""
    footholds: Array = floats(4, 3)
    """Where each foot will land next."""

    requested_at: float
    planned_at: float
    plan: Plan
    has_request: bool
    request: Request
    command: Command
