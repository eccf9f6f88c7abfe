import json

import pytest
from typer.testing import CliRunner

from athletic.errors import UserError
from athletic.tuning.cli import app
from athletic.tuning.comparisons import MAX_ROWS, fit_comparisons
from athletic.tuning.space import load_space

HEADER = "a_brightness,a_colour,b_brightness,b_colour,preferred\n"
PLAIN = HEADER + "0.5,2,0.25,7,b\n0.25,7,0.75,4,a\n0.5,2,0.75,4,tie\n"


def fit(tmp_path, space, text):
    (tmp_path / "answers.csv").write_text(text)
    return fit_comparisons(tmp_path / "answers.csv", space)


def test_the_published_posterior(reference_data):
    arguments = ["fit", str(reference_data / "biped/comparisons.csv"), "--space", "amber3m-paper", "--json"]
    result = json.loads(CliRunner().invoke(app, arguments).stdout)
    expected = json.loads((reference_data / "biped/expected.json").read_text())
    assert result["best"] == expected["best_action"]
    for ours, theirs in zip(result["actions"], expected["actions"], strict=True):
        assert ours["action"] == theirs["action"]
        assert (ours["mean"], ours["std"]) == pytest.approx(
            (theirs["posterior_mean"], theirs["posterior_std"]), abs=1e-8
        )


def test_a_spreadsheet_s_file_reads_as_the_plain_one(tmp_path, space):
    saved = (
        "\ufeffLamp trials\r\n\r\nPreferred;A brightness;a_colour;b_brightness;b_colour;note\r\n"
        "B ;0,5;2;0,25;7;nice\r\n;;;;;\r\n# lunch\r\nA;0,25;7;0,75;4;\r\nTie;0,5;2;0,75;4;\r\n"
    )
    result = fit(tmp_path, space, PLAIN)
    assert result["best"] == {"brightness": 0.25, "colour": 7}
    assert [row["action"]["colour"] for row in result["actions"]] == [2, 7, 4]
    assert fit(tmp_path, space, saved) == result


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER, "no rows"),
        (PLAIN.replace("tie", "1"), "line 4: preferred is '1'"),
        (PLAIN.replace("0.75,4,a", "75,4,a"), "line 3: b_brightness is 75, but the space allows 0 to 1"),
        (PLAIN.replace("0.75,4,a", "0.75,4.5,a"), "whole numbers"),
        (PLAIN.replace("preferred", "winner"), "lacks preferred"),
        (HEADER + "0.5,2,0.25,7,b\n" * (MAX_ROWS + 1), "at most"),
    ],
    ids=range(6),
)
def test_bad_answers_are_named(tmp_path, space, text, message):
    with pytest.raises(UserError, match=message):
        fit(tmp_path, space, text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("parameters: {x: {min: 1, max: 1}}", "must be above min"),
        ("parameters: {x: {min: 0, max: .inf}}", "finite"),
        ("parameters: {x: {min: 0, max: 1, step: 1.0e-9}}", "step must divide"),
        ("parameters: {x: {min: 0, max: 1.5, integer: true}}", "whole"),
        ("parameters: {x: {min: 0, maximum: 1}}", "Did you mean 'max'"),
        ("parameters: {}", "at least 1"),
        ("{node: my node, parameters: {x: {min: 0, max: 1}}}", "not a ROS name"),
    ],
)
def test_bad_spaces_are_named(tmp_path, text, message):
    (tmp_path / "space.yaml").write_text(text)
    with pytest.raises(UserError, match=message):
        load_space(str(tmp_path / "space.yaml"))
