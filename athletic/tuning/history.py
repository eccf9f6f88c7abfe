"""The state of a study, which follows from its records alone."""

from dataclasses import dataclass, field

from athletic.learning.preference.evidence import Evidence
from athletic.tuning.records import SIDES, Answer, Export, Plan, Question, Record, Refusal, Side, Trial, Undo
from athletic.tuning.space import Action, Space


@dataclass
class Round:
    question: Question
    trials: dict[Side, Trial] = field(default_factory=dict)


class History:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.plan = Plan()
        self.open: Round | None = None
        self.answered: list[tuple[Round, Answer]] = []
        self.refusals: list[Refusal] = []
        self.exports: list[Export] = []
        self.turn = 0
        """Changes whenever the open question does, so that an answer can say which question it is meant for."""

    def check(self, record: Record) -> None:
        """Raise ValueError if the record makes no sense as the next one."""
        match record:
            case Question(a=a, b=b) if not (self.space.contains(a) and self.space.contains(b)):
                raise ValueError("an action lies outside the study's space")
            case Refusal(action=action) if not self.space.contains(action):
                raise ValueError("an action lies outside the study's space")
            case Trial() | Answer() if not self.open:
                raise ValueError("no question is open")
            case Answer(suggestion=hint) if hint and hint.parameter not in self.space.parameters:
                raise ValueError(f"there is no parameter {hint.parameter!r}")
            case Undo() if not self.answered:
                raise ValueError("there is no answer to undo")

    def apply(self, record: Record) -> None:
        before = self.open
        match record:
            case Plan():
                self.plan = record
                if self.open and (self.open.question.favourite is None) != self.learning:
                    self.open = None
            case Question():
                self.open = Round(record)
            case Refusal():
                self.refusals.append(record)
                if self.open and record.action in (self.open.question.a, self.open.question.b):
                    self.open = None
            case Trial() if self.open:
                self.open.trials[record.side] = record
            case Answer() if self.open:
                self.answered.append((self.open, record))
                self.open = None
            case Undo():
                self.open = self.answered.pop()[0]
            case Export():
                self.exports.append(record)
        self.turn += self.open is not before

    @property
    def comparisons(self) -> int:
        """Answers that the learner is given."""
        return sum(asked.question.favourite is None for asked, _ in self.answered)

    @property
    def learning(self) -> bool:
        return self.comparisons < self.plan.comparisons

    def blind_results(self, best: Action | None) -> dict[str, int]:
        """How this action did against random ones."""
        results = {"won": 0, "tied": 0, "lost": 0}
        for asked, answer in self.answered:
            if (side := asked.question.favourite) and asked.question.action(side) == best:
                results["won" if answer.preferred == side else "lost" if answer.preferred in SIDES else "tied"] += 1
        return results

    def evidence(self) -> Evidence:
        """Of the blind comparison only falls count, so that it is a test of what was learned and no part of it."""
        space, domain = self.space, self.space.domain()
        evidence = Evidence(domain)
        for asked, answer in self.answered:
            actions = {side: space.vector(asked.question.action(side)) for side in SIDES}
            for side in answer.fallen:
                (evidence.fail if asked.question.favourite else evidence.fall)(actions[side])
            if asked.question.favourite:
                continue
            if answer.preferred:
                evidence.compare(actions["a"], actions["b"], answer.preferred)
            for side, rating in answer.ratings.items():
                evidence.rate(actions[side], rating)
            if hint := answer.suggestion:
                start = actions["b" if answer.preferred == "b" else "a"]
                axis = space.vector({name: name == hint.parameter for name in space.parameters})
                change = axis * domain.step * (1 if hint.direction == "higher" else -1)
                evidence.suggest(domain.admit(start + change), start)
        for refusal in self.refusals:
            evidence.fail(space.vector(refusal.action))
        return evidence
