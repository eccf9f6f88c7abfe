"""Finding the policy that a name stands for, and refusing one that was made for something else."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from athletic.errors import UserError, unknown
from athletic.learning.policy_file import SUFFIX, PolicyFile, PolicyInfo
from athletic.learning.search.policy import Policy
from athletic.paths import config_file
from quadruped_locomotion.learned.interface import ACTIONS, OBSERVATIONS, layout, make_interface
from quadruped_locomotion.model import Quadruped

SHIPPED = ("ars", "random-search")
FORM = "clocked network"
TOLERANCE = 0.05
"""By this share, the robot and its settings may differ from those that a policy was made for."""


def describe_policy(robot: Quadruped, **rest: Any) -> PolicyInfo:
    """For a policy that has been trained for this robot. `rest` holds the other fields of `PolicyInfo`."""
    rate = 1 / make_interface(robot).period
    return PolicyInfo(form=FORM, robot=_name(robot), mechanism=_mechanism(robot), rate=rate, **layout(robot), **rest)


def load_policy(name: str, robot: Quadruped, others: Sequence[str] = ()) -> Policy:
    """From a file, a training's folder, or the name of a shipped policy. `others` are further names to suggest."""
    path = _find(name, robot, others)
    file = PolicyFile.read(path)
    info = file.info
    if info.robot != _name(robot):
        raise UserError(f"{path} is a policy for {info.robot:.60}, not for the {_name(robot)}")
    if info.form != FORM:
        raise UserError(f"{path} holds a policy of the form {info.form!r:.60}, which a quadruped cannot run")
    for part, expected in layout(robot).items():
        if getattr(info, part) != expected:
            raise UserError(f"{path} has another {part} layout: {getattr(info, part)!s:.200}")
    for term, ours in _mechanism(robot).items():
        if not np.isclose(theirs := info.mechanism.get(term, np.nan), ours, rtol=TOLERANCE, atol=0.001):
            raise UserError(
                f"{path} was trained with {term} = {theirs:.4g}, not {ours:.4g}. "
                "Give the parameters that it was trained with, or train again"
            )
    try:
        return Policy.from_arrays(file.arrays, OBSERVATIONS, ACTIONS)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def _find(name: str, robot: Quadruped, others: Sequence[str]) -> Path:
    if name.lower() in SHIPPED:
        path = config_file("quadruped") / "policies" / f"{name.lower()}-{_name(robot)}{SUFFIX}"
        if not path.exists():
            raise UserError(
                f"{name} is not shipped for the {_name(robot)}; make it with: athletic quadruped train {name.lower()}"
            )
        return path
    path = Path(name).expanduser()
    if not name or (path.name == name and not path.suffix and not path.exists()):
        raise UserError(f"{unknown('policy', name, [*others, *SHIPPED])} Or give a policy file or a training's folder.")
    return path / f"policy{SUFFIX}" if path.is_dir() else path


def _name(robot: Quadruped) -> str:
    return robot.settings.urdf.stem


def _mechanism(robot: Quadruped) -> dict[str, float]:
    """All that gives an action its meaning."""
    interface, gains = make_interface(robot), robot.settings.gains["walk"]
    terms = {"mass": robot.body.mass, "height": robot.body.height}
    terms |= {"decision period": interface.period, "action.max_rate": interface.max_rate}
    columns = {"stance": interface.stance, "action.reach": interface.reach, "kp": gains.kp, "kd": gains.kd}
    for term, values in columns.items():
        terms |= {f"{term} of {joint}": value for joint, value in zip(robot.joints, np.full(12, values), strict=True)}
    return {term: float(value) for term, value in terms.items()}
