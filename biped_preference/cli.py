"""`athletic biped ...`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from athletic.cli import JsonFlag, OverwriteFlag, ParamsOption, command_group, given_settings, print_json
from athletic.errors import UserError
from athletic.paths import refuse_existing
from biped_preference import require_libraries
from biped_preference.tuning.cli import tune

app = command_group("Solve, walk and tune gaits of the biped AMBER-3M.")


@app.command()
def gait(
    speed: Annotated[float, typer.Option(help="Mean forward speed, m/s.")],
    clearance: Annotated[float, typer.Option(help="Least height of the swing foot at the clearance phase, m.")],
    clearance_phase: Annotated[float, typer.Option(help="Where in the step, as a phase from 0 to 1.")],
    impact_velocity: Annotated[float, typer.Option(help="Of the landing foot, m/s; negative is down.")],
    step_length: Annotated[float, typer.Option(help="m.")],
    out: Annotated[Path | None, typer.Option(help="Gait file to write, if there is a gait.")] = None,
    overwrite: OverwriteFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Solve for a stable periodic gait. A request that cannot be met is an ordinary answer, and writes no file."""
    require_libraries()
    from athletic.settings import validate
    from biped_preference.gait import Action
    from biped_preference.gait_file import save_gait
    from biped_preference.optimiser import solve_gait

    numbers = (speed, clearance, clearance_phase, impact_velocity, step_length)
    action = validate(Action, dict(zip(Action.model_fields, numbers, strict=True)))
    if out:
        refuse_existing(out, overwrite=overwrite)
    solution = solve_gait(action)
    if out and solution.gait:
        save_gait(solution.gait, out, overwrite)
    orbit = solution.orbit
    if as_json:
        figures = {name: orbit and getattr(orbit, name) for name in ("multiplier", "peak_torque", "duration")}
        print_json(
            {"feasible": solution.feasible, **figures, "solve_seconds": solution.seconds}
            | {"unmet": list(solution.unmet), "reason": solution.reason}
        )
    elif orbit:
        print(f"step time {orbit.duration:.3f} s, multiplier {orbit.multiplier:.3f}, ", end="")
        print(f"peak torque {orbit.peak_torque:.1f} N m; solved in {solution.seconds:.3f} s")
        print(f"written to {out}" if out else "not saved: pass --out FILE to keep it")
    else:
        print(f"infeasible: {solution.reason}")


@app.command()
def walk(
    gait: Annotated[Path, typer.Option(help="A file from athletic biped gait.")],
    feet: Annotated[str | None, typer.Option(help="point (default) or spring.")] = None,
    steps: Annotated[int, typer.Option(min=1, max=2000)] = 20,
    controller: Annotated[
        str | None, typer.Option(help="pd_feedforward (default), pd or feedback_linearisation.")
    ] = None,
    push: Annotated[float, typer.Option(help="Force on the torso for 0.1 s, 3 s after the start, N; forward.")] = 0.0,
    params: ParamsOption = None,
    seed: Annotated[int | None, typer.Option(help="Of the sensor noise.")] = None,
    portrait: Annotated[Path | None, typer.Option(help="Write a phase portrait: .png, .svg or .pdf.")] = None,
    animation: Annotated[Path | None, typer.Option(help="Write an animation of up to 20 s: .gif.")] = None,
    overwrite: OverwriteFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Walk a gait in MuJoCo from a standing start, without ROS."""
    require_libraries()
    for path, suffixes in ((portrait, (".png", ".svg", ".pdf")), (animation, (".gif",))):
        if path and path.suffix.lower() not in suffixes:
            raise UserError(f"{path} must end in {' or '.join(suffixes)}")
    refuse_existing(*filter(None, (portrait, animation)), overwrite=overwrite)
    from athletic.settings import validate
    from biped_preference import walking
    from biped_preference.config import configure
    from biped_preference.gait_file import load_gait

    given = given_settings(params, feet=feet, controller=controller, sensors={"seed": seed})
    config, loaded = configure(given), load_gait(gait)
    pushes = [validate(walking.Push, {"time": 3.0, "force": push})] if push else []
    result = walking.walk(loaded, steps, config, pushes)
    if portrait or animation:
        from biped_preference import plots

        if portrait:
            plots.phase_portrait(result, loaded, portrait)
        if animation:
            plots.animate(result, animation)
    summary = result.summary
    if as_json:
        print_json(asdict(summary))
        return
    print(
        f"{summary.steps} steps on {config.feet} feet" + (f", then it fell: {summary.reason}" if summary.fell else "")
    )
    print(f"speed {summary.speed:.3f} m/s, step length {summary.step_length:.3f} m, ", end="")
    print(f"feet landing at {summary.impact_speed:.2f} m/s, peak torque {summary.peak_torque:.1f} N m")


app.command()(tune)
