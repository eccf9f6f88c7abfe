"""Random search and ARS, on tasks whose best policy is known."""

import json
import os
import signal
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from athletic import parallel
from athletic.errors import UserError
from athletic.learning import training_run
from athletic.learning.gym_task import load_actor, returns
from athletic.learning.policy_file import PolicyFile
from athletic.learning.request import Request
from athletic.learning.search.any_task import GymTask, train_on
from athletic.learning.search.policy import Policy, PolicyFamily, act
from athletic.learning.search.rollouts import Episode, Job, rollouts
from athletic.learning.search.settings import STRATEGIES, search_settings
from athletic.learning.search.strategy import Search, draw, learn, prune
from athletic.learning.search.trainer import Trainer

ALL = [(method, name) for method, names in STRATEGIES.items() for name in names]
SMALL = {"episodes": 40, "batch": 4, "top": 2, "horizon": 20, "judge_every": 20, "judged": 1}


class Imitation:
    """Pays for acting as a known affine policy does."""

    observations, actions = 2, 1
    inputs = np.array([[-1.0, 0.5], [0.0, -1.0], [1.0, 1.0], [0.5, 0.0]])

    def rollout(self, job):
        actions = np.array([act(job.policy, row, 0.0) for row in self.inputs])
        wanted = np.tanh(self.inputs @ [0.6, -0.4] + 0.3)
        return Episode.of(-float(np.square(actions[:, 0] - wanted).sum()), self.inputs, actions)


def trained(task, settings, seed=0):
    trainer = Trainer(task, settings, seed)
    while not trainer.finished:
        trainer.advance(lambda jobs: list(map(task.rollout, jobs)))
    return trainer


@pytest.mark.parametrize(("method", "strategy"), ALL)
def test_every_strategy_finds_a_known_policy_within_its_episodes(method, strategy):
    trainer = trained(Imitation(), search_settings(method, {"strategy": strategy, "episodes": 1000}))
    np.testing.assert_allclose(trainer.best.weights[0], [0.6, -0.4, 0.3], atol=0.12)
    assert 950 < trainer.episodes <= 1000


def test_a_network_learns_what_an_affine_policy_cannot():
    class Vee(Imitation):
        observations = 1

        def rollout(self, job):
            inputs = np.linspace(-1, 1, 5)[:, None]
            actions = np.array([act(job.policy, row, 0.0) for row in inputs])
            return Episode.of(-float(np.square(actions - (np.abs(inputs) - 0.5)).sum()), inputs, actions)

    affine, network = (
        trained(Vee(), search_settings("ars", {"strategy": "v1", "form": form, "hidden": 6, "episodes": 2000}))
        for form in ("affine", "network")
    )
    assert affine.best_return < -0.69 and network.best_return > -0.3


def test_the_ars_step_is_the_papers():
    settings = search_settings("ars", {"batch": 3, "top": 2, "noise": 0.5, "step": 0.1})
    search = Search(np.zeros(3), np.full(3, 0.5))
    offsets = 0.5 * np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]])
    learn(search, settings, offsets, np.array([5.0, 1.0, 2.0, 0.0, 3.0, 7.0]), 0.0)
    np.testing.assert_allclose(search.centre, 0.1 / (2 * np.std([5, 1, 3, 7])) * np.array([5 - 1, 0, 3 - 7]))


@given(st.sampled_from(ALL), st.floats(-1e6, 1e6))
def test_equal_returns_move_nothing(choice, value):
    settings = search_settings(choice[0], {"strategy": choice[1]})
    search = Search(np.ones(4), np.full(4, settings.noise), value)
    offsets = draw(search, settings, np.random.default_rng(0))
    with np.errstate(all="raise", under="ignore"):
        learn(search, settings, offsets, np.full(len(offsets), value), 0.5)
    assert (search.centre == 1).all() and (search.spread > 0).all()


def test_schedules_and_pruning():
    def spread_after(strategy, earned, progress):
        search = Search(np.zeros(1), np.full(1, 0.3), 0.0)
        settings = search_settings("random-search", {"strategy": strategy, "noise": 0.3, "fine": 0.1})
        learn(search, settings, np.ones((1, 1)), np.array([earned]), progress)
        return search.spread[0]

    assert spread_after("adaptive-step", -1, 0) < 0.3 < spread_after("adaptive-step", 1, 0)
    assert [spread_after("coarse-fine", 1, progress) for progress in (0.1, 0.9)] == pytest.approx([0.3, 0.03])
    settings = search_settings("random-search", {"strategy": "many-starts", "pruned_by": 0.3})
    starts = [Search(np.zeros(1), np.ones(1), merit) for merit in (3, 7, 0, 5, 1, 6, 2, 4)]
    left = [[start.merit for start in prune(starts, settings, progress)] for progress in (0.11, 0.21, 0.3, 1)]
    assert left == [[7, 6, 5, 4], [7, 6], [7], [7]]


@given(st.sampled_from(["affine", "clock", "clock-affine", "network", "clock-network"]), st.integers(0, 999))
def test_a_policy_computes_its_formula(form, seed):
    random = np.random.default_rng(seed)
    family = PolicyFamily(search_settings("ars", {"form": form, "hidden": 4, "frequency": 1.5, "feedback": 0.5}), 3, 2)
    vector, (mean, observation), time = random.normal(size=family.size), random.normal(size=(2, 3)), random.random()
    deviation = random.uniform(0.5, 2, 3)
    seen = [] if form == "clock" else 0.5 * (observation - mean) / deviation
    clock = [np.sin(3 * np.pi * time), np.cos(3 * np.pi * time)] if "clock" in form else []
    inputs = np.array([*seen, *clock, 1])
    if "network" in form:
        hidden = np.maximum(inputs @ vector[: 4 * len(inputs)].reshape(-1, 4), 0)
        outputs = np.append(hidden, 1) @ vector[4 * len(inputs) :].reshape(5, 2)
    else:
        outputs = inputs @ vector.reshape(-1, 2)
    policy = Policy.from_arrays(family.policy(vector, mean, deviation).to_arrays(), 3, 2)
    np.testing.assert_allclose(act(policy, observation, time), np.tanh(outputs), atol=1e-4)
    assert not act(family.policy(family.start(random), mean, deviation), observation, time).any()


def test_a_bonus_for_staying_alive_can_be_taken_off():
    class Idler(Imitation):
        """Lasting longer pays, but only by the bonus."""

        def rollout(self, job):
            action = act(job.policy, np.zeros(2), 0.0)
            steps = round(20 - 15 * action[0])
            return Episode.of(steps + action[0], np.zeros((steps, 2)), np.tile(action, (steps, 1)))

    def last_action(bonus):
        trainer = Trainer(Idler(), search_settings("ars", {"strategy": "v1", "bonus": bonus, "judge_every": 1}), 0)
        figures = [trainer.advance(lambda jobs: list(map(Idler().rollout, jobs))) for _ in range(15)]
        return (20 - figures[-1]["return"]) / 14

    assert last_action(0) < -0.3 and last_action(1) > 0.3


def test_cartpole_is_solved_and_the_file_runs_in_plain_gymnasium(tmp_path):
    given = {"episodes": 300, "batch": 4, "noise": 0.1, "step": 0.1, "horizon": 200, "judge_every": 30, "judged": 3}
    figures = train_on("CartPole-v1", Request("ars", given, 1, tmp_path, until=500))
    environment = gymnasium.make("CartPole-v1")
    assert np.mean(returns(environment, load_actor(figures["policy"], environment), range(3))) > 400
    assert figures["episodes"] < 250
    assert {"episodes/weight_size", "episodes/action_saturation"} < set((tmp_path / "curves.png").read_text().split())


def test_a_rollout_earns_what_its_exported_policy_does():
    task = GymTask("Pendulum-v1")
    policy = Policy(np.array([3, 1]), np.array([[0.3, -0.5, -0.2, 0.1]], np.float32), 0.0)
    expected = returns(gymnasium.make("Pendulum-v1"), task.layout.actor(policy.to_arrays()), [5])
    assert [task.rollout(Job(policy, 5)).reward] == pytest.approx(expected, rel=1e-3)


@pytest.fixture(scope="module", autouse=True)
def no_plots():
    """Drawing takes longer than these searches do."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("athletic.learning.curves.plot_curves", lambda curves, path: path.write_text(" ".join(curves)))
        yield


def outcome(folder, **options):
    figures = train_on("Pendulum-v1", Request("ars", SMALL, 3, folder, **options))
    return PolicyFile.read(Path(figures["policy"])).arrays["layer0.weight"].tolist(), figures["mean_return"]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parallel, "cores", lambda: 1)
        return outcome(tmp_path_factory.mktemp("run"))


def test_the_number_of_cores_changes_nothing(undisturbed, tmp_path, monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 3)
    assert outcome(tmp_path) == undisturbed and np.any(undisturbed[0])


@pytest.mark.parametrize("how", ["Ctrl-C", "crash"])
def test_a_resumed_search_ends_as_an_undisturbed_one(undisturbed, tmp_path, monkeypatch, how):
    advance = Trainer.advance

    def disturbed(trainer, roll):
        figures = advance(trainer, roll)
        if trainer.updates == 3:
            signal.raise_signal(signal.SIGINT) if how == "Ctrl-C" else sys.exit()
        return figures

    with monkeypatch.context() as patch, pytest.raises((training_run.Interrupted, SystemExit)):
        patch.setattr(Trainer, "advance", disturbed)
        save = training_run.TrainingRun.checkpoint
        patch.setattr(training_run.TrainingRun, "checkpoint", lambda run, state: save(run, state, now=True))
        outcome(tmp_path)
    updates = []
    monkeypatch.setattr(Trainer, "advance", lambda one, roll: updates.append(one.updates) or advance(one, roll))
    assert outcome(tmp_path) == undisturbed
    assert updates[0] == (3 if how == "Ctrl-C" else 2)


def test_a_killed_worker_or_a_broken_reward_gives_one_error(monkeypatch):
    class Broken(Imitation):
        def rollout(self, job):
            if job.seed == 1:
                os.kill(os.getpid(), signal.SIGKILL)
            return Episode.of(np.nan, self.inputs, self.inputs)

    monkeypatch.setattr(parallel, "cores", lambda: 2)
    for seed, message in ((1, "a worker was killed"), (2, "not finite")):
        with rollouts(Broken()) as roll, pytest.raises(UserError, match=message):
            roll([Job(None, seed)])


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        ({"strategy": "v3"}, {}, "Did you mean|Valid: v1"),
        ({"top": 99}, {}, "more than the batch"),
        ({"episodes": 5}, {}, "only 5 are allowed"),
        ({"form": "clock"}, {}, "does not tell the time"),
        ({"v2-t": 3}, {}, "must hold names and values"),
        ({}, {"until": float("nan")}, "--until"),
        ({}, {"cluster": "local"}, "HOST:PORT"),
    ],
)
def test_bad_requests_are_refused_before_a_folder_is_made(tmp_path, given, options, message):
    with pytest.raises(UserError, match=message):
        train_on("Pendulum-v1", Request("ars", given, 0, tmp_path / "run", **options))
    assert not (tmp_path / "run").exists()


def test_two_ray_nodes_give_the_same_result_though_a_worker_is_killed(undisturbed, tmp_path, monkeypatch):
    pytest.importorskip("ray")
    from launching import athletic_json
    from ray_cluster import LOOPBACK, two_nodes

    # An episode in a worker leaves the mark of its node, and the very first kills its worker.
    (tmp_path / "fragile.py").write_text(f"""
import os, pathlib, sys, gymnasium
from gymnasium.envs.classic_control import PendulumEnv

class Fragile(PendulumEnv):
    def reset(self, **options):
        if "worker" in sys.argv[0]:
            pathlib.Path({str(tmp_path)!r}, f"node{{os.getppid()}}").touch()
            try:
                pathlib.Path({str(tmp_path)!r}, "killed").touch(exist_ok=False)
                os.kill(os.getpid(), 9)
            except FileExistsError:
                pass
        return super().reset(**options)

gymnasium.register("Fragile-v0", Fragile, max_episode_steps=200)
""")
    (tmp_path / "small.yaml").write_text(json.dumps(SMALL))
    for name, value in (LOOPBACK | {"PYTHONPATH": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)
    words = "train", "ars", "--env", "fragile:Fragile-v0", "--params", tmp_path / "small.yaml", "--seed", 3
    with two_nodes() as (address, _):
        figures = athletic_json(*words, "--out", tmp_path / "run", "--cluster", address)
    assert (tmp_path / "killed").exists() and len(list(tmp_path.glob("node*"))) == 2
    weights = PolicyFile.read(Path(figures["policy"])).arrays["layer0.weight"].tolist()
    assert (weights, figures["mean_return"]) == undisturbed
