"""Finding the policy that a name stands for, and refusing one that was made for something else."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from athletic.errors import UserError, unknown
from athletic.learning.policy_file import SUFFIX, PolicyFile, PolicyInfo, UnfitPolicy, own_policy
from athletic.paths import config_file
from athletic.ros.graph import load
from quadruped_locomotion.learned.forms import FORMS, Learned
from quadruped_locomotion.learned.interface import make_interface
from quadruped_locomotion.model import Quadruped

SHIPPED = tuple(name for form in FORMS.values() for name in form.shipped)
TOLERANCE = 0.05
"""By this share, the robot and its settings may differ from those that a policy was made for."""


def describe_policy(robot: Quadruped, form: str, **rest: Any) -> PolicyInfo:
    """For a policy that has been trained for this robot. `rest` holds the other fields of `PolicyInfo`."""
    fields: dict[str, Any] = {"rate": 1 / make_interface(robot).period, **_kind(form).layout(robot), **rest}
    return PolicyInfo(form=form, robot=_name(robot), mechanism=_mechanism(robot), **fields)


def load_policy(name: str, robot: Quadruped, others: Sequence[str] = ()) -> Learned:
    """From a file, a training's folder, or the name of a shipped policy. `others` are further names to suggest."""
    path = find_policy(name, robot, SHIPPED, others)
    return checked_policy(PolicyFile.read(path), robot, path)


def checked_policy(file: PolicyFile, robot: Quadruped, source: object) -> Learned:
    """`source` names the file in a refusal."""
    info = file.info
    info.check(source, _name(robot), FORMS, lambda form: _kind(form).layout(robot))
    check_mechanism(info, _mechanism(robot), source)
    try:
        return _kind(info.form)(file, robot)
    except UserError as error:
        raise UserError(f"{source}: {error}") from None


def check_mechanism(info: PolicyInfo, terms: Mapping[str, float], source: object) -> None:
    for term, ours in terms.items():
        if not np.isclose(theirs := info.mechanism.get(term, np.nan), ours, rtol=TOLERANCE, atol=0.001):
            raise UnfitPolicy(
                f"{source} was trained with {term} = {theirs:.4g}, not {ours:.4g}. "
                "Give the parameters that it was trained with, or train again"
            )


def _kind(form: str) -> type[Learned]:
    return load(FORMS[form].policy)


def find_policy(name: str, robot: Quadruped, shipped: Sequence[str], others: Sequence[str], task: str = "") -> Path:
    """The file that a name stands for. Shipped ones may be for a `task`, and `others` are further names to suggest."""
    if path := own_policy(name, shipped):
        if not name or (path.name == name and not path.suffix and not path.exists()):
            choices = [*others, *shipped]
            raise UserError(f"{unknown('policy', name, choices)} Or give a policy file or a training's folder.")
        return path
    path = (
        config_file("quadruped") / "policies" / f"{'-'.join(filter(None, [name.lower(), task, _name(robot)]))}{SUFFIX}"
    )
    if not path.exists():
        what = f"{_name(robot)} on {task}" if task else _name(robot)
        raise UnfitPolicy(
            f"{name} is not shipped for the {what}; make it with: athletic quadruped train {name.lower()}"
        )
    return path


def _name(robot: Quadruped) -> str:
    return robot.settings.urdf.stem


def _mechanism(robot: Quadruped) -> dict[str, float]:
    """All that gives an action its meaning."""
    interface, gains = make_interface(robot), robot.settings.gains["walk"]
    terms = {"mass": robot.body.mass, "height": robot.body.height}
    terms |= {"decision period": interface.period, "action.max_rate": interface.max_rate}
    columns = {"stance": interface.stance, "action.reach": interface.reach, "kp": gains.kp, "kd": gains.kd}
    for term, values in columns.items():
        each = np.full(len(robot.joints), values)
        terms |= {f"{term} of {joint}": value for joint, value in zip(robot.joints, each, strict=True)}
    return {term: float(value) for term, value in terms.items()}
