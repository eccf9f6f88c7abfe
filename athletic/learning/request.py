"""What a `train` command asks for, whichever the learner and the robot, and what of that goes on record."""

import math
import shlex
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import KW_ONLY, dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from athletic.errors import UserError
from athletic.learning.training_run import TrainingRun, training_run
from athletic.paths import dated_folder
from athletic.ros.graph import load
from athletic.settings import check_names, merge


@dataclass
class Request:
    method: str
    given: Mapping[str, Any]
    """The settings from parameter files and options."""
    seed: int = 0
    out: Path | None = None
    _: KW_ONLY
    until: float | None = None
    bags: Sequence[Path] = ()
    on_robot: bool = False
    cluster: str | None = None
    device: str = "cpu"
    options: Sequence[object] = ()
    """The command's further words, for the record."""

    def __post_init__(self) -> None:
        if not self.enough > -math.inf:
            raise UserError(f"--until must be a return or a speed, not {self.until}")

    @property
    def enough(self) -> float:
        """The return or the speed at which to stop."""
        return math.inf if self.until is None else self.until

    def origin(self, group: str | None, *subject: object) -> dict[str, Any]:
        """The fields of `PolicyInfo` that say how it was made: by `athletic [GROUP] train METHOD SUBJECT...`."""
        words = ["athletic", *filter(None, [group]), "train", self.method, *subject, "--seed", self.seed, *self.options]
        words += ["--from-bag", *(bag.name for bag in self.bags)] if self.bags else []
        return {"method": self.method, "seed": self.seed, "command": shlex.join(map(str, words))}

    def open(self, subject: str, configuration: Mapping[str, Any]) -> AbstractContextManager[TrainingRun]:
        """Start in `out`, or resume there. Without one, a new folder that is named after `subject` becomes `out`.

        `configuration` holds all that defines the task and the learner, so that a run is not resumed with others.
        """
        self.out = self.out or dated_folder(f"{self.method}-{Path(subject.rpartition(':')[2]).name}")
        bags = {"bags": [str(bag.resolve()) for bag in self.bags]} if self.bags else {}
        record = {"method": self.method, "seed": self.seed, **bags, **configuration}
        return training_run(self.out, f"{self.method}, {subject}", record)


def split(given: Mapping[str, Any]) -> tuple[dict[str, Any], Mapping[str, Any]]:
    """A robot's settings, and its learner's, which are the section `training`."""
    rest = merge({"training": {}}, given)
    own = rest.pop("training")
    if not isinstance(own, Mapping):
        raise UserError(f"bad parameter: training must hold names and values (got {own!r:.60})")
    if misspelt := get_close_matches("training", map(str.lower, rest), cutoff=0.8):
        raise UserError(f"bad parameter: unknown name {misspelt[0]!r}. Did you mean 'training'?")
    return rest, own


def without_training(given: Mapping[str, Any], learners: str) -> dict[str, Any]:
    """A robot's settings, from a file that may have served for training too.

    `learners` is the `module:name` of the kinds of settings that the section may be meant for.
    """
    rest, own = split(given)
    if own:
        check_names(load(learners), own, "training")
    return rest
