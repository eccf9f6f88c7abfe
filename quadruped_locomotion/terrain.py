"""The ground, as boxes on a floor. It is flat around the origin, where the robot starts, and runs along x."""

from collections.abc import Iterator
from itertools import cycle, islice
from math import ceil, cos, radians, sin

import numpy as np

from athletic.errors import UserError
from hardware_interface.mujoco_world import Box
from quadruped_locomotion.courses import COURSES, build_course
from quadruped_locomotion.rooms import ROOM, build_room
from quadruped_locomotion.task_settings import TerrainSettings

START = (0.8, 1.1)
"""The range of distances in m at which a course begins."""
RAMP_RUN = 3.0
STAIRS_IN_FLIGHT = 8
LANDING = 1.0
THICKNESS = 0.2
MAX_BOXES = 10_000
BLOCK_ROWS, BLOCKS_IN_ROW = 3, 9
BLOCK_DENSITY = 500.0
"""[kg/m³] of wood."""


def build_terrain(settings: TerrainSettings, seed: int) -> list[Box]:
    """The seed sets where the course begins, and the tiles and blocks. Slopes and stairs go up, down, up and so on."""
    if settings.kind == "flat":
        return []
    if settings.kind == ROOM:
        return build_room(settings.level, seed)
    random = np.random.default_rng([seed, 1])
    if settings.kind in COURSES:
        return build_course(settings.kind, settings.level, settings.course, random)
    start, end = random.uniform(*START), abs(settings.length)
    if settings.kind == "rough":
        pieces = _tiles(settings, start, end, random)
    elif settings.kind == "blocks":
        pieces = _loose_blocks(settings, start, random)
    elif settings.kind == "step":
        pieces = iter([_block(start, 0.0, settings.height, max(end - start, LANDING), settings.width)])
    else:
        pieces = (_ramps if settings.kind == "slope" else _stairs)(settings, start, end)
    boxes = list(islice(pieces, MAX_BOXES + 1))
    if len(boxes) > MAX_BOXES:
        raise UserError(
            f"{end:.0f} m of the terrain {settings.kind} is too long: it may have at most {MAX_BOXES} pieces"
        )
    if settings.length < 0:
        return [Box((-box.centre[0], *box.centre[1:]), box.size, -box.pitch, box.mass) for box in boxes]
    return boxes


def _block(x: float, y: float, top: float, length: float, width: float) -> Box:
    """From x forwards, centred on y, and sunk into the floor."""
    return Box((x + length / 2, y, (top - THICKNESS) / 2), (length, width, top + THICKNESS))


def _tiles(settings: TerrainSettings, start: float, end: float, random: np.random.Generator) -> Iterator[Box]:
    tile = settings.tile
    rows, columns = max(ceil((end - start) / tile), 0), ceil(settings.width / tile)
    side = (random.uniform() - columns / 2) * tile
    for (row, column), top in np.ndenumerate(random.uniform(0, settings.height, (rows, columns))):
        yield _block(start + row * tile, side + column * tile, top, tile, tile)


def _loose_blocks(settings: TerrainSettings, start: float, random: np.random.Generator) -> Iterator[Box]:
    """Each lies somewhere in a cell of its own. The gaps within a row are narrower than a block."""
    side, height = settings.tile, settings.height
    for row, column in np.ndindex(BLOCK_ROWS, BLOCKS_IN_ROW):
        x = start + side * (0.5 + 3 * row + random.uniform(0, 1.5))
        y = side * (1.5 * (column - BLOCKS_IN_ROW // 2) + random.uniform(-0.24, 0.24) + 0.75 * (row % 2))
        yield Box((x, y, height / 2), (side, side, height), mass=BLOCK_DENSITY * side * side * height)


def _ramps(settings: TerrainSettings, x: float, end: float) -> Iterator[Box]:
    angle = radians(settings.slope)
    length, top = RAMP_RUN / cos(angle), RAMP_RUN * sin(angle) / cos(angle)
    for sign in cycle((1, -1)):
        if x >= end:
            return
        centre = (x + RAMP_RUN / 2 + sign * sin(angle) * THICKNESS / 2, 0.0, (top - cos(angle) * THICKNESS) / 2)
        yield Box(centre, (length, settings.width, THICKNESS), -sign * angle)
        if sign > 0:
            yield _block(x + RAMP_RUN, 0.0, top, LANDING, settings.width)
        x += RAMP_RUN + LANDING


def _stairs(settings: TerrainSettings, x: float, end: float) -> Iterator[Box]:
    for level in cycle([*range(1, STAIRS_IN_FLIGHT), *range(STAIRS_IN_FLIGHT, -1, -1)]):
        if x >= end:
            return
        length = LANDING if level in (0, STAIRS_IN_FLIGHT) else settings.tread
        if level:
            yield _block(x, 0.0, level * settings.height, length, settings.width)
        x += length
