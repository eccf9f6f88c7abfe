"""Our controllers and the user's, scored beside the published entries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Any

from athletic.errors import UserError
from athletic.learning.policy_file import UnfitPolicy
from athletic.progress import Show
from athletic.settings import merge
from double_pendulum_control.benchmark.episode import run_episode
from double_pendulum_control.benchmark.published import PUBLISHED_ROBUSTNESS, published_scores
from double_pendulum_control.benchmark.robustness import check_sweepable, measure_seeds, total
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.benchmark.scoring import score
from double_pendulum_control.config import PendulumConfig, configure
from double_pendulum_control.controllers import SHIPPED, check_controller
from double_pendulum_control.loop import ControlLoop

RANKED = ("mpc", "tvlqr", *SHIPPED)


@dataclass(frozen=True)
class Entry:
    name: str
    published: bool
    performance: float
    robustness: float | None = None
    held: float | None = None
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    """The least and the greatest of those figures that are means over several seeds."""


@dataclass
class Board:
    robot: str
    rules: str
    entries: list[Entry] = field(default_factory=list)
    """The best performance first."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Policies that were made for another robot or mechanism, and why they do not fit."""


def run_boards(
    given: Mapping[str, Any], ours: Sequence[str], own: Sequence[str], seed: int, show: Show, seeds: int = 1
) -> list[Board]:
    """One board for the robot that `given` names, or one for each. Figures are means over `seeds` from `seed` up."""
    names = list(dict.fromkeys([*ours, *own]))
    if not names:
        raise UserError("there is nothing to run: give --controller with --only")
    robot = merge({"robot": None}, given)["robot"]
    boards, pending = [], []
    for each in [robot] if robot else ["acrobot", "pendubot"]:
        config = configure(merge(given, {"robot": each}))
        if not RULES[config.rules].displacements:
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
        figures = _measure(config, range(seed, seed + seeds), partial(advance, index))
        ranges = {name: (min(values), max(values)) for name, values in figures.items() if len(values) > 1}
        means = {name: fmean(values) for name, values in figures.items()}
        board.entries.append(Entry(config.controller, False, ranges=ranges, **means))
        board.entries.sort(key=lambda entry: -entry.performance)
    return boards


def _measure(config: PendulumConfig, seeds: Sequence[int], show: Show) -> dict[str, list[float]]:
    """Each of an entry's figures, for each seed that can change it."""
    rules, loop, scores = RULES[config.rules], ControlLoop(config), []
    for seed in seeds if rules.displacements else seeds[:1]:
        seeded = config.model_copy(update={"sensors": config.sensors.model_copy(update={"seed": seed})})
        scores.append(score(run_episode(seeded, loop=loop), config.plant, rules).score)
        show(len(scores) / len(seeds) if rules.displacements else 0.0, "")
    if rules.displacements:
        return {"performance": scores}
    results = measure_seeds(config, seeds, show)
    held = [total(each.held) for each in results if each.held]
    figures = {"performance": scores, "robustness": [total(each.successes) for each in results]}
    return figures | ({"held": held} if held else {})


def _published(config: PendulumConfig) -> list[Entry]:
    robustness = published_scores(config.rules, config.robot, PUBLISHED_ROBUSTNESS)
    performance = published_scores(config.rules, config.robot)
    return [Entry(name, True, value, robustness.get(name)) for name, value in performance.items()]
