"""The closed loop without ROS: simulator, estimator, leg controller and planner in one compiled loop."""

from collections.abc import Sequence

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.records import Record, floats
from athletic.vectors import put, quaternion, roll_pitch_yaw, rotate, turn, vector
from hardware_interface.mujoco_backend import MujocoBackend
from hardware_interface.mujoco_plant import Plant, simulate_cycle
from hardware_interface.mujoco_world import Box, Mechanism
from quadruped_locomotion.controller import LegController
from quadruped_locomotion.estimator import Estimator, Filter, update_estimate
from quadruped_locomotion.messages import PLAN_DELAY, Imu, Legs
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.modes import Mode, accept_plan, control
from quadruped_locomotion.planner import Mpc, Planner, make_plan
from quadruped_locomotion.settings import GAIN_SETS
from quadruped_locomotion.terrain import build_terrain
from quadruped_locomotion.walker import Walker

FALLEN_TILT = 1.0


class Sample(Record):
    """One instant of a run: the simulator's truth, and what the controller made of it."""

    time: float
    position: Array = floats(3)
    orientation: Array = floats(4)
    angles: Array = floats(3)
    """Roll, pitch and yaw."""
    velocity: Array = floats(3)
    """Forward, left and turning, all level."""
    joints: Array = floats(12)
    torques: Array = floats(12)
    foot_force: Array = floats(4)
    estimated_position: Array = floats(3)
    pace: Array = floats(3)
    """The velocity that the controller aimed for."""


class Wiring(Record):
    """What is on its way between the parts."""

    legs: Legs
    imu: Imu
    gains: Array = floats(len(GAIN_SETS), 2, 12)
    plan_due: int
    """Cycles until the planner is done, or zero if it is idle."""
    request_waits: bool
    fell: bool


@compiled
def read_sensors(plant: Plant, estimator: Filter, legs: Legs, imu: Imu) -> None:
    """Fill in the messages of this cycle, and give them to the estimator."""
    bench, per_leg = plant.bench, plant.joints.shape[1] // 4
    legs.stamp = bench.stamp
    for j in range(4 * per_leg):
        slot = j // per_leg * 3 + j % per_leg
        legs.position[slot], legs.velocity[slot] = plant.joints[0, j], plant.joints[1, j]
    for i in range(4):
        legs.foot_force[i], imu.orientation[i] = plant.foot_force[i], bench.orientation[i]
    put(imu.angular_velocity, vector(bench.angular_velocity))
    put(imu.acceleration, vector(bench.acceleration))
    update_estimate(estimator, legs, imu)


@compiled
def close_loop(plant: Plant, random: np.random.Generator, f: Filter, w: Walker, mpc: Mpc, wires: Wiring) -> None:
    """One control cycle of all the parts."""
    legs, command = wires.legs, w.command
    simulate_cycle(plant, random)
    read_sensors(plant, f, legs, wires.imu)
    if wires.plan_due:
        wires.plan_due -= 1
        if not wires.plan_due:
            accept_plan(w, mpc.plan)
    control(w, legs, f.estimate)
    wires.request_waits = wires.request_waits or w.has_request
    if wires.request_waits and not wires.plan_due:
        wires.request_waits, wires.plan_due = False, PLAN_DELAY if make_plan(mpc, w.request) else 0
    for j in range(12):
        plant.command[0, j], plant.command[1, j] = command.position[j], command.velocity[j]
        plant.command[2, j] = command.effort[j]
        plant.command[3, j] = wires.gains[command.gains, 0, j]
        plant.command[4, j] = wires.gains[command.gains, 1, j]
    if w.mode == Mode.FALLEN or (w.mode == Mode.ACTIVE and plant.sensordata[0] > 0):
        wires.fell = True


@compiled
def _run(
    plant: Plant,
    random: np.random.Generator,
    f: Filter,
    w: Walker,
    mpc: Mpc,
    wires: Wiring,
    log: np.ndarray,
    cycles: int,
) -> None:
    """Each sample of `log` is taken after that many more cycles."""
    for sample in log:
        for _ in range(cycles):
            close_loop(plant, random, f, w, mpc, wires)
        attitude = quaternion(plant.qpos[3:])
        angles = roll_pitch_yaw(attitude)
        if not max(abs(angles[0]), abs(angles[1])) < FALLEN_TILT:
            wires.fell = True
        velocity = turn(vector(plant.qvel), -angles[2])
        sample.time = plant.bench.stamp * 1e-9
        put(sample.position, vector(plant.qpos))
        put(sample.angles, angles)
        put(sample.velocity, (velocity[0], velocity[1], rotate(attitude, vector(plant.qvel[3:]))[2]))
        put(sample.estimated_position, vector(f.estimate.position))
        put(sample.pace, vector(w.pace))
        for i in range(4):
            sample.orientation[i], sample.foot_force[i] = attitude[i], plant.sensordata[1 + i]
        for j in range(12):
            sample.joints[j], sample.torques[j] = plant.qpos[plant.addresses[0, j]], plant.ctrl[j]


class Simulation:
    """Tell `controller` what to do, then call `advance`, in turns."""

    def __init__(
        self,
        robot: Quadruped,
        seed: int = 0,
        boxes: Sequence[Box] | None = None,
        lying: bool = False,
        mechanism: Mechanism | None = None,
    ) -> None:
        """The robot starts standing, or else lying at rest, on the terrain of its settings or on the given boxes.

        `mechanism` is what is simulated, if that is to differ from the robot that the controller knows.
        """
        settings, pose = robot.settings, robot.body.folded if lying else robot.body.stance
        self.robot = robot
        self.boxes = build_terrain(settings.terrain, seed) if boxes is None else boxes
        self.backend = MujocoBackend(mechanism or robot.mechanism, settings.simulation, pose, self.boxes, seed)
        self.estimator, self.controller, self.planner = Estimator(robot), LegController(robot), Planner(robot)
        gains = [settings.gains[name] for name in GAIN_SETS]
        self.wires = Wiring(gains=[(np.full(12, one.kp), np.full(12, one.kd)) for one in gains])
        self.backend.enable()
        if not lying:
            self.controller.stand_up()

    def advance(self, duration: float, sample_period: float = 0.01) -> np.recarray:
        """Run for this many seconds, rounded to whole samples, and give a `Sample` for each."""
        backend, rate = self.backend, self.robot.settings.simulation.rate
        cycles = max(round(sample_period * rate), 1)
        log = np.zeros(round(duration * rate / cycles), Sample.dtype)
        parts = self.estimator.state, self.controller.state, self.planner.state
        _run(backend.plant, backend.random, *parts, self.wires, log, cycles)
        return log.view(np.recarray)

    @property
    def fell(self) -> bool:
        """Whether the robot has ever tipped over, touched the ground with its trunk while up, or given up."""
        return bool(self.wires.fell)
