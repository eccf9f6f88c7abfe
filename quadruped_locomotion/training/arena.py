"""A simulated robot that starts one episode after another."""

import mujoco
import numpy as np

from hardware_interface.mujoco_backend import MujocoBackend
from hardware_interface.mujoco_plant import simulate_cycle
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.terrain import build_terrain


class Arena(MujocoBackend):
    def __init__(self, robot: Quadruped, terrain_seed: int) -> None:
        self._robot, settings = robot, robot.settings
        boxes = build_terrain(settings.terrain, terrain_seed)
        self._mechanism, self._stance = robot.mechanism, robot.body.stance[robot.slots]
        super().__init__(self._mechanism, settings.simulation, self._stance, boxes)
        self._standing = self.data.qpos.copy()

    def begin(self, random: np.random.Generator) -> None:
        """Stand at the origin, and take a first reading. Nothing is left of the episode before."""
        settings, stance, plant, data = self._robot.settings, self._stance, self.plant, self.data
        task, gains = settings.task, settings.gains["walk"]
        mujoco.mj_resetData(self.model, data)
        yaw, angles = task.yaw_scatter * random.uniform(-1, 1), task.scatter * random.uniform(-1, 1, len(stance))
        data.qpos[:] = self._standing
        data.qpos[3:7] = np.cos(yaw / 2), 0, 0, np.sin(yaw / 2)
        self._mechanism.pose(self.model, data.qpos, stance + angles)
        data.qpos[2] += task.drop - self._clearance()
        self.enable()
        plant.command[:] = 0
        plant.command[0], plant.command[3], plant.command[4] = stance, gains.kp, gains.kd
        plant.in_transit[:] = plant.command
        plant.bench.steps, plant.bench.attitude_error[:] = 0, 0
        plant.bench.bias = settings.simulation.noise.accelerometer_bias * random.choice([-1, 1], 3)
        self.random = random
        simulate_cycle(plant, random)
