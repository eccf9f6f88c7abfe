"""The files in stored/ were written at format version 1. They are never made again: a later version must open them.

A recording and a study are kept likewise, beside the tests of their readers.
"""

import json
import shutil
from pathlib import Path

import gymnasium
import pytest

from athletic import cli
from athletic.learning.gym_task import load_actor
from athletic.learning.journal import Journal
from biped_preference.gait_file import load_gait


@pytest.fixture(autouse=True)
def among_copies(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("stored"), tmp_path / "stored"))


def train(command, capsys):
    cli.build()(["train", *command.split(), "--json"], standalone_mode=False)
    return json.loads(capsys.readouterr().out)


def test_a_policy_still_balances_its_pole():
    environment = gymnasium.make("CartPole-v1")
    act, observation = load_actor("ars/policy.safetensors", environment), environment.reset(seed=0)[0]
    for _ in range(200):
        observation, _, fell, *_ = environment.step(act(observation))
        assert not fell


def test_an_interrupted_search_ends_as_an_unbroken_one_does(capsys):
    resumed, whole = (train(f"ars --env CartPole-v1 --episodes 300 --out {out}", capsys) for out in ("ars", "whole"))
    assert resumed["steps"] == whole["steps"] > 26_865


def test_a_finished_training_of_sac_reports_its_result_again(capsys):
    figures = train("sac --env Pendulum-v1 --steps 400 --params sac.yaml --out sac", capsys)
    assert (figures["steps"], figures["mean_return"]) == (400, pytest.approx(-1455, abs=1))


def test_a_journal_keeps_its_rows():
    journal = Journal(Path("steps.journal"), 3)
    journal.close()
    assert journal.earlier.tolist() == [[1, 2.5, -3], [4, 5, 6e-9]]


def test_a_gait_is_still_fit_to_walk():
    assert load_gait(Path("gait.json")).action.speed == 0.55
