"""What every learner puts on record about a training."""

import shlex
from collections.abc import Sequence
from pathlib import Path


def command_line(method: str, robot: str, seed: int, options: Sequence[object], task: str = "") -> str:
    """The command that repeats it. `options` are its further words."""
    words = [method, *(("--task", task) if task else ()), "--robot", Path(robot).name, "--seed", seed, *options]
    return shlex.join(["athletic", "quadruped", "train", *map(str, words)])
