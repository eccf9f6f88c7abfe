"""The operator's side of a study: what the page shows, and what its buttons do. Safe to call from several threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from threading import Event, RLock, Thread
from typing import Any

import numpy as np

from athletic.errors import UserError
from athletic.tuning.records import SIDES, Answer, Plan, Refusal, Side, Trial, Undo
from athletic.tuning.space import Action
from athletic.tuning.subject import Preview, Refused
from athletic.tuning.tuner import Tuner

_CURVE_POINTS = 21


class Desk:
    def __init__(self, tuner: Tuner) -> None:
        self._tuner, self._history, self._subject = tuner, tuner.history, tuner.subject
        self._lock, self._halt = RLock(), Event()
        self._trial: Thread | None = None
        self._running: Side | None = None
        self._notice, self._closed = "", False
        self._curves: tuple[object, list[dict[str, Any]]] = (None, [])

    def view(self) -> dict[str, Any]:
        """During the blind comparison it holds nothing that would tell the two sides apart."""
        with self._lock:
            tuner, history = self._tuner, self._history
            asked = None if tuner.done else history.open
            blind = bool(asked.question.favourite) if asked else not (tuner.done or history.learning)
            sides = {
                side: {
                    "action": None if blind else asked.question.action(side),
                    "outcome": asked.trials[side].outcome if side in asked.trials else None,
                }
                for side in SIDES
                if asked
            }
            return tuner.summary() | {
                "phase": "done" if tuner.done else "blind" if blind else "learning",
                "turn": history.turn,
                "noun": self._subject.noun,
                "live": self._subject.live,
                "parameters": [{"name": name, **one.model_dump()} for name, one in tuner.space.parameters.items()],
                "plan": history.plan.model_dump(),
                "tested": sum(history.blind_results(tuner.best).values()),
                "can_undo": bool(history.answered),
                "sides": sides,
                "running": self._running,
                "notice": self._notice,
                "curves": [] if blind else self._learned(),
                **dict.fromkeys(("best", "blind") if blind else ()),
            }

    def preview(self, side: Side) -> Preview | None:
        """Of one side of the open question, or of the winner."""
        with self._lock:
            if self._tuner.done:
                action = self._tuner.best
            else:
                action = self._history.open.question.action(side) if self._history.open else None
            try:
                return self._subject.preview(action) if action else None
            except Refused as refusal:
                raise UserError(str(refusal)) from None

    def answer(self, turn: int, answer: Answer) -> None:
        with self._changing(turn):
            seen = self._history.open.trials if self._subject.live and self._history.open else SIDES
            if unseen := [side for side in SIDES if side not in (*seen, *answer.fallen)]:
                raise UserError(f"run {unseen[0].upper()} on the robot before answering")
            self._tuner.record(answer)

    def undo(self, turn: int) -> None:
        with self._changing(turn):
            self._tuner.record(Undo())

    def replan(self, turn: int, comparisons: int) -> None:
        """Finish early, or go on for longer."""
        with self._changing(turn):
            self._tuner.record(Plan(comparisons=comparisons, blind=self._history.plan.blind))

    def go(self, turn: int, side: Side) -> None:
        halt = self._halt
        with self._changing(turn):
            if not self._subject.live or self._tuner.done or not self._history.open:
                raise UserError("there is nothing to run")
            self._running = side
            self._trial = Thread(target=self._run, args=(side, self._history.open.question.action(side), halt))
            self._trial.start()

    def stop(self) -> None:
        """Waits for no lock, and also cancels a start that is still waiting for it."""
        halt, self._halt = self._halt, Event()
        halt.set()
        self._subject.stop()

    def close(self) -> None:
        """End a trial that is under way, and let nothing more happen."""
        self._halt.set()
        with self._lock:
            self._closed = True
        if self._trial:
            self._trial.join()

    @contextmanager
    def _changing(self, turn: int) -> Iterator[None]:
        with self._lock:
            if self._closed:
                raise UserError("the study is being closed")
            if self._running:
                raise UserError("a trial is running; wait for it, or stop it")
            if turn != self._history.turn:
                raise UserError("that was meant for an earlier question, so it was ignored")
            self._notice = ""
            yield
            self._tuner.advance()

    def _run(self, side: Side, action: Action, halt: Event) -> None:
        path, number = self._tuner.study.path, len(self._history.answered) + 1
        folders = (path.with_name(f"{path.stem}-trials") / f"{number:03}{side}-{n}" for n in count(1))
        folder = next(folder for folder in folders if not folder.exists())
        try:
            try:
                outcome = self._subject.execute(action, folder, halt)
                with self._lock:
                    self._tuner.record(Trial(side=side, outcome=outcome, recording=str(folder) * folder.exists()))
            except Refused as refusal:
                with self._lock:
                    self._notice = f"{side.upper()} was refused ({refusal}), so here is another pair."
                    self._tuner.record(Refusal(action=action, reason=str(refusal)))
                    self._tuner.advance()
        except (UserError, OSError) as error:
            self._notice = str(error)
        finally:
            self._running = None

    def _learned(self) -> list[dict[str, Any]]:
        """For each parameter, the utility along it through the best action, relative to that action."""
        tuner = self._tuner
        if self._curves[0] is not tuner.learner:
            curves = []
            domain, scale = tuner.learner.domain, tuner.learner.domain.signal_variance**0.5
            for axis, name in enumerate(tuner.space.parameters if tuner.best else ()):
                best = tuner.space.vector(tuner.best or {})
                values = np.unique(
                    np.append(np.linspace(domain.low[axis], domain.high[axis], _CURVE_POINTS), best[axis])
                )
                actions = np.where(np.arange(len(best)) == axis, values[:, None], best)
                mean, deviation = np.array(tuner.learner.advantage(actions, best)) / scale
                curves.append(
                    {"name": name, "values": values.tolist(), "mean": mean.tolist(), "std": deviation.tolist()}
                )
            self._curves = (tuner.learner, curves)
        return self._curves[1]
