"""What training exports: weights that numpy or numba can run, and what they are for."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field, NonNegativeFloat

from athletic.errors import UserError
from athletic.learning.storage import Arrays, pack_arrays, read_arrays, unpack_arrays, write_arrays
from athletic.paths import user_path
from athletic.settings import Settings, validate

SUFFIX = ".safetensors"
MAX_BYTES = 200e6


class UnfitPolicy(UserError):
    """The policy is sound, but for another robot or mechanism."""


def own_policy(name: str, shipped: Collection[str]) -> Path | None:
    """The file that a path or a training's folder stands for. None for the name of a shipped policy."""
    if name.lower() not in shipped:
        path = user_path(name)
        return path / f"policy{SUFFIX}" if path.is_dir() else path
    if Path(name, f"policy{SUFFIX}").exists():
        raise UserError(f"{name} is both a shipped policy and a training's folder here; for the folder, give ./{name}")
    return None


class PolicyInfo(Settings):
    method: str
    """The learner, such as sac."""
    form: str
    """How the arrays turn an observation into an action."""
    robot: str
    """Or the ID of a Gymnasium environment."""
    mechanism: dict[str, float] = Field(default_factory=dict)
    """The parameters of the robot that it was made for."""
    observation: list[str]
    action: list[str]
    rate: NonNegativeFloat
    """Decisions per second in training; 0 if the task does not say."""
    command: str
    seed: int
    details: dict[str, Any] = Field(default_factory=dict)
    """Whatever else the learner wants to put on record."""

    def check(
        self, source: object, robot: str, forms: Collection[str], layout: Callable[[str], Mapping[str, list[str]]]
    ) -> None:
        """Refuse a policy for another robot, of another form, or with another layout than `layout` of its form."""
        if self.robot != robot:
            raise UnfitPolicy(f"{source} is a policy for {self.robot:.60}, not for the {robot}")
        if self.form not in forms:
            raise UserError(f"{source} holds a policy of the form {self.form!r:.60}, which the {robot} cannot run")
        for part, ours in layout(self.form).items():
            if (theirs := getattr(self, part)) != ours:
                raise UserError(f"{source} has another {part} layout: {theirs!s:.200}, not {ours!s:.200}")


@dataclass(frozen=True)
class PolicyFile:
    info: PolicyInfo
    arrays: Arrays

    def write(self, path: Path) -> None:
        self._check_finite(path)
        write_arrays(path, "policy", self.arrays, self.info.model_dump())

    def pack(self) -> bytes:
        """The file's content, to be sent."""
        self._check_finite("training")
        return pack_arrays("policy", self.arrays, self.info.model_dump())

    @classmethod
    def read(cls, path: Path) -> "PolicyFile":
        return cls._of(*read_arrays(path, "policy", MAX_BYTES), path)

    @classmethod
    def unpack(cls, content: bytes, source: str) -> "PolicyFile":
        """With the checks of `read`. `source` names the content in a refusal."""
        return cls._of(*unpack_arrays(content, "policy", source), source)

    @classmethod
    def _of(cls, arrays: Arrays, description: dict[str, Any], source: object) -> "PolicyFile":
        try:
            policy = cls(validate(PolicyInfo, description), arrays)
        except UserError as error:
            raise UserError(f"{source} does not describe its policy: {error}") from None
        policy._check_finite(source)
        return policy

    def _check_finite(self, source: object) -> None:
        for name, array in self.arrays.items():
            if not np.isfinite(array).all():
                raise UserError(f"{source}: the policy's {name} holds NaN or infinity")
