"""`athletic pendulum identify`"""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from athletic.cli import JsonFlag, OverwriteFlag, ParamsOption, print_json
from athletic.errors import UserError
from athletic.paths import refuse_existing


def identify(
    recordings: Annotated[list[Path], typer.Argument(metavar="FILE_OR_BAG...", help="Recordings of one pendulum.")],
    out: Annotated[Path, typer.Option(help="The model, for params:=. A plot goes beside it.")] = Path("model.yaml"),
    mechanism: Annotated[
        str | None, typer.Option(help="The prior: A.0, C.0 or C.1. By default the model stored in a bag, else C.1.")
    ] = None,
    params: ParamsOption = None,
    validate: Annotated[
        list[Path] | None, typer.Option(help="Measure the error on this recording, and do not fit to it. Repeatable.")
    ] = None,
    overwrite: OverwriteFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Fit physically consistent masses, inertias and friction to recordings.

    The 'model:' sections of --params change the prior.
    """
    if out.suffix.lower() not in (".yaml", ".yml"):
        raise UserError(f"--out takes a .yaml file, not {out}")
    picture = out.with_suffix(".png")
    refuse_existing(out, picture, overwrite=overwrite)

    from double_pendulum_control.identification import report
    from double_pendulum_control.identification.plot import plot_fit

    result = report.identify(recordings, report.choose_prior(recordings, mechanism, params or ()), validate or ())
    summary = {**result.summary(), "out": str(out), "plot": str(picture)}
    shown = result.held_out or result.fitted
    title = f"Prediction of {result.method}" if result.method else "The fit, with nothing held out"
    plot_fit(picture, shown, result.by_prior(shown), title)
    result.write_yaml(out)
    if as_json:
        print_json(summary)
    else:
        _print_summary(summary)
    for note in summary["notes"]:
        print(f"warning: {note}", file=sys.stderr)


def _print_summary(summary: dict[str, Any]) -> None:
    print(f"{'':<18}{'identified':>11}{'+-':>10}{'prior':>10}")
    for name, term in summary["terms"].items():
        remark = "  not excited" if name in summary["unexcited"] else ""
        print(
            f"{name:<18}{term['value']:>11.5f}{term['deviation']:>10.5f}{term['prior']:>10.5f}  {term['unit']}{remark}"
        )
    if held_out := summary["held_out"]:
        print(f"Error on {held_out['method']}:")
        for label, key, unit in (
            ("torque", "torque_rmse", "N m"),
            (f"angle after {summary['horizon']:g} s", "angle_rmse", "rad"),
        ):
            print(f"  {label:<20}{held_out[key]:.4f} {unit} (prior: {held_out['prior'][key]:.4f})")
    print(f"Wrote {summary['out']} and {summary['plot']}")
