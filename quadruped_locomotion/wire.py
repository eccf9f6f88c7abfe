"""The records of `messages.py` as standard ROS messages, in CDR bytes. `docs/quadruped-nodes.md` gives the layouts."""

import struct
from collections.abc import Sequence

import numpy as np

from athletic.arrays import Array
from athletic.ros.fixed_layout import ImuLayout, OdometryLayout, StateLayout, TrajectoryLayout, stamp_of
from quadruped_locomotion.messages import HORIZON, Estimate, Imu, Plan, Request
from quadruped_locomotion.model import Quadruped

ODOM, WORLD = "odom", "world"
_BODY = ("roll", "pitch", "yaw", "x", "y", "z")
_POSITIONS, _VELOCITIES, _EFFORT = range(3)
_POSE, _FEET, _NORMAL, _CONTACT = slice(0, 6), slice(6, 18), slice(18, 21), slice(8, 18, 3)


def _axes(names: Sequence[str]) -> list[str]:
    return [f"{name}/{axis}" for name in names for axis in "xyz"]


def read_odometry(payload: bytes) -> Estimate:
    """Any publisher's Odometry. Raises ValueError if it is big-endian, cut short or not finite."""
    try:
        end = 8
        for _ in ("frame_id", "child_frame_id"):
            end += -end % 4
            end += 4 + struct.unpack_from("<I", payload, 4 + end)[0]
        x = np.frombuffer(payload, "<f8", 7 + 36 + 6, 4 + end + -end % 8)
    except (struct.error, ValueError):
        raise ValueError("it is not a little-endian nav_msgs/Odometry") from None
    if not np.isfinite(x[:7].sum() + x[43:].sum()):
        raise ValueError("its pose or twist is not finite")
    pose = {"position": x[:3], "orientation": x[[6, 3, 4, 5]]}
    return Estimate(stamp=stamp_of(payload), velocity=x[43:46], angular_velocity=x[46:], **pose)


class Wire:
    """Each `read_` method raises ValueError for a message that is laid out otherwise."""

    def __init__(self, robot: Quadruped) -> None:
        feet = robot.settings.feet
        self.imu = ImuLayout(robot.settings.imu)
        self.foot_forces = StateLayout("", feet, ("effort",))
        self.odom, self.ground_truth = OdometryLayout(ODOM, robot.root), OdometryLayout(WORLD, robot.root)
        self._columns = [*_BODY, *_axes([*feet, "ground_normal"])]
        self.request = TrajectoryLayout(ODOM, self._columns, 1 + HORIZON, ("positions", "velocities", "effort"))
        self.plan = TrajectoryLayout(ODOM, _axes(feet), HORIZON, ("effort",))

    def read_imu(self, payload: bytes) -> Imu:
        _, numbers = self.imu.decode(payload)
        return Imu(orientation=numbers[:4], angular_velocity=numbers[4:7], acceleration=numbers[7:])

    def write_estimate(self, estimate: Estimate, position_variance: float, velocity_variance: float) -> bytes:
        pose = estimate.position, estimate.orientation, [position_variance] * 3
        twist = estimate.velocity, estimate.angular_velocity, [velocity_variance] * 3
        return self.odom.encode(int(estimate.stamp), np.concatenate((*pose, *twist)))

    def read_estimate(self, payload: bytes) -> Estimate:
        stamp, x = self.odom.decode(payload)
        return Estimate(stamp=stamp, position=x[:3], orientation=x[3:7], velocity=x[10:13], angular_velocity=x[13:16])

    def greeting(self) -> bytes:
        """A request that only asks whether the planner is there."""
        return self.write_request(Request())

    def write_request(self, request: Request) -> bytes:
        table = np.zeros((1 + HORIZON, 3, len(self._columns)))
        now, steps = table[0], table[1:]
        now[:_EFFORT, _POSE], now[_EFFORT, _POSE] = request.state.reshape(2, 6), request.load.ravel()
        now[_POSITIONS, _NORMAL] = request.normal
        steps[:, :_EFFORT, _POSE] = request.goals.reshape(HORIZON, 2, 6)
        steps[:, _POSITIONS, _FEET], steps[:, _EFFORT, _CONTACT] = request.feet.reshape(HORIZON, 12), request.contact
        return self.request.encode(int(request.stamp), table.ravel(), np.append(0.0, request.ends))

    def read_request(self, payload: bytes) -> Request:
        stamp, numbers = self.request.decode(payload)
        table = numbers.reshape(1 + HORIZON, 3, -1)
        now, steps = table[0], table[1:]
        return Request(
            stamp=stamp,
            state=now[:_EFFORT, _POSE].reshape(4, 3),
            load=now[_EFFORT, _POSE].reshape(2, 3),
            normal=now[_POSITIONS, _NORMAL],
            ends=self.request.times(payload)[1:],
            goals=steps[:, :_EFFORT, _POSE].reshape(HORIZON, 4, 3),
            feet=steps[:, _POSITIONS, _FEET].reshape(HORIZON, 4, 3),
            contact=steps[:, _EFFORT, _CONTACT] > 0,
        )

    def write_plan(self, plan: Plan) -> bytes:
        return self.plan.encode(int(plan.stamp), plan.forces.ravel(), plan.ends)

    def read_plan(self, payload: bytes) -> Plan:
        stamp, forces = self.plan.decode(payload)
        return Plan(stamp=stamp, ends=self.plan.times(payload), forces=forces.reshape(HORIZON, 4, 3))

    def write_truth(self, stamp: int, pose: Array, twist: Array) -> bytes:
        """`pose` is a position and a quaternion (w, x, y, z); `twist` is in the root link's frame."""
        return self.ground_truth.encode(stamp, np.concatenate((pose, np.zeros(3), twist, np.zeros(3))))
