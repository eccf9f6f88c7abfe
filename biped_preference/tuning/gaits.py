"""The biped's gaits as the subject of a study, shown as simulated walks."""

from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from athletic.errors import UserError
from athletic.settings import validate
from athletic.tuning.space import Action, Space
from athletic.tuning.subject import Preview, Refused, Subject
from biped_preference import gait
from biped_preference.config import BipedConfig
from biped_preference.gait_file import encode_gait
from biped_preference.optimiser import Solution, set_up, solve_gait
from biped_preference.trace import STROKES, Walk
from biped_preference.walking import walk

SHOWN_STEPS = 20
_FRAME_RATE = 50.0
_solving = Lock()


def check_space(space: Space) -> None:
    if set(space.parameters) != set(gait.Action.model_fields):
        raise UserError(f"the biped's space needs exactly these parameters: {', '.join(gait.Action.model_fields)}")
    for end in ("min", "max"):
        validate(
            gait.Action, {name: getattr(one, end) for name, one in space.parameters.items()}, f"the {end} of space"
        )


def gait_for(action: Action) -> gait.Gait:
    """Converged and checked, or else refused."""
    with _solving:
        solution = _solution(gait.Action(**action))
    if solution.gait is None:
        raise Refused(solution.reason)
    return solution.gait


@lru_cache(maxsize=512)
def _solution(action: gait.Action) -> Solution:
    return solve_gait(action)


_WHAT_SHAPES_A_WALK = {
    "feet",
    "controller",
    "plant",
    "gains",
    "lean_gain",
    "bandwidth",
    "sensors",
    "joints",
    "push_off",
}
"""A study resumes only with the same values of these, so that all its answers are about one robot."""


class Gaits(Subject):
    noun = "gait"
    suffix = ".json"

    def __init__(self, config: BipedConfig) -> None:
        self.config = config

    def identity(self) -> dict[str, Any]:
        plant = self.config.model_dump(mode="json", include=_WHAT_SHAPES_A_WALK)
        return {"robot": "biped", "live": self.live, **plant}

    def warm_up(self) -> None:
        set_up()

    def prepare(self, action: Action) -> None:
        gait_for(action)

    def simulate(self, action: Action) -> Walk:
        return walk(gait_for(action), SHOWN_STEPS, self.config)

    def preview(self, action: Action) -> Preview:
        result = self.simulate(action)
        ending = f", then {result.reason}" if result.reason else ""
        return Preview(
            period=1 / _FRAME_RATE,
            frames=result.frames(_FRAME_RATE).round(3).tolist(),
            limbs=[list(stroke) for stroke in STROKES],
            caption=f"Simulated on {self.config.feet} feet: {len(result.touchdowns)} steps{ending}",
        )

    def export(self, action: Action, path: Path) -> None:
        path.write_text(encode_gait(gait_for(action)) + "\n")
