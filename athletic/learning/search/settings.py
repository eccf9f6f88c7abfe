"""What a search is made of. A strategy is only a name for a choice of parts, each of which can be set by itself."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, model_validator

from athletic.errors import UserError, unknown
from athletic.settings import Settings, merge, validate

_ARS = {"update": "ars", "batch": 16, "noise": 0.1, "step": 0.06}
STRATEGIES: dict[str, dict[str, dict[str, Any]]] = {
    "random-search": {
        "hill-climbing": {},
        "adaptive-step": {"schedule": "adaptive"},
        "coarse-fine": {"schedule": "coarse-fine"},
        "batches": {"batch": 8},
        "weighted-mean": {"update": "weighted-mean", "batch": 16, "top": 6},
        "fitted-distribution": {"update": "fitted-distribution", "batch": 24, "top": 6},
        "many-starts": {"schedule": "coarse-fine", "starts": 8},
    },
    "ars": {
        "v1": _ARS,
        "v1-t": _ARS | {"top": 4},
        "v2": _ARS | {"normalise": True},
        "v2-t": _ARS | {"top": 4, "normalise": True},
    },
}


class SearchSettings(Settings):
    strategy: str
    episodes: int = Field(1000, ge=1, description="in all, counting those that judge")

    form: Literal["affine", "clock", "clock-affine", "network", "clock-network"] = "affine"
    hidden: int = Field(16, ge=1, le=1024, description="units of a network")
    frequency: float = Field(2.0, gt=0, le=50, description="Hz, of a clock")
    feedback: float = Field(1.0, gt=0, le=100, description="scales the observation, beside the clock and the constant")
    normalise: bool = Field(False, description="by the mean and deviation of all observations so far")
    min_deviation: float = Field(0.001, gt=0, description="keeps a nearly constant observation from being blown up")

    update: Literal["best", "weighted-mean", "fitted-distribution", "ars"] = "best"
    batch: int = Field(1, ge=1, le=10_000, description="candidates per update; for ars, pairs of them")
    top: int = Field(0, ge=0, description="how many of those count; 0: all. The update `best` takes one")
    step: float = Field(0.02, gt=0, le=100, description="of ars")
    noise: float = Field(0.3, gt=0, le=100, description="the deviation of each weight, at the start")
    schedule: Literal["fixed", "adaptive", "coarse-fine"] = "fixed"
    fine: float = Field(0.15, gt=0, le=1, description="the least share of `noise` that a schedule or a fit may leave")
    coarse_share: float = Field(0.25, gt=0, le=1, description="of the episodes, before coarse-fine turns fine")
    starts: int = Field(1, ge=1, le=1000, description="searches that begin side by side")
    pruned_by: float = Field(0.3, gt=0, le=1, description="the share of the episodes after which one start is left")

    horizon: int = Field(0, ge=0, description="steps after which a candidate's episode is cut short; 0: never")
    bonus: float = Field(0.0, description="taken off each step's reward while searching, as for staying alive")
    judge_every: int = Field(20, ge=1, description="episodes")
    judged: int = Field(1, ge=1, le=1000, description="whole episodes, always the same, that choose the policy to keep")

    @property
    def candidates(self) -> int:
        """Of one start, in one update."""
        return self.batch * (2 if self.update == "ars" else 1)

    @property
    def kept(self) -> int:
        return self.top or self.batch

    @model_validator(mode="after")
    def _check_parts(self) -> "SearchSettings":
        if self.top > self.batch:
            raise ValueError(f"top is {self.top}, which is more than the batch of {self.batch}")
        if self.update == "fitted-distribution" and self.kept < 2:
            raise ValueError("a distribution cannot be fitted to one candidate")
        if self.episodes < (least := self.starts * self.candidates + self.judged):
            raise ValueError(f"one update and its judging take {least} episodes, and only {self.episodes} are allowed")
        return self


def search_settings(method: str, *layers: Mapping[str, Any]) -> SearchSettings:
    """Later layers win. In each, a section named after the chosen strategy wins over the rest of that layer."""
    strategies = STRATEGIES[method]
    layers = tuple({key.lower(): value for key, value in layer.items()} for layer in layers)
    name = str(merge(*layers).get("strategy", list(strategies)[-1])).lower()
    if name not in strategies:
        raise unknown(f"{method} strategy", name, strategies)
    values = strategies[name]
    for layer in layers:
        section = layer.get(name) or {}
        if not isinstance(section, Mapping):
            raise UserError(f"bad parameter: {name} must hold names and values (got {section!r:.60})")
        values = merge(values, {key: value for key, value in layer.items() if key not in strategies}, section)
    return validate(SearchSettings, values | {"strategy": name})
