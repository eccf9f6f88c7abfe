"""Opening a study and seeing it through, with a person at the page or with a simulated operator."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

from athletic.errors import UserError
from athletic.paths import refuse_existing
from athletic.progress import progress_bar
from athletic.settings import flatten, validate
from athletic.signals import on_signals
from athletic.tuning.records import Answer, Header, Plan, Question
from athletic.tuning.space import Space
from athletic.tuning.study import Study
from athletic.tuning.subject import Subject
from athletic.tuning.tuner import Tuner

Operator = Callable[[Question, int], Answer]
"""Is also given the number of answers so far."""


@dataclass(frozen=True)
class Options:
    """None stands for what the study already has, or for the default in a new one."""

    study: Path
    comparisons: int | None = None
    blind: int | None = None
    learner: str | None = None
    seed: int | None = None
    out: Path | None = None
    overwrite: bool = False


@contextmanager
def opened(space: Space, subject: Subject, options: Options, operator: str = "person") -> Iterator[Tuner]:
    """Start the study, or resume it if it is about the same thing."""
    chosen = _given(learner=options.learner, seed=options.seed)
    header = validate(Header, {"space": space, "subject": subject.identity() | {"operator": operator}, **chosen})
    budget = _given(comparisons=options.comparisons, blind=options.blind)
    validate(Plan, budget)
    out = options.out or options.study.with_name(f"{options.study.stem}-best{subject.suffix}")
    if not options.study.exists():
        refuse_existing(out, overwrite=options.overwrite)
    with closing(Study(options.study, header)) as study:
        _require_same(study, header, set(chosen))
        plan = validate(Plan, study.history.plan.model_dump() | budget)
        tuner = Tuner(study, subject, out, options.overwrite)
        if plan != study.history.plan or not study.history.turn:
            study.append(plan)
        yield tuner


def ask_person(tuner: Tuner, port: int) -> None:
    """Serve the page until it is closed or a signal comes."""
    from athletic.tuning.desk import Desk
    from athletic.tuning.server import serving

    desk = Desk(tuner)
    with _ending() as ended:
        tuner.subject.warm_up()
        tuner.advance()
        with suppress(UserError):
            desk.preview("a")  # The first may have to compile a simulator, which would look like a dead page.
        with serving(desk, ended, port) as address:
            print(f"Open {address}\nCtrl-C ends this; the same command resumes it.", file=sys.stderr, flush=True)
            ended.wait()


def ask_simulated(tuner: Tuner, operator: Operator) -> None:
    history = tuner.history
    with _ending() as ended, progress_bar("simulated operator") as show:
        while not ended.is_set() and (question := tuner.advance()):
            tuner.record(operator(question, len(history.answered)))
            show(len(history.answered) / (history.plan.comparisons + history.plan.blind), "")


def describe(summary: dict[str, Any]) -> str:
    lines = ["operator: {operator}, comparisons: {comparisons}, falls: {falls}, refused: {refused}".format(**summary)]
    lines += [f"  {name}: {value:g}" for name, value in (summary["best"] or {}).items()]
    if not summary["done"]:
        lines.append(f"Unfinished; the same command resumes {summary['study']}")
    elif summary["out"]:
        lines.append("Blind, against random ones: won {won}, tied {tied}, lost {lost}".format(**summary["blind"]))
        lines.append(f"Exported to {summary['out']}")
    else:
        lines.append("Everything that was tried fell. Raise --comparisons, or start a study with other ranges.")
    return "\n".join(lines)


@contextmanager
def _ending() -> Iterator[Event]:
    """An event that Ctrl-C, SIGTERM and a closed terminal set.

    An exception would cut short the stopping of a robot, and inside a solver it would pass for an infeasible action.
    """
    ended = Event()
    with on_signals((signal.SIGINT, signal.SIGTERM, signal.SIGHUP), ended.set):
        yield ended


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _require_same(study: Study, header: Header, chosen: set[str]) -> None:
    # How trials are run and recorded may change from one sitting to the next.
    compared = {"subject": True, "space": {"parameters", "signal_variance", "preference_noise", "diagonal_jitter"}}
    include: Any = compared | dict.fromkeys(chosen, True)
    old, new = (flatten(one.model_dump(include=include)) for one in (study.header, header))
    for name in (*old, *new):
        if old.get(name) != new.get(name):
            raise UserError(
                f"{study.path} was started with {name.split('.', 1)[-1]} = {old.get(name)}, not {new.get(name)}; "
                "give the same, or name a new study"
            )
