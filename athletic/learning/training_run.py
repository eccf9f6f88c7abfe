"""The folder of one training: its configuration, curves, checkpoint and policy."""

import fcntl
import json
import os
import signal
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from athletic.errors import UserError
from athletic.learning.policy_file import SUFFIX
from athletic.learning.storage import FORMAT_VERSION, read_arrays, write_arrays
from athletic.paths import atomic
from athletic.progress import progress_bar
from athletic.settings import flatten, nest
from athletic.signals import on_signals

CHECKPOINT_INTERVAL = 20.0
"""[s] A kill costs at most this much training, or twenty times what a checkpoint takes to write."""


class Interrupted(UserError):
    """Ctrl-C or SIGTERM ended the training, after a checkpoint."""

    def __init__(self, folder: Path | None, what: str = "training was interrupted") -> None:
        super().__init__(f"{what}; the same command with --out {folder} resumes it")


class TrainingRun:
    """A learner starts from `resumed`, if that holds anything, and calls `checkpoint` wherever it could resume."""

    def __init__(self, folder: Path, show: Callable[[float, str], None], clock: Callable[[], float]) -> None:
        from athletic.learning.curves import EventFile

        self.folder, self.show, self._clock = folder, show, clock
        self.policy = folder / f"policy{SUFFIX}"
        self._checkpoint = folder / f"checkpoint{SUFFIX}"
        self.stopping = False
        """Whether the user has asked to stop, which the next `checkpoint` does."""
        self.resumed: dict[str, Any] = {}
        """The state last given to `checkpoint`."""
        self.curves: dict[str, list[list[float]]] = defaultdict(list)
        """Pairs of step and value."""
        earlier = 0.0
        if self._checkpoint.exists():
            arrays, saved = read_arrays(self._checkpoint, "checkpoint")
            self.resumed, earlier = nest(saved["values"] | arrays), saved["seconds"]
            self.curves.update(saved["curves"])
        self._began, self._due = clock() - earlier, clock() + CHECKPOINT_INTERVAL
        # Written afresh, so that what came after the checkpoint does not show twice.
        for stale in folder.glob("events.out.tfevents.*"):
            stale.unlink()
        self._events = EventFile(folder)
        for name, points in self.curves.items():
            for step, value in points:
                self._events.add(step, {name: value})

    @property
    def seconds(self) -> float:
        """Of training so far, before any interruption too."""
        return self._clock() - self._began

    def figures(self, **more: Any) -> dict[str, Any]:
        """What every `train` command reports, and then `more`."""
        return {"policy": str(self.policy), "seconds": round(self.seconds, 1), **more}

    def log(self, step: int, values: Mapping[str, float]) -> None:
        """Add a point to some curves. A name's part before a slash says what `step` counts, as in `steps/return`."""
        for name, value in values.items():
            self.curves[name].append([int(step), float(value)])
        self._events.add(step, values)

    def checkpoint(self, state: Callable[[], Mapping[str, Any]], now: bool = False) -> None:
        """Save `state()` if that is due. It gives nested mappings of arrays and of values that are fit for JSON."""
        if now or self.stopping or self._clock() >= self._due:
            began, flat = self._clock(), flatten(state())
            arrays = {name: value for name, value in flat.items() if isinstance(value, np.ndarray)}
            values = {name: value for name, value in flat.items() if name not in arrays}
            saved = {"values": values, "curves": self.curves, "seconds": self.seconds}
            write_arrays(self._checkpoint, "checkpoint", arrays, saved)
            self._due = self._clock() + max(CHECKPOINT_INTERVAL, 20 * (self._clock() - began))
        if self.stopping:
            raise Interrupted(self.folder)

    def close(self) -> None:
        from athletic.learning.curves import plot_curves

        self._events.close()
        if self.curves:
            plot_curves(self.curves, self.folder / "curves.png")


@contextmanager
def training_run(
    folder: Path, title: str, configuration: Mapping[str, Any], clock: Callable[[], float] = time.monotonic
) -> Iterator[TrainingRun]:
    """Start a training in an empty folder, or go on with the one there if it has the same configuration."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        lock = os.open(folder, os.O_RDONLY)
        stack.callback(os.close, lock)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(f"another training is running in {folder}") from None
        _claim(folder, json.loads(json.dumps({"format_version": FORMAT_VERSION, **configuration})))
        run = stack.enter_context(closing(TrainingRun(folder, stack.enter_context(progress_bar(title)), clock)))

        def stop() -> None:
            if run.stopping:
                raise KeyboardInterrupt
            run.stopping = True

        stack.enter_context(on_signals((signal.SIGINT, signal.SIGTERM), stop))
        yield run


def _claim(folder: Path, configuration: dict[str, Any]) -> None:
    path = folder / "configuration.json"
    if not path.exists():
        if any(not entry.name.startswith(".") for entry in folder.iterdir()):
            raise UserError(f"{folder} is not empty, and holds no training to resume; choose another folder")
        with atomic(path) as scratch:
            scratch.write_text(json.dumps(configuration, indent=2) + "\n")
        return
    try:
        before, after = flatten(json.loads(path.read_bytes())), flatten(configuration)
    except (ValueError, AttributeError) as error:
        raise UserError(f"{path} is damaged ({error}); choose another folder") from None
    for name in after | before:
        if before.get(name) != after.get(name):
            raise UserError(
                f"{folder} holds a training with {name} = {before.get(name)!s:.80}, not {after.get(name)!s:.80}; "
                "repeat its command to resume it, or choose another folder"
            )
    for half_written in (*folder.glob(f".checkpoint.*{SUFFIX}"), *folder.glob(f".policy.*{SUFFIX}")):
        half_written.unlink()
