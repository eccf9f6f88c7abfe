import itertools
import os
import resource
import signal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file

from athletic.errors import UserError
from athletic.learning.policy_file import PolicyFile, PolicyInfo
from athletic.learning.request import Request
from athletic.learning.training_run import CHECKPOINT_INTERVAL, Interrupted, training_run
from athletic.parallel import workers

INFO = PolicyInfo(method="m", form="f", robot="r", observation=["x"], action=["u"], rate=50, command="c", seed=3)


def count(folder, stop=None, configuration=None):
    """Counts to 100, and a turn takes a tenth of the time between checkpoints. `stop` is called in turn 35."""
    now = [0.0]
    with training_run(folder, "counting", configuration or {"to": 100}, clock=lambda: now[0]) as run:
        state = run.resumed or {"turn": 0, "sums": {"all": np.zeros(2)}}
        first = state["turn"]
        while state["turn"] < 100:
            state["turn"] += 1
            state["sums"]["all"] += state["turn"]
            now[0] += CHECKPOINT_INTERVAL / 10
            run.log(state["turn"], {"turns/square": state["turn"] ** 2})
            if stop and state["turn"] == 35:
                stop()
            run.checkpoint(lambda: state)
    return first, state["sums"]["all"][0], run


def crash():
    raise MemoryError


@pytest.mark.parametrize(
    ("stop", "error", "resumes_at"),
    [
        (lambda: os.kill(os.getpid(), signal.SIGINT), Interrupted, 35),
        (lambda: os.kill(os.getpid(), signal.SIGTERM), Interrupted, 35),
        (crash, MemoryError, 30),
    ],
    ids=["Ctrl-C", "terminated", "crashed"],
)
def test_a_training_resumes_with_its_curves_and_its_time(tmp_path, stop, error, resumes_at):
    with pytest.raises(error):
        count(tmp_path, stop)
    first, total, run = count(tmp_path)
    assert (first, total, run.seconds) == (resumes_at, 5050, 10 * CHECKPOINT_INTERVAL)
    assert run.curves["turns/square"] == [[turn, turn**2] for turn in range(1, 101)]
    (events,) = tmp_path.glob("events.out.tfevents.*")
    assert events.read_bytes().count(b"turns/square") == 100
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize("room", [0, 100, 1000, 3000])
def test_a_full_disk_ends_a_training_and_keeps_its_checkpoint(tmp_path, room):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    try:
        with pytest.raises(OSError, match="too large"):
            count(tmp_path, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1])))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    first, total, _ = count(tmp_path)
    assert first >= 30
    assert total == 5050


def test_a_folder_that_holds_something_else_is_left_alone(tmp_path):
    (tmp_path / "policy.safetensors").write_text("mine")
    with pytest.raises(UserError, match="is not empty"):
        count(tmp_path)
    with pytest.raises(UserError, match="another training is running"):
        count(tmp_path / "run", lambda: count(tmp_path / "run"))
    with pytest.raises(UserError, match="with to = 100, not 7"):
        count(tmp_path / "run", configuration={"to": 7})
    (tmp_path / "run/checkpoint.safetensors").write_bytes(b"")
    with pytest.raises(UserError, match=r"checkpoint\.safetensors is damaged"):
        count(tmp_path / "run")
    assert (tmp_path / "policy.safetensors").read_text() == "mine"


@pytest.fixture(scope="module")
def policy(tmp_path_factory):
    path = tmp_path_factory.mktemp("policy") / "policy.safetensors"
    PolicyFile(INFO, {"weight": np.arange(200.0).reshape(2, 100).T}).write(path)
    return path


def test_a_policy_is_plain_safetensors(policy):
    assert PolicyFile.read(policy).info == INFO
    np.testing.assert_array_equal(load_file(policy)["weight"], np.arange(200.0).reshape(2, 100).T)


@given(st.data())
def test_a_damaged_policy_is_refused(policy, data):
    whole, damaged = policy.read_bytes(), policy.with_name("damaged.safetensors")
    place = data.draw(st.integers(0, len(whole) - 1))
    flipped = whole[:place] + bytes([whole[place] ^ 1 << data.draw(st.integers(0, 7))]) + whole[place + 1 :]
    damaged.write_bytes(data.draw(st.sampled_from([whole[:place], flipped])))
    with pytest.raises(UserError, match=r"damaged\.safetensors"):
        PolicyFile.read(damaged)


def test_other_files_are_named_for_what_they_are(tmp_path):
    count(tmp_path)
    save_file({"weight": np.ones(2)}, tmp_path / "foreign")
    save_file({}, tmp_path / "newer", {"format": "athletic policy", "version": "2"})
    causes = {"checkpoint.safetensors": "athletic checkpoint", "foreign": "another program", "newer": "update athletic"}
    for name, cause in (causes | {"absent": "no such policy file"}).items():
        with pytest.raises(UserError, match=cause):
            PolicyFile.read(tmp_path / name)
    with pytest.raises(UserError, match="NaN or infinity"):
        PolicyFile(INFO, {"weight": np.array([np.nan])}).write(tmp_path / "broken")


def test_workers_keep_the_order_and_pass_errors_on():
    def work(number):
        if number > 20:
            raise UserError("too many")
        return number**2

    with workers(work) as run:
        results = run(range(30))
        assert list(itertools.islice(results, 21)) == [number**2 for number in range(21)]
        with pytest.raises(UserError, match="too many"):
            next(results)


def test_a_run_is_not_resumed_on_another_recording_of_the_same_name(tmp_path):
    def begin(day):
        with Request("sac", {}, out=tmp_path / "run", bags=[tmp_path / day / "bag"]).open("go2", {}):
            pass

    begin("monday")
    begin("monday")
    with pytest.raises(UserError, match="holds a training with bags"):
        begin("tuesday")
