"""The options that all `train` commands share."""

from pathlib import Path
from typing import Annotated

import typer

from athletic.errors import UserError

RunOption = Annotated[
    Path | None,
    typer.Option("--out", help="The training's folder; an unfinished one resumes. Default: a new one below ./runs."),
]
DeviceOption = Annotated[str, typer.Option(help="cpu, cuda or cuda:N.")]
BagOption = Annotated[list[Path] | None, typer.Option("--from-bag", metavar="BAG...", help="Learn from recordings.")]
MoreBags = Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="")]


def all_bags(flagged: list[Path] | None, following: list[Path] | None) -> list[Path]:
    """An option takes one value, so the bags after the first arrive as arguments."""
    if following and not flagged:
        raise UserError(f"unexpected argument {following[0]}; to learn from a recording, put --from-bag before it")
    return sorted({*(flagged or []), *(following or [])})
