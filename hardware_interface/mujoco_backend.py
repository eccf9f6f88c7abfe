"""Any URDF robot simulated by MuJoCo, as a backend."""

from collections.abc import Sequence
from math import ceil

import mujoco
import numpy as np

from athletic.arrays import Array
from athletic.records import assign
from hardware_interface.backend import HardwareFault, ImuReading, Measurement, MotorCommand
from hardware_interface.mujoco_plant import Bench, Plant, simulate_cycle
from hardware_interface.mujoco_world import Box, Mechanism, Push, SimulationSettings, build_model, set_swaying


class MujocoBackend:
    """A `Backend` whose clock advances by one control cycle at each exchange. `model` and `data` hold the truth."""

    def __init__(
        self, mechanism: Mechanism, settings: SimulationSettings, pose: Array, boxes: Sequence[Box] = (), seed: int = 0
    ) -> None:
        """Start at rest in the joint angles `pose`; a floating robot is level, and stands on z = 0 at the origin."""
        self.model = model = build_model(mechanism, settings, boxes)
        self.data = data = mujoco.MjData(model)
        self.random = np.random.default_rng(seed)
        timestep, count = model.opt.timestep, len(mechanism.joints)
        joints = [model.joint(name) for name in mechanism.joints]
        bench = Bench(
            model_address=model._address,
            data_address=data._address,
            step=round(timestep * 1e9),
            has_imu=mechanism.imu is not None,
            noise=settings.noise,
            push=settings.push,
            bias=settings.noise.accelerometer_bias * self.random.choice([-1, 1], 3),
        )
        if mechanism.motor:
            assign(bench, "motor", mechanism.motor)
        self.plant = Plant(
            bench,
            np.array([[j.qposadr[0] for j in joints], [j.dofadr[0] for j in joints]], np.int64),
            np.array([mechanism.effort_limit, mechanism.velocity_limit], float),
            np.zeros((5, count)),
            np.zeros((ceil(settings.latency / timestep - 1e-6) + 1, 5, count)),
            np.zeros((3, count)),
            np.zeros(count),
            np.zeros(len(mechanism.feet)),
            data.qpos,
            data.qvel,
            data.ctrl,
            data.sensordata,
            data.xfrc_applied[1],
        )
        mechanism.pose(model, data.qpos, pose)
        if mechanism.floating:
            data.qpos[2] -= self._clearance()
        set_swaying(model, data, boxes)
        mujoco.mj_forward(model, data)
        self._start = data.qpos.copy(), data.qvel.copy(), self.random.bit_generator.state
        # A cycle of no steps compiles the loop now, and not in the first exchange.
        simulate_cycle(self.plant, np.random.default_rng(seed))
        bench.steps_per_cycle = round(1 / settings.rate / timestep)

    def now(self) -> int:
        return int(self.plant.bench.stamp)

    def exchange(self, command: MotorCommand) -> Measurement:
        plant, bench = self.plant, self.plant.bench
        plant.command[:] = command.position, command.velocity, command.effort, command.kp, command.kd
        broken = ~np.isfinite(plant.command).all(axis=0)
        plant.command[:, broken] = 0
        cool = not bench.overheated
        simulate_cycle(plant, self.random)
        if cool and bench.overheated:
            raise HardwareFault(f"{self.model.actuator(int(plant.heat.argmax())).name} has overheated and cut out")
        if broken.any():
            raise HardwareFault(f"the command for {self.model.actuator(int(broken.argmax())).name} is not finite")
        if not np.isfinite(plant.qvel).all():
            raise HardwareFault("the simulation diverged; lower the gains or raise the armature")
        imu = ImuReading(bench.orientation.copy(), bench.angular_velocity.copy(), bench.acceleration.copy())
        position, velocity, effort = plant.joints.copy()
        foot_force = plant.foot_force.copy() if len(plant.foot_force) else None
        return Measurement(int(bench.stamp), position, velocity, effort, imu if bench.has_imu else None, foot_force)

    def push(self, force: tuple[float, float, float], duration: float) -> None:
        """Push the root link from now on, in N along the world's axes, in place of any push still to come."""
        assign(self.plant.bench, "push", Push(force=force, start=self.data.time, duration=duration))

    def restart(self) -> None:
        """Go back to the first pose and the first noise. The clock runs on, and a push is timed from now."""
        bench, (qpos, qvel, noise), elapsed = self.plant.bench, self._start, self.data.time
        mujoco.mj_resetData(self.model, self.data)
        self.data.qpos[:], self.data.time, self.random.bit_generator.state = qpos, elapsed, noise
        self.data.qvel[:] = qvel
        mujoco.mj_forward(self.model, self.data)
        bench.attitude_error[:] = 0
        assign(bench.push, "start", bench.push.start + elapsed)

    def home(self) -> None:
        """Simulated encoders are absolute, so there is nothing to do."""

    def enable(self) -> None:
        """A motor that has cut out is taken to have cooled by now."""
        self.plant.in_transit[:] = self.plant.heat[:] = 0
        self.plant.bench.enabled, self.plant.bench.overheated = True, False

    def disable(self) -> None:
        self.plant.bench.enabled = False

    def close(self) -> None:
        self.disable()

    def _clearance(self) -> float:
        """The height of the robot's lowest point above z = 0, measured from the floor, which is the first geom."""
        mujoco.mj_kinematics(self.model, self.data)
        links = np.flatnonzero(self.model.body_rootid[self.model.geom_bodyid] == 1)
        gaps = [mujoco.mj_geomDistance(self.model, self.data, 0, geom, 100, None) for geom in links]
        return min(gaps, default=0) + self.model.geom_pos[0, 2]
