"""`athletic pendulum ...`"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from athletic.cli import JsonFlag, OutOption, OverwriteFlag, ParamsOption, command_group, given_settings, print_json
from athletic.errors import UserError
from athletic.paths import dated_folder, refuse_existing
from double_pendulum_control.benchmark.cli import leaderboard, robustness
from double_pendulum_control.identification.cli import identify
from double_pendulum_control.options import ControllerOption, RobotOption, RulesOption
from double_pendulum_control.training.cli import app as train

if TYPE_CHECKING:
    from athletic.arrays import Array
    from double_pendulum_control.config import PendulumConfig
    from double_pendulum_control.trajectory import Trajectory

_LARGEST_START = 100

app = command_group("Swing up, score, train and identify the double pendulum.")


@app.command()
def run(
    robot: RobotOption = None,
    controller: ControllerOption = None,
    rules: RulesOption = None,
    params: ParamsOption = None,
    out: OutOption = None,
    animation: Annotated[bool, typer.Option("--animation", help="Also write animation.gif.")] = False,
    start: Annotated[
        str | None, typer.Option(metavar="Q1,Q2,W1,W2", help="The first state, in rad and rad/s. Default: at rest.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Of the 2025 displacements, and of any sensor noise.")] = None,
    overwrite: OverwriteFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Simulate and score one episode, without ROS."""
    from double_pendulum_control.config import configure
    from double_pendulum_control.controllers import check_controller

    given = given_settings(params, robot=robot, controller=controller, rules=rules, sensors={"seed": seed})
    config, first_state = configure(given), None if start is None else _parse_state(start)
    if config.hardware != "sim":
        raise UserError(f"run only simulates; for hardware {config.hardware}, use athletic launch pendulum")
    check_controller(config)
    out = out or dated_folder(config.robot)
    files = {"trajectory": out / "trajectory.csv", "plot": out / "plot.png"}
    files |= {"animation": out / "animation.gif"} if animation else {}
    refuse_existing(*files.values(), overwrite=overwrite)

    from double_pendulum_control.benchmark.episode import run_episode

    trajectory = run_episode(config, first_state)
    trajectory.write_csv(files["trajectory"])
    _present(trajectory, config, files, as_json)


@app.command()
def demo(
    robot: RobotOption = "acrobot",
    controller: ControllerOption = "mpc",
    out: OutOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Swing up through the ROS nodes in real time, then score, plot and animate the recording."""
    from athletic.ros.runner import run_graph
    from double_pendulum_control.config import configure
    from double_pendulum_control.graph import ROBOT
    from double_pendulum_control.trajectory import read_trajectory

    config = configure({"robot": robot, "controller": controller})
    out = out or dated_folder("demo")
    files = {"recording": out / "bag", "plot": out / "plot.png", "animation": out / "animation.gif"}
    if taken := [path for path in files.values() if path.exists()]:
        raise UserError(f"{taken[0]} already exists; choose another folder")
    arguments = [f"robot:={robot}", f"controller:={controller}", "duration:=10", f"record:={files['recording']}"]
    if not run_graph(ROBOT, arguments):
        raise typer.Exit(130)
    _present(read_trajectory(files["recording"]), config, files, as_json)


@app.command()
def score(
    runs: Annotated[list[Path], typer.Argument(help="CSV files in the leaderboard's layout, or recordings.")],
    robot: RobotOption = None,
    rules: RulesOption = None,
    params: ParamsOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Score runs by the competition's rules. Several give their mean, with failures counting 0.

    A recording made by athletic knows its own robot, rules and link lengths.
    """
    from double_pendulum_control.benchmark.report import describe
    from double_pendulum_control.benchmark.scoring import mean_score
    from double_pendulum_control.benchmark.stored_runs import score_stored

    given = given_settings(params, robot=robot, rules=rules)
    if params:
        from double_pendulum_control.config import check_spelling

        check_spelling(given)
    scored = [entry for path in runs for entry in score_stored(path, given)]
    boards = {(entry.robot, entry.rules) for entry in scored}
    if len(boards) > 1:
        raise UserError("these runs differ in robot or rules, so they have no common mean; score them apart")
    result = mean_score([entry.score for entry in scored])
    each = [{"file": str(entry.path), **asdict(entry.score)} for entry in scored]
    if as_json:
        print_json(asdict(result) | ({"runs": each} if len(scored) > 1 else {}))
        return
    label = str(runs[0])
    if len(scored) > 1:
        print("\n".join(f"{entry['score']:.3f}  {entry['file']}" for entry in each), end="\n\n")
        successes = sum(entry.score.success for entry in scored)
        label = f"mean of {len(scored)} runs, {successes} successful; the criteria are those of the best"
    print(describe(result, label, *boards.pop()))


app.command()(robustness)
app.command()(leaderboard)
app.command()(identify)
app.add_typer(train, name="train")


def _parse_state(text: str) -> "Array":
    import numpy as np

    try:
        state = np.array([float(word) for word in text.split(",")])
    except ValueError:
        state = np.empty(0)
    if len(state) != 4 or not (np.abs(state) <= _LARGEST_START).all():
        raise UserError(f"--start takes four numbers Q1,Q2,W1,W2, each within +-{_LARGEST_START}, not {text!r:.60}")
    return state


def _present(trajectory: "Trajectory", config: "PendulumConfig", files: dict[str, Path], as_json: bool) -> None:
    from double_pendulum_control.benchmark import report, scoring
    from double_pendulum_control.benchmark.rules import RULES
    from double_pendulum_control.plots import animate_run, plot_run

    result = scoring.score(trajectory, config.plant, RULES[config.rules])
    title = f"{config.robot.title()}, {config.controller}"
    plot_run(trajectory, config.plant, f"{title}: {result.score:.3f} under the {config.rules} rules", files["plot"])
    if "animation" in files:
        animate_run(trajectory, config.plant, title, files["animation"])
    if as_json:
        print_json(asdict(result) | {"files": {name: str(path) for name, path in files.items()}})
    else:
        print(report.describe(result, f"{config.controller} (this run, simulated)", config.robot, config.rules))
        print("", *(f"{name + ':':12}{path}" for name, path in files.items()), sep="\n")
