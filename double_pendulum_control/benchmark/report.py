"""Scores as text for people."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from double_pendulum_control.benchmark.published import PUBLISHED_ROBUSTNESS, published_scores
from double_pendulum_control.benchmark.scoring import Score

if TYPE_CHECKING:
    from double_pendulum_control.benchmark.leaderboard import Board
    from double_pendulum_control.benchmark.robustness import Robustness

_UNITS = {
    "swingup_time": "s",
    "energy": "J",
    "max_torque": "N m",
    "integrated_torque": "N m s",
    "torque_cost": "N^2 m^2 s",
    "torque_smoothness": "N m",
    "velocity_cost": "rad^2/s",
    "uptime": "s",
}


def describe(result: Score, label: str, robot: str, rules: str) -> str:
    """The criteria, and the score among the published entries."""
    lines = [f"{robot}, {rules} rules: {'success' if result.success else 'failure'}, score {result.score:.3f}", ""]
    criteria = {name: value for name, value in result.criteria.items() if name != "success"}
    lines += [f"  {name:20}{value:9.3f} {_UNITS.get(name, '')}" for name, value in criteria.items()]
    return "\n".join([*lines, "", *_ranking(result.score, label, published_scores(rules, robot))])


def describe_robustness(result: "Robustness", label: str, robot: str, rules: str) -> str:
    """The parts, and the score among the published entries."""
    summary = result.summary()
    lines = [f"{robot}, {rules} rules: robustness {summary['score']:.3f}", ""]
    for part, share in summary["parts"].items():
        lines.append(
            f"  {part:20}{share:7.1%}" + (f"   held {summary['held_parts'][part]:6.1%}" if result.held else "")
        )
    if result.held:
        lines += ["", f"  Counting only the episodes that end balanced: {summary['held']:.3f}"]
    published = published_scores(rules, robot, PUBLISHED_ROBUSTNESS)
    return "\n".join([*lines, "", *_ranking(summary["score"], label, published)])


def describe_board(board: "Board") -> str:
    """A table with those columns in which any entry has a figure."""
    scores = ("performance", "robustness", "held")
    columns = [name for name in scores if any(getattr(entry, name) is not None for entry in board.entries)]
    lines = [f"{board.robot}, {board.rules} rules", "".join(f"{name:>13}" for name in columns)]
    for entry in board.entries:
        figures = ("" if (value := getattr(entry, name)) is None else f"{value:.3f}" for name in columns)
        name = f"{entry.name} (published)" if entry.published else f"{entry.name}  <--"
        spread = "".join(f"  {column} {low:.3f} to {high:.3f}" for column, (low, high) in entry.ranges.items())
        lines.append("".join(f"{figure:>13}" for figure in figures) + f"   {name}{spread}")
    return "\n".join(lines + [f"  not run: {reason}" for reason in board.skipped.values()])


def _ranking(score: float, label: str, published: Mapping[str, float]) -> list[str]:
    board = [(value, f"{name} (published)") for name, value in published.items()]
    return [f"  {value:.3f}  {name}" for value, name in sorted([*board, (score, f"{label}  <--")])[::-1]]
