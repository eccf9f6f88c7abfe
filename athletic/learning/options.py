"""The options that all `train` commands share."""

from pathlib import Path
from typing import Annotated

import typer

from athletic.errors import UserError, require

RunOption = Annotated[
    Path | None,
    typer.Option("--out", help="The training's folder; an unfinished one resumes. Default: a new one below ./runs."),
]
StepsOption = Annotated[int | None, typer.Option(min=1, help="How many steps of the environment to learn from.")]
EpisodesOption = Annotated[int | None, typer.Option(min=1, help="How many episodes a search may use.")]
StrategyOption = Annotated[
    str | None,
    typer.Option(
        help="For random-search: hill-climbing, adaptive-step, coarse-fine, batches, weighted-mean, "
        "fitted-distribution or many-starts. For ars: v1, v1-t, v2 or v2-t."
    ),
]
FormOption = Annotated[
    str | None,
    typer.Option(
        "--form", help="Of the policy: affine or network; for a robot also clock, clock-affine or clock-network."
    ),
]
UntilOption = Annotated[float | None, typer.Option(help="Stop once an evaluation's mean return reaches this.")]
ClusterOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run the episodes on this Ray cluster.")]
CrossQOption = Annotated[
    bool | None, typer.Option("--crossq/--no-crossq", help="For SAC: batch-normalised critics, and no target networks.")
]
DeviceOption = Annotated[str, typer.Option(help="cpu, cuda or cuda:N.")]
BagOption = Annotated[list[Path] | None, typer.Option("--from-bag", metavar="BAG...", help="Learn from recordings.")]
MoreBags = Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="")]
OnRobotFlag = Annotated[bool, typer.Option("--on-robot", help="Launch the ROS graph, and train through it.")]
LaunchWords = Annotated[
    list[str] | None, typer.Argument(metavar="[NAME:=VALUE]...", help="With --on-robot: launch arguments.")
]


def require_training() -> None:
    """Call this before importing a learner."""
    for library in ("torch", "gymnasium", "tensorboardX"):
        require(library, "train")


def require_search(cluster: str | None = None) -> None:
    """Call this before importing a search, which needs no torch."""
    for library in ("gymnasium", "tensorboardX"):
        require(library, "search")
    if cluster is not None:
        require("ray", "cluster")


def spelled_out(params: list[Path] | None, **options: object) -> list[object]:
    """The options that were given, as words for a policy's record of its command. Files lose their folders."""
    pairs = [*(("params", file.name) for file in params or []), *options.items()]
    return [word for name, value in pairs if value is not None for word in _option(name, value)]


def _option(name: str, value: object) -> list[object]:
    name = name.replace("_", "-")
    return [f"--{name}" if value else f"--no-{name}"] if isinstance(value, bool) else [f"--{name}", value]


def all_bags(flagged: list[Path] | None, following: list[Path] | None) -> list[Path]:
    """An option takes one value, so the bags after the first arrive as arguments."""
    if following and not flagged:
        raise UserError(f"unexpected argument {following[0]}; to learn from a recording, put --from-bag before it")
    return sorted({*(flagged or []), *(following or [])})


def launch_and_bags(
    words: list[str] | None, flagged: list[Path] | None, on_robot: bool
) -> tuple[list[str], list[Path]]:
    """For a command whose arguments may be both launch arguments and further bags."""
    launch = [word for word in words or [] if ":=" in word]
    if on_robot:
        require("rclpy", "ros")
    elif launch:
        raise UserError(f"{launch[0]} is a launch argument, which needs --on-robot; settings go in a --params file")
    return launch, all_bags(flagged, [Path(word) for word in words or [] if word not in launch])
