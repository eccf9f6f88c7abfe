"""Scoring a file or a recording, with the mechanism that it belongs to."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from athletic.errors import UserError
from athletic.recording.layout import looks_like_bag
from athletic.recording.reader import read_parameters
from athletic.settings import Settings, merge, validate
from double_pendulum_control.benchmark.rules import RULES, RulesName
from double_pendulum_control.benchmark.scoring import Score, score
from double_pendulum_control.model import Model, Robot, mechanism
from double_pendulum_control.trajectory import read_runs


class _Board(Settings):
    robot: Robot
    rules: RulesName


class Scored(NamedTuple):
    path: Path
    score: Score
    robot: str
    rules: str


def score_stored(path: Path, given: Mapping[str, Any]) -> list[Scored]:
    """One for each run in the file. `given` may name the robot, the rules and a model, or a bag does."""
    runs = read_runs(path)
    recorded = read_parameters(path) if looks_like_bag(path) else {}
    known = merge({"robot": None, "rules": None, "model": {}}, recorded, given)
    for name in ("robot", "rules"):
        if known[name] is None:
            raise UserError(f"{path} does not say which {name} to score it for; give --{name}")
    board = validate(_Board, {name: known[name] for name in _Board.model_fields})
    if recorded.get("robot", board.robot) != board.robot:
        raise UserError(f"{path} is a recording of the {recorded['robot']}, not of the {board.robot}")
    rules = RULES[board.rules]
    stock = mechanism(rules.mechanisms[board.robot]).model_dump()
    model = validate(Model, merge({"model": stock}, known)["model"], "model")
    try:
        return [Scored(path, score(run, model, rules), board.robot, board.rules) for run in runs]
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
