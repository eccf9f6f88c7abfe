"""Answers that were collected elsewhere, in a CSV file, and the published model's fit to them."""

import csv
from pathlib import Path
from typing import Any

import numpy as np

from athletic import tables
from athletic.errors import UserError
from athletic.learning.preference.evidence import Evidence, Preference
from athletic.learning.preference.learner import Learner
from athletic.tuning.records import SIDES
from athletic.tuning.space import Space

MAX_ROWS = 2000
MAX_FILE_BYTES = 5_000_000

_ANSWERS: dict[str, Preference] = {"a": "a", "b": "b", "tie": "tie"}


def fit_comparisons(path: Path, space: Space) -> dict[str, Any]:
    """The best action, and the posterior at each distinct one in order of first appearance."""
    learner = Learner(read_comparisons(path, space))
    actions = learner.evidence.actions
    mean, deviation = learner.models[0][1].marginals(actions)
    rows = zip(map(space.named, actions), mean.tolist(), deviation.tolist(), strict=True)
    return {
        "best": space.named(learner.ranking()[0]),
        "actions": [dict(zip(("action", "mean", "std"), row, strict=True)) for row in rows],
    }


def read_comparisons(path: Path, space: Space) -> Evidence:
    """The columns are a_NAME and b_NAME for each parameter, and `preferred`."""
    if path.is_file() and path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(f"{path}: a file of comparisons may hold at most {MAX_FILE_BYTES // 10**6} MB")
    ranges = {f"{side}_{name}": one for side in SIDES for name, one in space.parameters.items()}
    columns = {name: [tables._plain_name(name)] for name in ranges}
    numbers = tables.read_columns(path, columns)
    table = np.column_stack([numbers[name] for name in columns])
    if len(table) > MAX_ROWS:
        raise UserError(f"{path} has {len(table)} comparisons; at most {MAX_ROWS} can be fitted")
    evidence = Evidence(space.domain())
    for row, (line, answer) in zip(table, _answers(path, columns), strict=True):
        for value, (name, one) in zip(row, ranges.items(), strict=True):
            if not one.contains(value) or (one.integer and value % 1):
                allowed = f"{'whole numbers from ' * one.integer}{one.min:g} to {one.max:g}"
                raise UserError(f"{path}, line {line}: {name} is {value:.12g}, but the space allows {allowed}")
        if answer.strip().lower() not in _ANSWERS:
            raise UserError(f"{path}, line {line}: preferred is {answer!r:.40}; it must be a, b or tie")
        a, b = row.reshape(2, -1)
        evidence.compare(a, b, _ANSWERS[answer.strip().lower()])
    return evidence


def _answers(path: Path, columns: tables.Columns) -> list[tuple[int, str]]:
    """The line number and the `preferred` cell of each row that `read_columns` took numbers from."""
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        header, separator, width, places = tables._find_header(path, stream, {**columns, "": ["preferred"]}, ())
        number = places[next(iter(columns))]
        reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
        return [
            (header + reader.line_num, cells[places[""]])
            for cells in reader
            if len(cells) >= width and any(map(str.isdigit, cells[number])) and not tables._is_comment(cells, width)
        ]
