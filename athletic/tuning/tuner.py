"""The course of a study: questions from the learner, then a blind comparison, then the export."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np

from athletic.errors import UserError
from athletic.learning.preference import LEARNERS
from athletic.learning.preference.learner import Learner, NothingLeft, Pair
from athletic.paths import atomic, refuse_existing
from athletic.tuning.records import Answer, Export, Question, Record, Refusal, Undo
from athletic.tuning.study import Study
from athletic.tuning.subject import Refused, Subject

MAX_ATTEMPTS = 60
"""At finding a pair of which neither is refused."""


class Tuner:
    def __init__(self, study: Study, subject: Subject, out: Path, overwrite: bool = False) -> None:
        self.study, self.subject, self.out = study, subject, out
        self.history, self.space = study.history, study.header.space
        self._overwrite = overwrite
        self._protect_export()
        self._learn()

    @property
    def done(self) -> bool:
        history = self.history
        tested = not self.best or sum(history.blind_results(self.best).values()) >= history.plan.blind
        return tested and not history.learning and not (history.open and history.open.question.favourite is None)

    def record(self, record: Record) -> None:
        self.study.append(record)
        if isinstance(record, Answer | Undo | Refusal):
            self._learn()

    def advance(self) -> Question | None:
        """The open question, which is a new one if need be. None once the study is done and its winner exported."""
        if self.done:
            self._export()
            return None
        reason = "all are known to fail"
        for _ in range(MAX_ATTEMPTS):
            if self.history.open:
                return self.history.open.question
            try:
                reason = self._ask()
            except NothingLeft:
                break
        raise UserError(f"found no pair of {self.subject.noun}s that can be tried ({reason}); check the ranges")

    def summary(self) -> dict[str, Any]:
        history = self.history
        return {
            "study": str(self.study.path),
            "operator": self.study.header.subject.get("operator"),
            "done": self.done and (not self.best or self._exported()),
            "comparisons": history.comparisons,
            "falls": sum(len(answer.fallen) for _, answer in history.answered),
            "refused": len(history.refusals),
            "best": self.best,
            "blind": history.blind_results(self.best),
            "out": str(self.out) if self.done and self._exported() else None,
        }

    def _learn(self) -> None:
        self.learner = LEARNERS[self.study.header.learner](self.history.evidence())
        ranking = self.learner.ranking()
        self.best = self.space.named(ranking[0]) if len(ranking) else None

    def _ask(self) -> str:
        """Open a question, or say why the pair that was drawn will not do."""
        history = self.history
        # Seeded by the study's state, so that a resumed study asks what the original would have.
        rng = np.random.default_rng([self.study.header.seed, len(history.answered), len(history.refusals)])
        favourite = None if history.learning else rng.choice(["a", "b"]).item()
        following = history.plan.comparisons - history.comparisons - 1
        pair = self.learner.propose(rng, following) if history.learning else self._blind_pair(rng, favourite == "a")
        a, b = map(self.space.named, pair)
        for action, vector in zip((a, b), pair, strict=True):
            try:
                self.subject.prepare(action)
            except Refused as refusal:
                self.study.append(Refusal(action=action, reason=str(refusal)))
                self.learner.evidence.fail(vector)
                if action == self.best:
                    self._learn()
                return str(refusal)
        self.study.append(Question(a=a, b=b, favourite=favourite))
        return ""

    def _blind_pair(self, rng: np.random.Generator, best_first: bool) -> Pair:
        if not self.best:
            raise NothingLeft
        best = self.space.vector(self.best)
        rival = next(action for action in Learner.propose(self.learner, rng) if not np.allclose(action, best, 1e-12, 0))
        return (best, rival) if best_first else (rival, best)

    def _exported(self) -> bool:
        exports = self.history.exports
        return bool(exports) and (exports[-1].action, exports[-1].sha256) == (self.best, _digest(self.out))

    def _export(self) -> None:
        if self.best and not self._exported():
            self._protect_export()
            with atomic(self.out) as scratch:
                self.subject.export(self.best, scratch)
                self.study.append(Export(action=self.best, sha256=_digest(scratch)))

    def _protect_export(self) -> None:
        if self.out.resolve() == self.study.path.resolve():
            raise UserError("--out names the study file itself")
        if _digest(self.out) not in {export.sha256 for export in self.history.exports}:
            refuse_existing(self.out, overwrite=self._overwrite)


def _digest(path: Path) -> str:
    """Of the first megabyte, which is more than any export has."""
    if not path.is_file():
        return ""
    with path.open("rb") as stream:
        return hashlib.sha256(stream.read(2**20)).hexdigest()
