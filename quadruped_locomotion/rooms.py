"""A walled room with boxes on its floor, and a goal among them. The robot starts at the origin, facing +x."""

from math import cos, radians, sin

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from hardware_interface.mujoco_world import Box
from quadruped_locomotion.task_settings import TerrainSettings

ROOM = "navigation"
BOXES = {"standard": 8, "hard": 14}
LOW, HIGH = np.array([-1.5, -3.0]), np.array([6.5, 3.0])
"""The x and y in m of the room's inner corners."""
WALL_HEIGHT, WALL_THICKNESS = 1.0, 0.1
SIDES, HEIGHTS = (0.3, 0.7), (0.2, 0.8)
"""[m] of a box."""
PASSAGE = 0.7
"""[m] that a box keeps from the others, from the walls, from the start and from the goal."""
GOAL_DISTANCES, GOAL_BEARING = (3.0, 5.0), radians(25)
_TRIES = (20, 1000)


def build_room(level: str, seed: int) -> list[Box]:
    """The four walls, and then the boxes."""
    random = np.random.default_rng([seed, 1])
    count = BOXES[str(random.choice(list(BOXES))) if level == "mixed" else level]
    footprints: list[Array] = []
    while len(footprints) < count:
        footprints = _scatter(count, _goal(seed), random)
    return [*_walls(), *(_upright(centre, size, random.uniform(*HEIGHTS)) for centre, size in footprints)]


def goal_of(settings: TerrainSettings, seed: int) -> tuple[float, float]:
    """The x and y of the goal in the room that `build_terrain` makes of the same arguments."""
    if settings.kind != ROOM:
        raise UserError(f"only the terrain {ROOM} has a goal, and this is {settings.kind}")
    return _goal(seed)


def _goal(seed: int) -> tuple[float, float]:
    random = np.random.default_rng([seed, 2])
    distance, bearing = random.uniform(*GOAL_DISTANCES), random.uniform(-GOAL_BEARING, GOAL_BEARING)
    return distance * cos(bearing), distance * sin(bearing)


def _scatter(count: int, goal: tuple[float, float], random: np.random.Generator) -> list[Array]:
    """The (2, 2) centre and size of each box. There are fewer than `count` if the room fills up first."""
    sizes = random.uniform(*SIDES, (count, 2))
    taken = [np.zeros((2, 2)), np.array([goal, (0.0, 0.0)])]
    for size in sizes:
        margin, others = PASSAGE + size / 2, np.array(taken)
        for tries in _TRIES:
            centres = random.uniform(LOW + margin, HIGH - margin, (tries, 1, 2))
            gaps = np.maximum(np.abs(centres - others[:, 0]) - (size + others[:, 1]) / 2, 0)
            if len(fits := np.flatnonzero(np.hypot(*gaps.T).min(axis=0) >= PASSAGE)):
                taken.append(np.array([centres[fits[0], 0], size]))
                break
        else:
            break
    return taken[2:]


def _walls() -> list[Box]:
    middle, size = (LOW + HIGH) / 2, HIGH - LOW + WALL_THICKNESS
    return [
        _upright(middle + side * axis * size / 2, (1 - axis) * size + WALL_THICKNESS, WALL_HEIGHT)
        for axis in np.eye(2)
        for side in (-1, 1)
    ]


def _upright(centre: Array, size: Array, height: float) -> Box:
    (x, y), (length, width) = centre.tolist(), size.tolist()
    return Box((x, y, height / 2), (length, width, height))
