"""Stepping stones, piles and moving platforms over a pit, between a pad to start on and a pad to end on."""

from dataclasses import dataclass, replace
from math import pi

import numpy as np

from hardware_interface.mujoco_world import Box, Sway

Range = tuple[float, float]

BRINK = 0.6
"""The x in m at which the first pad ends and the course begins. That pad's top is at zero."""
PAD = 2.0
"""The side of a pad, in m."""
PIT = 0.5
"""The floor's depth below the first pad."""
HIGHEST = 0.15
"""No stone's top is further above or below the first pad's."""
PILE, PILE_COLUMNS, PILE_DEVIATION = 0.15, 6, 0.01
FREQUENCY = (0.2, 0.5)
"""[Hz] of a platform."""


@dataclass(frozen=True)
class Stones:
    """Each size in m is drawn evenly from its range."""

    length: Range
    width: Range
    gap: Range
    step: float
    amplitude: Range | None = None


@dataclass(frozen=True)
class Piles:
    gap: Range
    side_gap: Range


_STANDARD = Stones(length=(0.35, 0.55), width=(0.5, 0.6), gap=(0.05, 0.15), step=0.06)
_HARD = Stones(length=(0.5, 0.8), width=(0.55, 0.7), gap=(0.07, 0.2), step=0.1)
COURSES: dict[str, dict[str, Stones | Piles]] = {
    "stones": {"standard": _STANDARD, "hard": _HARD},
    "piles": {"standard": Piles((0.07, 0.11), (0.09, 0.09)), "hard": Piles((0.1, 0.13), (0.1, 0.13))},
    "platforms": {
        "standard": replace(_STANDARD, step=0.03, amplitude=(0.02, 0.04)),
        "hard": replace(_HARD, step=0.05, amplitude=(0.04, 0.06)),
    },
}


def build_course(kind: str, level: str, length: float, random: np.random.Generator) -> list[Box]:
    """The first pad, pieces that cover at least `length` m along x, and the last pad."""
    levels = COURSES[kind]
    plan = levels[str(random.choice(list(levels))) if level == "mixed" else level]
    boxes, x, top = [_pillar(BRINK - PAD, 0.0, 0.0, PAD, PAD)], BRINK, 0.0
    if isinstance(plan, Piles):
        columns = np.cumsum(PILE + random.uniform(*plan.side_gap, PILE_COLUMNS))
        columns += random.uniform(-0.5, 0.5) * (columns[1] - columns[0]) - columns.mean()
    while x < BRINK + length:
        x += random.uniform(*plan.gap)
        if isinstance(plan, Piles):
            boxes += [_pillar(x, y, random.normal(0, PILE_DEVIATION), PILE, PILE) for y in columns.tolist()]
        else:
            step = random.uniform(-plan.step, plan.step)
            top += step if abs(top + step) <= HIGHEST else -step
            stone = _pillar(x, 0.0, top, random.uniform(*plan.length), random.uniform(*plan.width))
            boxes.append(replace(stone, sway=_sway(plan.amplitude, random)) if plan.amplitude else stone)
        x += boxes[-1].size[0]
    return [*boxes, _pillar(x + random.uniform(*plan.gap), 0.0, top, PAD, PAD)]


def _pillar(x: float, y: float, top: float, length: float, width: float) -> Box:
    """From x forwards, centred on y."""
    return Box((x + length / 2, y, (top - PIT) / 2), (length, width, top + PIT), in_pit=True)


def _sway(amplitude: Range, random: np.random.Generator) -> Sway:
    return Sway(
        int(random.integers(3)), random.uniform(*amplitude), random.uniform(*FREQUENCY), random.uniform(0, 2 * pi)
    )
