import json
import math

import numpy as np
import pytest

from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.benchmark.scoring import score
from double_pendulum_control.benchmark.stored_runs import score_stored
from double_pendulum_control.model import mechanism
from double_pendulum_control.trajectory import Trajectory

from launching import athletic, athletic_json

MODEL = mechanism("C.1")


def lifted(up, seconds=10):
    """One row a second, at 1 rad/s and 2 N m on the elbow, upright in the given rows."""
    state = np.zeros((seconds + 1, 4))
    state[list(up), 0], state[:, 3] = math.pi, 1.0
    return Trajectory(np.arange(seconds + 1.0), state, np.tile([0.0, 2.0], (seconds + 1, 1)))


def test_published_scores(reference_data):
    entries = json.loads((reference_data / "pendulum/expected.json").read_text())
    assert entries
    for entry in entries:
        board = {"robot": entry["robot"], "rules": entry["rules"]}
        result = score_stored(reference_data / "pendulum" / entry["file"], board)[0].score
        assert result.score == pytest.approx(entry["score"], abs=1e-9)
        assert result.criteria == pytest.approx(entry["criteria"], abs=1e-9)


def test_scores_worked_by_hand():
    run = lifted(range(3, 11))
    linear = 1 - 0.2 * 3 / 10 - 0.1 * 2 / 6 - 0.1 * 20 / 60 - 0.1 * 40 / 360 - 0.2 * 10 / 1000
    saturating = 1 - sum(math.tanh(math.pi * share) for share in (3 / 20, 40 / 20, 10 / 400)) / 5
    assert score(run, MODEL, RULES["2023"]).score == pytest.approx(linear)
    assert score(run, MODEL, RULES["2024"]).score == pytest.approx(saturating)


@pytest.mark.parametrize(
    ("run", "success"),
    [(lifted(range(3, 10)), True), (lifted([*range(3, 9), 10]), False), (lifted(range(3, 10), seconds=9), False)],
    ids=["the last row is ignored", "down in the last but one", "ends early"],
)
def test_success(run, success):
    result = score(run, MODEL, RULES["2023"])
    assert (result.success, result.score > 0, "swingup_time" in result.criteria) == (success,) * 3


def test_uptime():
    result = score(lifted([*range(5, 20), *range(30, 45)], seconds=60), MODEL, RULES["2025"])
    assert (result.score, result.criteria["uptime"], result.criteria["swingups"]) == (0.5, 30, 2)


def test_the_command_averages_runs_and_reads_a_spreadsheets_file(tmp_path):
    lifted(range(3, 11)).write_csv(good := tmp_path / "good.csv")
    lifted([]).write_csv(failed := tmp_path / "failed.csv")
    rows = [";".join(line.split(",")[::-1]).replace(".", ",").upper() for line in good.read_text().splitlines()]
    (saved := tmp_path / "saved.csv").write_text(
        "\r\n".join(["Run 1;;", "", *rows[:4], ";;;;;;", *rows[4:]]), "utf-8-sig"
    )
    result = athletic_json("pendulum", "score", good, saved, failed, "--robot", "acrobot", "--rules", "2023")
    alone = score(lifted(range(3, 11)), MODEL, RULES["2023"])
    assert [run["score"] for run in result["runs"]] == [alone.score, alone.score, 0]
    assert (result["score"], result["success"]) == (pytest.approx(2 / 3 * alone.score), False)
    assert result["criteria"] == alone.criteria


def test_a_broken_file_gives_one_line(tmp_path):
    lifted([]).write_csv(path := tmp_path / "run.csv")
    path.write_text(path.read_text()[:-12])
    result = athletic("pendulum", "score", path, "--robot", "acrobot", "--rules", "2023", "--json")
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert "line 12" in result.stderr
