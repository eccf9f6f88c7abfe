"""Walks in MuJoCo without ROS: the nodes' estimator and controller around the plant, in one compiled loop."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from pydantic import Field

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.records import Record, floats
from athletic.settings import Settings
from biped_preference.chain import Chain
from biped_preference.config import BipedConfig, configure
from biped_preference.controller import Controller, control
from biped_preference.estimator import Estimate, Estimator, estimate
from biped_preference.gait import Gait
from biped_preference.model import FEET
from biped_preference.pitch import pitch_of
from biped_preference.plant import BipedPlant
from biped_preference.targets import FALLS, WALKING, Memory
from biped_preference.trace import FOOT_FORCE, FOOT_X, FOOT_Z, POSE, RATE, TIME, TORQUE, WIDTH, Walk
from hardware_interface.mujoco_plant import Plant, simulate_cycle

_CHUNK = 2000
_AIRBORNE = 0.005
"""[m] A foot that has not been this high has made no step."""
_LOWEST_TOP = 0.9
"""[m] With the top of its torso below this, the robot has collapsed."""
_GOING, _DONE, _COLLAPSED, _GUARD, _OVERSPEED = 0, -1, -2, -3, -4
_ENDINGS = FALLS | {
    _DONE: "",
    _COLLAPSED: "the robot collapsed",
    _GUARD: "a joint left its guard range",
    _OVERSPEED: "a joint exceeded its speed limit",
}


class Push(Settings):
    """A level force on the torso's centre of mass."""

    time: float = Field(ge=0, description="s after arming; the robot pushes off from 0.5 s")
    force: float = Field(ge=-2000, le=2000, description="N, forward")
    duration: float = Field(0.1, gt=0, description="s")


class SpeedChange(Settings):
    """The treadmill goes steadily from one speed to another. All positions and speeds are relative to its belt."""

    time: float = Field(ge=0, description="s")
    change: float = Field(ge=-5, le=5, description="m/s; positive is faster")
    duration: float = Field(0.5, ge=0.01, description="s")


@dataclass(frozen=True)
class GaitChange:
    """The gait takes over at the first touchdown after `time`."""

    time: float
    gait: Gait


Event = Push | SpeedChange | GaitChange


class _Referee(Record):
    """Counts steps from the simulator's truth, and not from what the estimator believes."""

    steps: int
    swinging: int
    airborne: bool
    ending: int
    cycles: int
    foot_bodies: Array = floats(2)


@compiled
def _run(
    plant: Plant,
    random: np.random.Generator,
    robot: Chain,
    estimator: Estimate,
    controller: Memory,
    referee: _Referee,
    bodies: Array,
    trace: Array,
    touchdowns: Array,
) -> int:
    """Fill `trace` until it is full or the walk ends, and return the number of rows filled."""
    # A slice has the type that the nodes pass, so the controller is compiled only once.
    bench, state = plant.bench, estimator.state[:]
    for cycle in range(len(trace)):
        simulate_cycle(plant, random)
        turn = bench.orientation
        estimate(
            robot, estimator, plant.joints, pitch_of(turn[0], turn[1], turn[2], turn[3]), bench.angular_velocity[1]
        )
        control(robot, controller, bench.stamp, state, plant.command)

        row = trace[cycle]
        row[TIME] = bench.stamp / 1e9
        for axis in range(3):
            row[POSE + axis], row[RATE + axis] = plant.qpos[axis], plant.qvel[axis]
        for joint in range(4):
            row[POSE + 3 + joint] = plant.qpos[plant.addresses[0, joint]]
            row[RATE + 3 + joint] = plant.qvel[plant.addresses[1, joint]]
            row[TORQUE + joint] = plant.ctrl[joint]
            if not controller.limits[0, joint] <= plant.joints[0, joint] <= controller.limits[1, joint]:
                referee.ending = _GUARD
            elif abs(plant.joints[1, joint]) > controller.limits[2, joint]:
                referee.ending = _OVERSPEED
        for foot in range(2):
            body = int(referee.foot_bodies[foot])
            row[FOOT_X + foot], row[FOOT_Z + foot] = bodies[body, 0], bodies[body, 2]
            row[FOOT_FORCE + foot] = plant.sensordata[1 + foot]

        foot = referee.swinging
        if row[FOOT_Z + foot] > _AIRBORNE:
            referee.airborne = True
        elif referee.airborne and row[FOOT_FORCE + foot] > 0 and row[FOOT_X + foot] > row[FOOT_X + 1 - foot]:
            touchdowns[referee.steps] = referee.cycles
            referee.steps, referee.swinging, referee.airborne = referee.steps + 1, 1 - foot, False
        referee.cycles += 1
        if controller.mode > WALKING:
            referee.ending = controller.mode
        elif not plant.qpos[1] > _LOWEST_TOP:
            referee.ending = _COLLAPSED
        elif referee.ending == _GOING and referee.steps == len(touchdowns):
            referee.ending = _DONE
        if referee.ending != _GOING:
            return cycle + 1
    return len(trace)


def walk(gait: Gait, steps: int = 20, config: BipedConfig | None = None, events: Sequence[Event] = ()) -> Walk:
    """From the two-foot stance until `steps` touchdowns, or until whatever would end in damping on the robot."""
    if steps < 1:
        raise ValueError("a walk has at least one step")
    config = config or configure()
    plant, estimator, controller = BipedPlant(config), Estimator(), Controller(config)
    plant.enable()
    controller.set_gait(gait)
    controller.start()
    referee = _Referee(foot_bodies=[plant.model.body(name).id for name in FEET])
    touchdowns, traces = np.zeros(steps), []
    loop = partial(_run, plant.plant, plant.random, controller.robot, estimator.memory, controller.memory, referee)

    def cycle_at(time: float) -> int:
        return round(time / config.period)

    ramps = [(cycle_at(e.time), cycle_at(e.time + e.duration), e.change) for e in events if isinstance(e, SpeedChange)]
    stops = {cycle_at(event.time) for event in events} | {end for _, end, _ in ramps}
    while referee.ending == _GOING:
        now = referee.cycles
        for event in events:
            if cycle_at(event.time) == now and isinstance(event, Push):
                plant.push((event.force, 0.0, 0.0), event.duration)
            elif cycle_at(event.time) == now and isinstance(event, GaitChange):
                controller.set_gait(event.gait)
        rates = (change / ((end - begin) * config.period) for begin, end, change in ramps if begin <= now < end)
        plant.accelerate_belt(sum(rates))
        trace = np.empty((min([_CHUNK, *(stop - now for stop in stops if stop > now)]), WIDTH))
        traces.append(trace[: loop(plant.data.xpos, trace, touchdowns)])
    return Walk(np.concatenate(traces), touchdowns[: referee.steps].astype(int), _ENDINGS[referee.ending])
