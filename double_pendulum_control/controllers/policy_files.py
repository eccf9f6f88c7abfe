"""Finding the policy that `controller` names, and refusing one that was made for something else."""

from pathlib import Path
from typing import Any

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.learning.policy_file import SUFFIX, PolicyFile, PolicyInfo, UnfitPolicy, own_policy
from athletic.paths import config_file
from athletic.settings import validate
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers import SHIPPED
from double_pendulum_control.controllers.forms import FORMS
from double_pendulum_control.model import JOINTS, TERM_UNITS, Model
from double_pendulum_control.plant import Plant

TOLERANCE = 0.1
"""By this share, the inertias and weights of `model` may differ from those that a policy was made for."""


def describe_policy(config: PendulumConfig, form: str, **rest: Any) -> PolicyInfo:
    """For a policy that has been trained for this robot. `rest` holds the other fields of `PolicyInfo`."""
    return PolicyInfo(
        form=form, robot=config.robot, mechanism=config.model.model_dump(), **_layout(config, form), **rest
    )


def load_policy(config: PendulumConfig) -> PolicyFile:
    """From a file, from a training's folder, or the shipped one of that name which suits the mechanism."""
    name = config.controller
    if own := own_policy(name, SHIPPED):
        return _checked(own, config)
    paths = sorted(config_file("pendulum").glob(f"policies/{name.lower()}-{config.robot}-*{SUFFIX}"))
    # A policy that has met only an ideal plant does not go to motors on the strength of its name.
    shipped = {
        path: Model(**info.mechanism)
        for path in paths
        if (info := PolicyFile.read(path).info).details["rules"].endswith("hardware") or config.hardware == "sim"
    }
    advice = f"make a policy for it with: athletic pendulum train {name.lower()}"
    if not shipped:
        raise UnfitPolicy(f"{name} is not shipped for a mechanism with motors; {advice}")
    nearest = min(shipped, key=lambda path: np.abs(_terms(config.model) / _terms(shipped[path]) - 1).sum())
    if mechanism_difference(shipped[nearest], config.model):
        mechanisms = " and ".join(path.stem.rpartition("-")[2] for path in shipped)
        raise UnfitPolicy(
            f"{name} is shipped for the {config.robot} on {mechanisms}, but this mechanism differs; {advice}"
        )
    return _checked(nearest, config)


def mechanism_difference(other: Model, model: Model) -> str:
    """The first way in which the other moves unlike the model, in words; empty if there is none."""
    for (term, unit), theirs, ours in zip(TERM_UNITS.items(), _terms(other), _terms(model), strict=False):
        if not np.isclose(ours, theirs, rtol=TOLERANCE, atol=0):
            return f"its {term.replace('_', ' ')} is {theirs:.4g} {unit}, and this model's is {ours:.4g}"
    return ""


def _checked(path: Path, config: PendulumConfig) -> PolicyFile:
    policy = PolicyFile.read(path)
    info = policy.info
    info.check(path, config.robot, FORMS, lambda form: _layout(config, form))
    try:
        FORMS[info.form].check(policy.arrays)
        made_for = validate(Model, info.mechanism, "mechanism")
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    if difference := mechanism_difference(made_for, config.model):
        raise UnfitPolicy(
            f"{path} is for another mechanism: {difference}. "
            "Give the rules and parameters that it was trained with, or train again"
        )
    return policy


def _layout(config: PendulumConfig, form: str) -> dict[str, Any]:
    return {"observation": list(FORMS[form].OBSERVATION), "action": [f"{JOINTS[config.driven]} torque"]}


def _terms(model: Model) -> Array:
    """All that the motion depends on, but for friction, which the hardware node cancels."""
    return Plant(model).constants[:6]
