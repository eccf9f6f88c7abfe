"""Finding the policy that a name stands for, and refusing one that was made for something else."""

from collections.abc import Sequence
from typing import Any

from athletic.errors import UserError, unknown
from athletic.learning.policy_file import PolicyFile, PolicyInfo
from athletic.learning.predictive.agent import Agent
from quadruped_locomotion.learned.policy_files import check_mechanism, find_policy
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.sight.images_policy import ImagesPolicy
from quadruped_locomotion.sight.interface import PERIOD
from quadruped_locomotion.sight.navigation.policy import ImagesNavigator, MemoryNavigator
from quadruped_locomotion.sight.policy import MemoryPolicy, SightPolicy
from quadruped_locomotion.sight.settings import SEEING

FORMS: dict[str, type[SightPolicy]] = {
    form.form: form for form in (MemoryPolicy, ImagesPolicy, MemoryNavigator, ImagesNavigator)
}


def make_policy(form: str, robot: Quadruped) -> SightPolicy:
    """One that has no agent yet."""
    if form not in FORMS:
        raise unknown("form", form, FORMS)
    settings = robot.settings
    if settings.five_bar:
        raise UserError("walking by sight needs the MPC, which cannot drive five-bar legs")
    return FORMS[form](robot.body, settings.gaits[settings.gait], settings.cameras, robot.body_height)


def describe_policy(policy: SightPolicy, robot: Quadruped, **rest: Any) -> PolicyInfo:
    """`rest` holds the other fields of `PolicyInfo`."""
    fields: dict[str, Any] = {"mechanism": policy.mechanism(), **policy.layout, **rest}
    return PolicyInfo(form=policy.form, robot=robot.settings.urdf.stem, rate=1 / PERIOD, **fields)


def load_policy(name: str, robot: Quadruped, task: str, others: Sequence[str] = ()) -> SightPolicy:
    """From a file, a training's folder, or `pi-ars` for the task's shipped one. `others` are names to suggest."""
    path = find_policy(name, robot, [SEEING], others, task)
    file = PolicyFile.read(path)
    if file.info.form not in FORMS:
        raise UserError(f"{path} holds a policy of the form {file.info.form!r:.60}, which does not walk by sight")
    policy = make_policy(file.info.form, robot)
    file.info.check(path, robot.settings.urdf.stem, FORMS, lambda form: policy.layout)
    check_mechanism(file.info, policy.mechanism(), path)
    try:
        policy.adopt(Agent.from_arrays(file.arrays))
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    return policy
