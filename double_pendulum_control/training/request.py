"""What all `athletic pendulum train` commands do before and after the learning itself."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from athletic.cli import print_figures
from athletic.errors import UserError
from athletic.learning.policy_file import PolicyFile
from athletic.learning.request import Request, split
from athletic.learning.storage import Arrays
from athletic.learning.training_run import TrainingRun
from athletic.paths import config_file
from athletic.recording.layout import looks_like_bag
from athletic.recording.reader import read_parameters
from athletic.settings import Settings, merge, read_yaml, validate
from double_pendulum_control.benchmark.episode import run_episode
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.benchmark.scoring import score
from double_pendulum_control.config import PendulumConfig, configure
from double_pendulum_control.controllers.policy_files import describe_policy, mechanism_difference
from double_pendulum_control.model import Model

S = TypeVar("S", bound=Settings)


@dataclass(kw_only=True)
class PendulumRequest(Request, Generic[S]):
    """The learner's settings are `config/pendulum/training/METHOD.yaml`, in which a section named after the robot wins,
    and over that the section `training` of `given`.
    """

    kind: type[S]
    """Of those settings."""

    def __post_init__(self) -> None:
        super().__post_init__()
        given, own = split(self.given)
        self.config = config = _configure(given, self.bags)
        if RULES[config.rules].displacements:
            raise UserError(
                f"there is no training for the {config.rules} rules; use 2024, which has the same mechanism"
            )
        defaults = read_yaml(config_file(f"pendulum/training/{self.method}.yaml"))
        by_robot = {robot: defaults.pop(robot, {}) for robot in ("acrobot", "pendubot")}
        self.settings = validate(self.kind, merge(defaults, by_robot[config.robot], own), "training")

    def run(self) -> AbstractContextManager[TrainingRun]:
        world = self.config.model_dump(exclude={"controller"})
        return self.open(self.config.robot, {"training": self.settings.model_dump(), **world})

    def delays(self) -> list[float]:
        """[s] for each bag, from a measurement to the onset of the command computed from it."""
        usual = {"sensors": {"delay": self.config.sensors.delay}}
        return [merge(usual, read_parameters(bag))["sensors"]["delay"] for bag in self.bags]

    def policy_file(self, form: str, arrays: Arrays, rate: float, **details: Any) -> PolicyFile:
        details |= {"rules": self.config.rules, "training": self.settings.model_dump()}
        origin = self.origin("pendulum", "--robot", self.config.robot, "--rules", self.config.rules)
        return PolicyFile(describe_policy(self.config, form, rate=rate, details=details, **origin), arrays)

    def report(self, run: TrainingRun, as_json: bool, simulate: bool = True, **figures: Any) -> None:
        """Print where the policy is and, if `simulate`, what it scores in one simulated episode."""
        figures = run.figures(**figures)
        if simulate:
            config = self.config.model_copy(update={"controller": str(run.policy)})
            result = score(run_episode(config), config.plant, RULES[config.rules])
            figures |= {"success": result.success, "score": result.score}
        print_figures(figures, as_json)


def _configure(given: Mapping[str, Any], bags: Sequence[Path]) -> PendulumConfig:
    """Unless `given` says otherwise, train for the robot that athletic made these recordings of."""
    recorded = {bag: found for bag in filter(looks_like_bag, bags) if "model" in (found := read_parameters(bag))}
    for bag, parameters in recorded.items():
        if (rules := RULES.get(str(parameters.get("rules")))) and rules.displacements:
            raise UserError(
                f"{bag} cannot be learned from: the torques of its displacements are not among its commands"
            )
    if not recorded:
        return configure(given)
    first = next(iter(recorded.values()))
    choice = {name: first.get(name) for name in ("robot", "rules")}
    config = configure(merge(choice, given))
    if "model" in map(str.lower, given):
        return config
    if (config.robot, config.rules) == tuple(choice.values()):
        config = configure(merge(choice, {"model": first["model"]}, given))
    for bag, parameters in recorded.items():
        if difference := mechanism_difference(validate(Model, parameters["model"], "model"), config.model):
            raise UserError(f"{bag} is a recording of another mechanism: {difference}")
    return config
