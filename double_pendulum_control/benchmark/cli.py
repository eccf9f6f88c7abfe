"""`athletic pendulum robustness` and `leaderboard`."""

from typing import Annotated

import typer

from athletic.cli import JsonFlag, OutOption, OverwriteFlag, ParamsOption, SeedOption, given_settings, print_json
from athletic.paths import dated_folder, refuse_existing
from double_pendulum_control.options import ControllerOption, RobotOption


def robustness(
    robot: RobotOption = None,
    controller: ControllerOption = None,
    rules: Annotated[str | None, typer.Option(help="2023 or 2024.")] = None,
    params: ParamsOption = None,
    seed: SeedOption = 0,
    out: OutOption = None,
    overwrite: OverwriteFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Run the official robustness sweeps, on all cores, and plot them."""
    from athletic.progress import progress_bar
    from double_pendulum_control.benchmark.report import describe_robustness
    from double_pendulum_control.benchmark.robustness import measure_robustness
    from double_pendulum_control.benchmark.sweep_plot import plot_sweeps
    from double_pendulum_control.config import configure

    config = configure(given_settings(params, robot=robot, controller=controller, rules=rules))
    plot = (out or dated_folder(f"{config.robot}-robustness")) / "robustness.png"
    refuse_existing(plot, overwrite=overwrite)
    with progress_bar("robustness") as show:
        result = measure_robustness(config, seed, show)
    plot_sweeps(result, f"{config.robot.title()}, {config.controller}, {config.rules} rules", plot)
    if as_json:
        print_json(result.summary() | {"files": {"plot": str(plot)}})
    else:
        label = f"{config.controller} (this run, simulated)"
        print(describe_robustness(result, label, config.robot, config.rules), f"plot: {plot}", sep="\n\n")


def leaderboard(
    robot: Annotated[str | None, typer.Option(help="acrobot or pendubot. Default: both.")] = None,
    rules: Annotated[str | None, typer.Option(help="2023 (default), 2024 or 2025.")] = None,
    controller: Annotated[
        list[str] | None, typer.Option(help="One of your own, or a policy file, to add; may be repeated.")
    ] = None,
    only: Annotated[bool, typer.Option("--only", help="Run only the controllers given with --controller.")] = False,
    params: ParamsOption = None,
    seed: SeedOption = 0,
    seeds: Annotated[int, typer.Option(min=1, max=100, help="Average over this many seeds, from --seed up.")] = 1,
    as_json: JsonFlag = False,
) -> None:
    """Score every controller's performance and robustness, beside the published entries."""
    from dataclasses import asdict

    from athletic.progress import progress_bar
    from double_pendulum_control.benchmark.leaderboard import RANKED, run_boards
    from double_pendulum_control.benchmark.report import describe_board

    given = given_settings(params, robot=robot, rules=rules)
    with progress_bar("leaderboard") as show:
        boards = run_boards(given, () if only else RANKED, controller or [], seed, show, seeds)
    if as_json:
        print_json({"boards": [asdict(board) for board in boards]})
    else:
        print("\n\n".join(map(describe_board, boards)))
        print("\nOurs are our own simulated runs of the public rules, not official entries.")
