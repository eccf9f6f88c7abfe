"""Answers that were collected elsewhere, in a CSV file, and the published model's fit to them."""

from pathlib import Path
from typing import Any

import numpy as np

from athletic import tables
from athletic.errors import UserError
from athletic.learning.preference.evidence import Evidence, Preference
from athletic.learning.preference.learner import Learner
from athletic.paths import check_file
from athletic.tuning.records import SIDES
from athletic.tuning.space import Space

MAX_ROWS = 2000
MAX_FILE_BYTES = 5_000_000

_ANSWERS: tuple[Preference, ...] = ("a", "b", "tie")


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
    check_file(path, "comparisons", MAX_FILE_BYTES)
    ranges = {f"{side}_{name}": one for side in SIDES for name, one in space.parameters.items()}
    columns = {name: [name] for name in (*ranges, "preferred")}
    numbers = tables.read_columns(path, columns, words={"preferred": _ANSWERS}, lines=True)
    table = np.column_stack([numbers[name] for name in ranges])
    if len(table) > MAX_ROWS:
        raise UserError(f"{path} has {len(table)} comparisons; at most {MAX_ROWS} can be fitted")
    evidence = Evidence(space.domain())
    for row, line, answer in zip(table, numbers[tables.LINE].astype(int), numbers["preferred"], strict=True):
        for value, (name, one) in zip(row, ranges.items(), strict=True):
            if not one.contains(value) or (one.integer and value % 1):
                allowed = f"{'whole numbers from ' * one.integer}{one.min:g} to {one.max:g}"
                raise UserError(f"{path}, line {line}: {name} is {value:.12g}, but the space allows {allowed}")
        a, b = row.reshape(2, -1)
        evidence.compare(a, b, _ANSWERS[int(answer)])
    return evidence
