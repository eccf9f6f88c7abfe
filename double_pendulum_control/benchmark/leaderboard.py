"""Our controllers and the user's, scored beside the published entries."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from athletic.errors import UserError
from athletic.settings import merge
from double_pendulum_control.benchmark.episode import run_episode
from double_pendulum_control.benchmark.published import PUBLISHED_ROBUSTNESS, published_scores
from double_pendulum_control.benchmark.robustness import check_sweepable, measure_robustness
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.benchmark.scoring import score
from double_pendulum_control.config import PendulumConfig, configure
from double_pendulum_control.controllers import SHIPPED, check_controller
from double_pendulum_control.controllers.policy_files import UnfitPolicy

RANKED = ("tvlqr", *SHIPPED)


@dataclass(frozen=True)
class Entry:
    name: str
    published: bool
    performance: float
    robustness: float | None = None
    held: float | None = None


@dataclass
class Board:
    robot: str
    rules: str
    entries: list[Entry] = field(default_factory=list)
    """The best performance first."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Policies that were made for another robot or mechanism, and why they do not fit."""


def run_boards(
    given: Mapping[str, Any], ours: Sequence[str], own: Sequence[str], seed: int, show: Callable[[float, str], None]
) -> list[Board]:
    """One board for the robot that `given` names, or one for each."""
    names = list(dict.fromkeys([*ours, *own]))
    if not names:
        raise UserError("there is nothing to run: give --controller with --only")
    robot = merge({"robot": None}, given)["robot"]
    boards, pending = [], []
    for each in [robot] if robot else ["acrobot", "pendubot"]:
        config = configure(merge(given, {"robot": each}))
        check_sweepable(config)
        boards.append(board := Board(config.robot, config.rules, _published(config)))
        for name in names:
            entrant = configure(merge(given, {"robot": each, "controller": name}))
            try:
                check_controller(entrant)
                pending.append((board, entrant))
            except UnfitPolicy as reason:
                board.skipped[name] = str(reason)
    for name in own:
        if all(name in board.skipped for board in boards):
            raise UserError(boards[0].skipped[name])

    def advance(index: int, share: float, _: str) -> None:
        show((index + share) / len(pending), f"{pending[index][1].robot}, {pending[index][1].controller}")

    for index, (board, config) in enumerate(pending):
        performance = score(run_episode(config), config.plant, RULES[config.rules]).score
        robustness = measure_robustness(config, seed, partial(advance, index)).summary()
        board.entries.append(Entry(config.controller, False, performance, robustness["score"], robustness.get("held")))
        board.entries.sort(key=lambda entry: -entry.performance)
    return boards


def _published(config: PendulumConfig) -> list[Entry]:
    robustness = published_scores(config.rules, config.robot, PUBLISHED_ROBUSTNESS)
    performance = published_scores(config.rules, config.robot)
    return [Entry(name, True, value, robustness.get(name)) for name, value in performance.items()]
