"""`athletic tune`, and the options that every tuning command shares."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from athletic.cli import JsonFlag, OverwriteFlag, command_group, print_json
from athletic.errors import require

if TYPE_CHECKING:
    from athletic.tuning.tuner import Tuner

app = command_group("Tune parameters from an operator's preferences.")

SPACE_HELP = "A YAML file of parameter ranges, or a shipped one such as amber3m-paper."
StudyOption = Annotated[Path, typer.Option(help="The file of questions and answers; resumed if it exists.")]
ComparisonsOption = Annotated[int | None, typer.Option(help="Comparisons to learn from. Default: 25.")]
BlindOption = Annotated[int | None, typer.Option(help="Blind comparisons with random ones at the end. Default: 5.")]
LearnerOption = Annotated[str | None, typer.Option(help="mixture (default), linecospar or random.")]
SeedOption = Annotated[int | None, typer.Option(help="Default: 0.")]
OutOption = Annotated[Path | None, typer.Option(help="Where the winner is exported. Default: beside the study.")]
PortOption = Annotated[int, typer.Option(min=0, max=65535, help="Of the page, on loopback. Default: a free one.")]


@app.command()
def run(
    space: Annotated[str, typer.Argument(metavar="SPACE", help=SPACE_HELP)],
    study: StudyOption,
    comparisons: ComparisonsOption = None,
    blind: BlindOption = None,
    learner: LearnerOption = None,
    seed: SeedOption = None,
    out: OutOption = None,
    port: PortOption = 0,
    overwrite: OverwriteFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Tune a running ROS node's parameters from a page in the browser."""
    from athletic.tuning.space import load_space

    ranges = load_space(space)
    require("rclpy", "ros")

    from athletic.tuning.conduct import Options, ask_person, opened
    from athletic.tuning.node_parameters import NodeParameters
    from athletic.tuning.ros_link import connected

    options = Options(study, comparisons, blind, learner, seed, out, overwrite)
    with connected() as link, opened(ranges, NodeParameters(link, ranges), options) as tuner:
        ask_person(tuner, port)
        report(tuner, as_json)


@app.command()
def fit(
    comparisons: Annotated[Path, typer.Argument(metavar="CSV", help="Columns a_NAME, b_NAME and preferred.")],
    space: Annotated[str, typer.Option(help=SPACE_HELP)],
    as_json: JsonFlag = False,
) -> None:
    """Fit the published preference model to answers that were collected elsewhere."""
    from athletic.tuning.comparisons import fit_comparisons
    from athletic.tuning.space import load_space

    result = fit_comparisons(comparisons, load_space(space))
    if as_json:
        print_json(result)
        return
    names = ["mean", "std", *result["best"]]
    print("  ".join(f"{name:>10}" for name in names))
    for row in sorted(result["actions"], key=lambda row: -row["mean"]):
        values = row["mean"], row["std"], *row["action"].values()
        print("  ".join(f"{value:>{max(10, len(name))}.4g}" for name, value in zip(names, values, strict=True)))


def report(tuner: "Tuner", as_json: bool) -> None:
    from athletic.tuning.conduct import describe

    if as_json:
        print_json(tuner.summary())
    else:
        print(describe(tuner.summary()))
