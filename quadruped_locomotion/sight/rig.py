"""One episode's simulated robot, with its estimator, MPC and cameras, as a policy that sees meets it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import mujoco
import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.errors import UserError
from athletic.records import Record, floats
from hardware_interface.camera import Depth, Lens, make_lens
from hardware_interface.mujoco_camera import Scene, make_scene, photograph
from hardware_interface.mujoco_plant import Plant
from hardware_interface.mujoco_world import Box
from quadruped_locomotion.estimator import Filter
from quadruped_locomotion.messages import PLAN_DELAY, Estimate
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.planner import Mpc
from quadruped_locomotion.sight.interface import CAMERAS, PERIOD, Decision
from quadruped_locomotion.sight.orders import obey, read_phases
from quadruped_locomotion.simulation import Simulation, Wiring, close_loop
from quadruped_locomotion.walker import Walker

SETTLING = 4
"""Periods for which the robot stands before an episode."""


class Senses(Record):
    """What a policy is given besides the images."""

    estimate: Estimate
    joints: Array = floats(12)
    phases: Array = floats(4)
    pictured_estimate: Estimate
    pictured_joints: Array = floats(12)
    """These two are of when the images were taken."""


class Timing(Record):
    cycles: int
    """In a period."""
    pictured_at: int
    gives_footholds: bool


@compiled
def _run_period(
    plant: Plant,
    random: np.random.Generator,
    f: Filter,
    w: Walker,
    mpc: Mpc,
    wires: Wiring,
    peaks: Array,
    scene: Scene,
    lenses: tuple[Lens, Lens],
    images: tuple[Depth, Depth],
    timing: Timing,
    decision: Decision,
    obeys: bool,
    senses: Senses,
) -> None:
    for cycle in range(timing.cycles):
        if cycle == PLAN_DELAY and obeys:
            obey(w, decision, timing.gives_footholds)
        close_loop(plant, random, f, w, mpc, wires)
        for i in range(len(peaks)):
            peaks[i] = max(peaks[i], plant.sensordata[i])
        if cycle == timing.pictured_at:
            for camera in range(2):
                photograph(scene, lenses[camera], random, images[camera])
            senses.pictured_estimate = f.estimate
            for j in range(12):
                senses.pictured_joints[j] = wires.legs.position[j]
    senses.estimate = f.estimate
    for j in range(12):
        senses.joints[j] = wires.legs.position[j]
    read_phases(w, senses.phases)


class Rig:
    """`images`, `pictured` and `state` are the arguments of a policy's `see` and `decide`, and change in place.

    `simulation` holds the truth, and `peaks` the highest reading of each of its sensors in any cycle so far.
    """

    def __init__(
        self,
        robot: Quadruped,
        boxes: Sequence[Box],
        random: np.random.Generator,
        gives_footholds: bool = True,
        finish: Callable[[mujoco.MjSpec], None] = lambda spec: None,
    ) -> None:
        """The robot stands near the origin. Its mass, friction, pose and latency are drawn as `variation` says."""
        settings, variation = robot.settings, robot.settings.variation
        heavier, friction = 1 + variation.mass * random.uniform(-1, 1), random.uniform(*variation.friction)

        def weigh(spec: mujoco.MjSpec) -> None:
            for link in spec.bodies:
                link.mass, link.fullinertia = heavier * link.mass, heavier * link.fullinertia
            finish(spec)

        own = settings.model_copy(update={"simulation": settings.simulation.model_copy(update={"friction": friction})})
        mechanism, seed = replace(robot.mechanism, finish=weigh), int(random.integers(2**63))
        self.simulation = simulation = Simulation(replace(robot, settings=own), seed, boxes, mechanism=mechanism)
        backend, yaw = simulation.backend, variation.yaw * random.uniform(-1, 1)
        backend.data.qpos[:2] = variation.position * random.uniform(-1, 1, 2)
        backend.data.qpos[3:7] = np.cos(yaw / 2), 0, 0, np.sin(yaw / 2)

        cycles, late = round(PERIOD * settings.simulation.rate), random.uniform(*variation.latency)
        pictured_at = max(cycles - 1 - round(late * settings.simulation.rate), 0)
        self._timing = Timing(cycles=cycles, pictured_at=pictured_at, gives_footholds=gives_footholds)
        self._senses = senses = Senses()
        self.state = senses.estimate, senses.joints, senses.phases
        self.pictured = senses.pictured_estimate, senses.pictured_joints
        self.images = {name: np.zeros(settings.cameras[name].shape, np.float32) for name in CAMERAS}
        self.peaks = np.zeros(backend.model.nsensordata)
        self._parts = (
            *(backend.plant, backend.random, simulation.estimator.state, simulation.controller.state),
            *(simulation.planner.state, simulation.wires, self.peaks, make_scene(backend.model, backend.data)),
            tuple(make_lens(settings.cameras[name]) for name in CAMERAS),
            tuple(self.images.values()),
            self._timing,
        )
        for _ in range(SETTLING):
            self.advance(None)

    def advance(self, decision: Decision | None) -> None:
        """Run for one `PERIOD`. The decision, if there is one, reaches the leg controller as late as a plan does."""
        given = (Decision(), False) if decision is None else (decision, True)
        _run_period(*self._parts, *given, self._senses)  # type: ignore[call-arg, arg-type]
        if not np.isfinite(self.simulation.backend.plant.qpos[2]):
            raise UserError("the simulation diverged; lower the gains or raise the armature")
