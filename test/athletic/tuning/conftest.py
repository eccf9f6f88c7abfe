from contextlib import ExitStack
from threading import Event

import pytest

from athletic.settings import validate
from athletic.tuning.conduct import Options, opened
from athletic.tuning.space import Space
from athletic.tuning.subject import Refused, Subject

MARKUP = "<img src=x onerror=alert(1)>"


class Lamp(Subject):
    """Refuses to be very bright, and keeps a log of what it was made to do."""

    def __init__(self):
        self.log, self.began = [], Event()

    def identity(self):
        return {"thing": "lamp"}

    def prepare(self, action):
        if action["brightness"] > 0.8:
            raise Refused("too bright")

    def preview(self, action):
        frames = [[[0.02 * n, 1.0], [0.02 * n + action["brightness"], 0.0]] for n in range(100)]
        return {"period": 0.02, "frames": frames, "limbs": [[0, 1]], "caption": MARKUP}

    def execute(self, action, recording, halt):
        self.log.append(action)
        self.began.set()
        return "stopped" if halt.wait(20) else "ran"

    def stop(self):
        self.log.append("stop")

    def export(self, action, path):
        path.write_text(repr(action))


@pytest.fixture
def space():
    colour = {"min": 1, "max": 9, "integer": True, "unit": MARKUP}
    return validate(Space, {"parameters": {"brightness": {"min": 0, "max": 1}, "colour": colour}})


@pytest.fixture
def lamp():
    return Lamp()


@pytest.fixture
def begin(tmp_path, space, lamp):
    """Closes the study that it opened before, and opens one."""
    with ExitStack() as stack:

        def begin(name="study.jsonl", space=space, **options):
            stack.close()
            return stack.enter_context(opened(space, lamp, Options(tmp_path / name, **options)))

        yield begin
