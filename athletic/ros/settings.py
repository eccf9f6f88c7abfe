"""The settings that every robot's graph has."""

import re
from typing import Annotated, Literal

from pydantic import Field, field_validator

from athletic.settings import Settings

MAX_DURATION = 30 * 24 * 3600.0
TopicName = Annotated[str, Field(pattern=r"^/?[A-Za-z_][A-Za-z0-9_]*(/[A-Za-z_][A-Za-z0-9_]*)*$")]


class GraphSettings(Settings):
    """A robot's configuration extends this. `graph.ARGUMENTS` describes the fields."""

    clock: Literal["real", "lockstep"] = "real"
    processes: Literal["many", "one"] = "many"
    duration: float = Field(default=0.0, ge=0, le=MAX_DURATION)
    record: str = "auto"
    rviz: bool = False
    namespace: str = ""
    domain: int = Field(default=-1, ge=-1, le=101)
    priority: int = Field(default=60, ge=0, le=90)
    """`SCHED_RR` priority of the control nodes, where the system allows it; 0 leaves them as they are."""
    pin: bool = True
    """Whether the control nodes keep to one core, which halves the latency between them."""

    @property
    def simulated(self) -> bool:
        """Whether no real motor is involved, so that the graph must keep away from real robots."""
        raise NotImplementedError

    @property
    def simulated_time(self) -> bool:
        """Whether stamps count the simulator's steps, and not the time of day."""
        raise NotImplementedError

    @property
    def joint_names(self) -> tuple[str, ...]:
        raise NotImplementedError

    @property
    def also_recorded(self) -> dict[str, str]:
        """The types of topics that the settings name, and that the robot's graph therefore cannot list."""
        return {}

    @field_validator("record", "namespace", mode="before")
    @classmethod
    def _as_typed(cls, value: object) -> object:
        """YAML turns these words into other types."""
        return "" if value is None else str(value).lower() if isinstance(value, bool) else value

    @field_validator("namespace")
    @classmethod
    def _check_namespace(cls, namespace: str) -> str:
        namespace = namespace.strip("/")
        if namespace and not re.fullmatch(r"[A-Za-z_]\w{0,99}(/[A-Za-z_]\w{0,30}){0,3}", namespace, re.ASCII):
            raise ValueError("use letters, digits and underscores, not starting with a digit")
        return namespace
