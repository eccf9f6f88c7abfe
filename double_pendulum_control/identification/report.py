"""Identification from start to end: recordings in; a model, its errors and its caveats out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from athletic.errors import UserError
from athletic.paths import atomic
from athletic.recording.layout import looks_like_bag
from athletic.recording.reader import read_parameters
from athletic.settings import merge, read_params, validate
from double_pendulum_control.config import check_spelling
from double_pendulum_control.identification.equations import equations, terms
from double_pendulum_control.identification.fit import Fit, fit
from double_pendulum_control.identification.motion import STEP, read_motions
from double_pendulum_control.identification.validation import HORIZON_STEPS, Prediction, cross_validate, errors, predict
from double_pendulum_control.model import TERM_UNITS, Model, mechanism

DEFAULT_MECHANISM = "C.1"


def choose_prior(recordings: Sequence[Path], name: str | None, params: Sequence[Path]) -> Model:
    """The named mechanism, else the first model stored in a bag, else the default; with `params` laid over it."""
    stored = (read_parameters(path).get("model") for path in recordings if name is None and looks_like_bag(path))
    prior = next(filter(None, stored), None) or mechanism(name or DEFAULT_MECHANISM).model_dump()
    for path in params:
        check_spelling(given := read_params(path))
        if not isinstance(changes := merge({"model": None}, given)["model"], dict):
            raise UserError(f"{path} has no 'model:' section with the pendulum's parameters")
        prior = merge(prior, changes)
    return validate(Model, prior)


@dataclass(frozen=True)
class Identification:
    fit: Fit
    prior: Model
    method: str | None
    """How the held-out motion was chosen; None if there was too little motion to spare any."""
    held_out: list[Prediction]
    fitted: list[Prediction]

    def by_prior(self, predictions: list[Prediction]) -> list[Prediction]:
        return [predict(self.prior, self.fit.lag, each.motion) for each in predictions]

    def notes(self) -> list[str]:
        notes, model = [], self.fit.model
        if not self.fit.driven:
            notes.append(
                "The motors gave next to no torque, so only ratios were fitted: the total weight is the prior's."
            )
        elif self.fit.unexcited:
            notes.append(
                f"The motion does not excite {', '.join(self.fit.unexcited)} well enough, so they lean on the prior. "
                "Record longer, with both joints swinging both ways at several speeds."
            )
        recorded = np.sqrt(np.mean(np.vstack([each.recorded_torque for each in self.fitted]) ** 2))
        if self.fit.driven and errors(self.fitted)["torque_rmse"] > 0.5 * recorded:
            notes.append("The fit is poor. Check the joints' order, signs and zero angles (hanging), and the units.")
        if abs(model.l1 / self.prior.l1 - 1) > 0.15:
            notes.append(
                f"The motion gives l1 = {model.l1:.3f} m, and the prior {self.prior.l1:.3f} m. No motion reveals l2, "
                f"so check its {model.l2:g} m, or describe your pendulum with --mechanism or --params."
            )
        if not self.held_out:
            notes.append("There was too little motion to hold any out, so the model is untested.")
        return notes

    def summary(self) -> dict[str, Any]:
        """Everything that `--json` prints."""
        rows = zip(TERM_UNITS.items(), terms(self.fit.model), self.fit.deviation, terms(self.prior), strict=True)
        held_out = None
        if self.held_out:
            held_out = {"method": self.method, **errors(self.held_out), "prior": errors(self.by_prior(self.held_out))}
        return {
            "model": self.fit.model.model_dump(),
            "terms": {
                name: {"value": float(value), "deviation": float(deviation), "prior": float(prior), "unit": unit}
                for (name, unit), value, deviation, prior in rows
            },
            "unexcited": self.fit.unexcited,
            "lag": self.fit.lag,
            "horizon": HORIZON_STEPS * STEP,
            "held_out": held_out,
            "fitted": errors(self.fitted),
            "notes": self.notes(),
        }

    def write_yaml(self, path: Path) -> None:
        """Save the model for `params:=`."""
        comments = "".join(f"# {note}\n" for note in self.notes())
        with atomic(path) as scratch:
            scratch.write_text(comments + yaml.safe_dump({"model": self.fit.model.model_dump()}, sort_keys=False))


def identify(paths: Sequence[Path], prior: Model, test_paths: Sequence[Path] = ()) -> Identification:
    """Fit to all of `paths`. The error is measured on `test_paths`, or else by cross-validation."""
    recordings, tests = [read_motions(path) for path in paths], [read_motions(path) for path in test_paths]
    seen: dict[bytes, Path] = {}
    for path, motions in zip([*paths, *test_paths], recordings + tests, strict=True):
        if (angles := motions[0].position.tobytes()) in seen:
            raise UserError(f"{seen[angles]} and {path} hold the same motion, so neither could test the other")
        seen[angles] = path
    motions = [motion for recording in recordings for motion in recording]
    result = fit(equations(motions), prior)
    if tests:
        method = "the recordings given with --validate"
        held_out = [predict(result.model, result.lag, motion) for recording in tests for motion in recording]
    else:
        method = f"each {'recording' if len(paths) > 1 else 'part of the recording'}, by a fit to the others"
        held_out = cross_validate(recordings, prior)
    fitted = [predict(result.model, result.lag, motion) for motion in motions]
    return Identification(result, prior, method if held_out else None, held_out, fitted)
