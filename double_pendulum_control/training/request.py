"""What all `athletic pendulum train` commands do before and after the learning itself."""

import shlex
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from athletic.cli import print_figures
from athletic.errors import UserError
from athletic.learning.policy_file import PolicyFile
from athletic.learning.storage import Arrays
from athletic.learning.training_run import TrainingRun, training_run
from athletic.paths import config_file, dated_folder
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


@dataclass(frozen=True)
class Request(Generic[S]):
    method: str
    config: PendulumConfig
    settings: S
    """The learner's own."""
    seed: int
    bags: tuple[Path, ...]
    folder: Path
    command: str
    """That repeats this training."""

    def open(self) -> AbstractContextManager[TrainingRun]:
        """Start in the folder, or resume there."""
        configuration = {
            "method": self.method,
            "seed": self.seed,
            "bags": [str(bag.resolve()) for bag in self.bags],
            "training": self.settings.model_dump(),
            **self.config.model_dump(exclude={"controller"}),
        }
        return training_run(self.folder, f"{self.method}, {self.config.robot}", configuration)

    def delays(self) -> list[float]:
        """[s] for each bag, from a measurement to the onset of the command computed from it."""
        usual = {"sensors": {"delay": self.config.sensors.delay}}
        return [merge(usual, read_parameters(bag))["sensors"]["delay"] for bag in self.bags]

    def export(self, run: TrainingRun, form: str, arrays: Arrays, rate: float, **details: Any) -> None:
        """Write the run's policy file, in place of an earlier one."""
        self.policy_file(form, arrays, rate, **details).write(run.policy)

    def policy_file(self, form: str, arrays: Arrays, rate: float, **details: Any) -> PolicyFile:
        details |= {"rules": self.config.rules, "training": self.settings.model_dump()}
        origin = {"method": self.method, "command": self.command, "seed": self.seed}
        return PolicyFile(describe_policy(self.config, form, rate=rate, details=details, **origin), arrays)

    def report(self, run: TrainingRun, as_json: bool, simulate: bool = True, **figures: Any) -> None:
        """Print where the policy is and, if `simulate`, what it scores in one simulated episode."""
        figures = {"policy": str(run.policy), "seconds": round(run.seconds, 1), **figures}
        if simulate:
            config = self.config.model_copy(update={"controller": str(run.policy)})
            result = score(run_episode(config), config.plant, RULES[config.rules])
            figures |= {"success": result.success, "score": result.score}
        print_figures(figures, as_json)


def request(
    method: str,
    kind: type[S],
    given: Mapping[str, Any],
    seed: int,
    out: Path | None,
    bags: Sequence[Path] = (),
    options: Sequence[object] = (),
) -> Request[S]:
    """Check all that can be checked at once.

    The learner's settings are `config/pendulum/training/METHOD.yaml`, in which a section named after the robot wins,
    and over that the section `training` of `given`. `options` are the command's further words, for the record.
    """
    given = merge({"training": {}}, given)
    own = given.pop("training")
    if not isinstance(own, Mapping):
        raise UserError(f"bad parameter: training must hold names and values (got {own!r:.60})")
    config = _configure(given, bags)
    if RULES[config.rules].displacements:
        raise UserError(f"there is no training for the {config.rules} rules; use 2024, which has the same mechanism")
    defaults = read_yaml(config_file(f"pendulum/training/{method}.yaml"))
    by_robot = {robot: defaults.pop(robot, {}) for robot in ("acrobot", "pendubot")}
    settings = validate(kind, merge(defaults, by_robot[config.robot], own), "training")
    words = ["athletic", "pendulum", "train", method, "--robot", config.robot, "--rules", config.rules, "--seed", seed]
    words += [*options, *(("--from-bag", *(bag.name for bag in bags)) if bags else ())]
    folder = out or dated_folder(f"{method}-{config.robot}")
    return Request(method, config, settings, seed, tuple(bags), folder, shlex.join(map(str, words)))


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
