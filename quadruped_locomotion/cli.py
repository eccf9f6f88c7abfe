"""`athletic quadruped ...`"""

import json
import os
import sys
from typing import Annotated

import typer

from athletic.cli import (
    JsonFlag,
    OutOption,
    OverwriteFlag,
    ParamsOption,
    SeedOption,
    command_group,
    given_settings,
    print_json,
)
from athletic.errors import require, unknown
from athletic.paths import atomic, dated_folder, refuse_existing
from quadruped_locomotion import require_libraries
from quadruped_locomotion.training import cli as training
from quadruped_locomotion.training import scoring_cli

CONTROLLERS = ("mpc",)

app = command_group("Make a quadruped walk.")
app.add_typer(training.app, name="train")
app.command()(scoring_cli.evaluate)
app.command()(scoring_cli.compare)


@app.command()
def run(
    controller: Annotated[str, typer.Option(help="mpc: the convex MPC, blind.")] = "mpc",
    speed: Annotated[float | None, typer.Option(help="Forward, in m/s. Default: 0.5, or the gait's limit.")] = None,
    sideways: Annotated[float, typer.Option(help="To the left, in m/s.")] = 0.0,
    turn: Annotated[float, typer.Option(help="To the left, in rad/s.")] = 0.0,
    terrain: Annotated[
        str | None, typer.Option(help="flat (the default), slope, rough, stairs, step or blocks.")
    ] = None,
    gait: Annotated[str | None, typer.Option(help="trot (the default), walk, pace or stand.")] = None,
    duration: Annotated[float, typer.Option(help="Simulated seconds.")] = 10.0,
    seed: SeedOption = 0,
    robot: Annotated[str, typer.Option(help="go2, mastiff, or the YAML file of another quadruped.")] = "go2",
    params: ParamsOption = None,
    out: OutOption = None,
    video: Annotated[bool, typer.Option("--video", help="Also write video.mp4.")] = False,
    overwrite: OverwriteFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Walk in simulation, without ROS, and write plots."""
    if controller.lower() not in CONTROLLERS:
        raise unknown("controller", controller, CONTROLLERS)
    folder = out or dated_folder("quadruped")
    summary_file, plot_file, video_file = folder / "summary.json", folder / "run.png", folder / "video.mp4"
    refuse_existing(summary_file, plot_file, *[video_file] * video, overwrite=overwrite)
    if video and sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("MUJOCO_GL", "egl")  # read when MuJoCo is imported
    require_libraries()
    if video:
        require("imageio_ffmpeg", "quadruped")
    from quadruped_locomotion.plots import plot_run
    from quadruped_locomotion.trial import Trial

    given = given_settings(params, terrain={"kind": terrain}, gait=gait and gait.lower())
    trial = Trial(robot, given, (speed, sideways, turn), duration, seed)
    folder.mkdir(parents=True, exist_ok=True)
    log, summary = trial.run()
    plot_run(plot_file, log, trial.simulation.robot)
    with atomic(summary_file) as scratch:
        scratch.write_text(json.dumps(summary, indent=2) + "\n")
    if video:
        from quadruped_locomotion.video import write_video

        write_video(video_file, log, trial.simulation.backend)
    if as_json:
        print_json({**summary, "out": str(folder)})
    else:
        outcome = f"Fell after {log.time[-1]:.1f} s and" if summary["fell"] else "Walked"
        print(f"{outcome} {summary['distance']:.2f} m at {summary['mean_speed']:.2f} m/s.")
        print(f"Simulated at {summary['realtime_factor']:.0f} times real time. Results are in {folder}")
