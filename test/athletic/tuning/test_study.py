import shutil
import signal
from pathlib import Path

import pytest

from athletic.errors import UserError
from athletic.settings import validate
from athletic.tuning.conduct import ask_simulated
from athletic.tuning.records import Answer, Undo
from athletic.tuning.space import Space
from athletic.tuning.study import Study
from athletic.tuning.subject import Refused


def liking(action):
    return -abs(action["brightness"] - 0.6) - abs(action["colour"] - 3) / 8


def judge(question, _=0):
    return Answer(choice="a" if liking(question.a) > liking(question.b) else "b")


def answer(tuner, count):
    for _ in range(count):
        tuner.record(judge(tuner.advance()))


def test_a_study_learns_tests_blind_and_exports(begin, tmp_path):
    tuner = begin(comparisons=20, blind=4)
    ask_simulated(tuner, judge)
    summary = tuner.summary()
    assert summary["done"] and summary["comparisons"] == 20
    assert liking(summary["best"]) > -0.15
    assert summary["blind"] == {"won": 4, "tied": 0, "lost": 0}
    assert (tmp_path / "study-best.yaml").read_text() == repr(summary["best"])
    questions = [asked.question for asked, _ in tuner.history.answered]
    assert all(max(one.a["brightness"], one.b["brightness"]) <= 0.8 for one in questions)
    assert {one.favourite for one in questions[20:]} == {"a", "b"}


def test_a_study_cut_off_anywhere_resumes_to_the_same_end(begin, tmp_path):
    ask_simulated(begin(comparisons=4, blind=1, seed=3), judge)
    whole = (tmp_path / "study.jsonl").read_bytes()
    for size in range(whole.index(b"\n") + 1, len(whole), 61):
        (tmp_path / f"{size}.jsonl").write_bytes(whole[:size])
        ask_simulated(begin(f"{size}.jsonl", comparisons=4, blind=1), judge)
        lines = (tmp_path / f"{size}.jsonl").read_bytes().splitlines()
        assert [line for line in lines if b"plan" not in line] == [
            line for line in whole.splitlines() if b"plan" not in line
        ]


def test_a_last_answer_without_its_line_break_is_kept(begin, tmp_path):
    whole = Path(__file__).with_name("format_1.jsonl").read_bytes()
    (tmp_path / "study.jsonl").write_bytes(whole.rstrip())
    assert begin().summary()["blind"]["won"] == 1
    assert (tmp_path / "study.jsonl").read_bytes() == whole


def test_ctrl_c_keeps_the_answer_in_hand_and_leaves_the_study_unfinished(begin):
    tuner = begin()
    ask_simulated(tuner, lambda question, _: signal.raise_signal(signal.SIGINT) or judge(question))
    assert (tuner.summary()["comparisons"], tuner.summary()["done"]) == (1, False)


def test_undo_reopens_the_question_and_only_appends(begin):
    tuner = begin()
    answer(tuner, 3)
    question, best = tuner.advance(), tuner.best
    tuner.record(Answer(choice="both_fell"))
    tuner.advance()
    before = tuner.study.path.read_bytes()
    tuner.record(Undo())
    assert tuner.study.path.read_bytes().startswith(before)
    resumed = begin()
    assert (resumed.advance(), resumed.best, resumed.summary()["falls"]) == (question, best, 0)


def test_a_winner_that_falls_in_the_blind_comparison_is_replaced(begin):
    tuner = begin(comparisons=3, blind=2)
    answer(tuner, 3)
    first = tuner.best
    tuner.record(Answer(choice=f"{tuner.advance().favourite}_fell"))
    ask_simulated(tuner, judge)
    assert tuner.best != first
    assert sum(tuner.summary()["blind"].values()) == 2


def test_nothing_is_exported_if_everything_fell(begin, tmp_path):
    tuner = begin(comparisons=3)
    ask_simulated(tuner, lambda *_: Answer(choice="both_fell"))
    assert tuner.done and tuner.best is None
    assert not (tmp_path / "study-best.yaml").exists()


def test_ranges_in_which_everything_is_refused_are_reported(begin, lamp):
    def refuse(action):
        raise Refused("no bulb")

    lamp.prepare = refuse
    with pytest.raises(UserError, match=r"no bulb.*check the ranges"):
        begin().advance()


def test_only_the_study_s_own_export_is_replaced(begin, tmp_path):
    ask_simulated(begin(comparisons=1, blind=0), judge)
    tuner = begin(comparisons=12)
    ask_simulated(tuner, judge)
    assert tuner.out.read_text() == repr(tuner.best)
    tuner.out.write_text("edited")
    with pytest.raises(UserError, match="already exists"):
        begin(comparisons=13)
    assert tuner.out.read_text() == "edited"
    with pytest.raises(UserError, match="study file itself"):
        begin(out=tmp_path / "study.jsonl", overwrite=True)


def test_a_study_is_not_resumed_as_something_else(begin):
    tuner = begin(seed=1)
    with pytest.raises(UserError, match="another process"):
        Study(tuner.study.path)
    with pytest.raises(UserError, match="seed = 1, not 2"):
        begin(seed=2)
    with pytest.raises(UserError, match=r"brightness\.max = 1\.0, not 2\.0"):
        begin(space=validate(Space, {"parameters": {"brightness": {"min": 0, "max": 2}}}))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: "shopping list\n", "not a tuning study"),
        (lambda text: text.replace('"format_version":1', '"format_version":2'), "newer athletic"),
        (lambda text: text + "{]\n", "line 3 is damaged"),
        (lambda text: text + '{"kind":"undo"}\n', "line 3 is damaged: there is no answer"),
        (lambda text: text + '{"kind":"question","a":{},"b":{}}\n', "outside the study's space"),
    ],
)
def test_a_foreign_or_damaged_file_is_named_and_left_alone(begin, change, message):
    path = begin().study.path
    path.write_text(text := change(path.read_text()))
    with pytest.raises(UserError, match=message):
        begin()
    assert path.read_text() == text


def test_the_first_format_still_opens(begin, tmp_path):
    shutil.copy(Path(__file__).with_name("format_1.jsonl"), tmp_path / "study.jsonl")
    tuner = begin()
    assert tuner.advance() is None
    summary = tuner.summary()
    assert (summary["comparisons"], summary["falls"], summary["refused"], summary["done"]) == (3, 1, 1, True)
    assert summary["best"] == {"brightness": 0.6, "colour": 3}
    assert summary["blind"] == {"won": 1, "tied": 0, "lost": 0}
