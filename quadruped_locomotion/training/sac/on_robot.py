"""`--on-robot`: the robot's graph and the learner, from one command."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Mapping, Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from athletic.errors import UserError, unknown
from athletic.learning.training_run import Interrupted
from athletic.parallel import die_with_parent
from athletic.ros.planning import parse_arguments
from athletic.ros.runner import run_graph
from athletic.ros.session import STOP_SIGNALS, STOP_TIMEOUT, Session
from athletic.ros.settings import GraphSettings
from athletic.settings import merge, validate
from quadruped_locomotion.config import LEARNER, QuadrupedConfig
from quadruped_locomotion.graph import ROBOT
from quadruped_locomotion.settings import QuadrupedSettings
from quadruped_locomotion.training.sac.request import SacRequest

MAX_RESTARTS = 10
_CHOSEN = {"robot": "give --robot", "seed": "give --seed", "method": "it is the learner", "duration": "give --steps"}


def split_launch(given: Mapping[str, Any], words: Sequence[str]) -> tuple[dict[str, Any], str]:
    """Of the settings and the launch arguments, those that the learner needs; and the robot's namespace."""
    values = {name.lower(): value for name, value in merge(given, parse_arguments(words, ROBOT.shorthands)).items()}
    for name, advice in _CHOSEN.items():
        if name in values:
            raise UserError(f"leave out {'controller' if name == 'method' else name}:= here; {advice}")
    if strangers := values.keys() - {"training", *QuadrupedConfig.model_fields}:
        raise unknown("name", min(strangers), QuadrupedConfig.model_fields)
    ours = {name: value for name, value in values.items() if name in {"training", *QuadrupedSettings.model_fields}}
    return ours, validate(GraphSettings, {"namespace": values.get("namespace", "")}).namespace


def train(request: SacRequest, given: Mapping[str, Any], words: Sequence[str]) -> dict[str, Any]:
    """Launch with the settings `given` and the arguments `words`, until the learner has finished."""
    with request.run():
        pass  # A folder that cannot be used is refused before anything moves.
    keeper = _Keeper(request)
    with TemporaryDirectory() as scratch:
        params = Path(scratch, "launch.yaml")
        params.write_text(yaml.safe_dump(merge({"record": "none"}, given)))
        chosen = f"params:={params}", f"robot:={request.robot}", f"seed:={request.seed}", f"controller:={LEARNER}"
        try:
            run_graph(ROBOT, [*chosen, *words], watch=keeper.watch)
        finally:
            keeper.stop()
    if isinstance(keeper.result, dict):
        return keeper.result
    raise keeper.result or Interrupted(request.out)


class _Keeper:
    """Starts the learner in the graph's domain, and again if it is killed."""

    def __init__(self, request: SacRequest) -> None:
        self._request, self._starts = request, 0
        self._results, self._sender = multiprocessing.Pipe(duplex=False)
        self._process: Any = None
        self.result: dict[str, Any] | UserError | None = None

    def watch(self, session: Session) -> None:
        if self._process and self._process.is_alive():
            return
        if self._results.poll():
            self.result, session.stopping = self._results.recv(), True
        elif self._process and (self._process.exitcode >= 0 or self._starts > MAX_RESTARTS):
            self.result, session.stopping = UserError(f"the learner ended with status {self._process.exitcode}"), True
        else:
            if self._process:
                print("warning: the learner was killed, and is started again", file=sys.stderr)
            arguments = self._request, session.environment, session.settings["namespace"], self._sender
            self._process = multiprocessing.get_context("fork").Process(target=_learn, args=arguments)
            self._process.start()
            self._starts += 1
            print(f"The learner is process {self._process.pid}", file=sys.stderr, flush=True)

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.join(STOP_TIMEOUT)
            self._process.kill()
        if not self.result and self._results.poll():
            self.result = self._results.recv()


def _learn(request: SacRequest, environment: Mapping[str, str], namespace: str, sender: Connection) -> None:
    # A group of its own, so that Ctrl-C reaches it once, through its parent.
    os.setpgid(0, 0)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    die_with_parent(signal.SIGTERM)
    os.environ.clear()
    os.environ.update(environment)
    from quadruped_locomotion.training.sac.learner_node import learn

    try:
        sender.send(learn(request, namespace))
    except (UserError, OSError) as error:
        sender.send(UserError(str(error)))
