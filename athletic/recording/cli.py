"""`athletic bag`"""

from pathlib import Path
from typing import Annotated

import typer

from athletic.cli import JsonFlag, OverwriteFlag, command_group, print_json
from athletic.errors import UserError
from athletic.paths import refuse_existing

app = command_group("Inspect and convert rosbag2 recordings.")

BagArgument = Annotated[Path, typer.Argument(metavar="BAG", help="A bag's folder, its metadata.yaml or a data file.")]


@app.command()
def info(path: BagArgument, as_json: JsonFlag = False) -> None:
    """Count each topic's messages in the data files. The status is 1 if the bag has lost any."""
    from athletic.recording.reader import Bag

    bag = Bag(path).scan()
    topics = {name: {"type": bag.topics[name].type, "count": bag.counts[name]} for name in sorted(bag.topics)}
    if as_json:
        state = {"complete": not bag.problems(), "problems": bag.problems(), "parameters": bag.parameters}
        print_json({"topics": topics, "duration": bag.duration, **state})
    else:
        print(f"{path}: {bag.counts.total()} messages over {bag.duration:.3f} s")
        width = max(map(len, topics), default=0)
        for name, topic in topics.items():
            print(f"  {name:<{width}}  {topic['count']:>9}  {topic['type']}")
    bag.vouch()


@app.command()
def export(
    path: BagArgument,
    out: Annotated[Path, typer.Option(help="FILE.csv, FILE.npz, or a new folder for a complete bag.")],
    topic: Annotated[str | None, typer.Option(help="The JointState topic that gives the rows.")] = None,
    run: Annotated[int | None, typer.Option(help="Only this run, counted from 1.")] = None,
    salvage: Annotated[bool, typer.Option("--salvage", help="Export what is left of a damaged bag.")] = False,
    overwrite: OverwriteFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Write time-aligned states and commands as CSV or NPZ, or rewrite the bag for other tools."""
    from athletic.recording import export as formats
    from athletic.recording.dataset import read_dataset

    write = {".csv": formats.write_csv, ".npz": formats.write_npz}.get(out.suffix.lower())
    if write:
        refuse_existing(out, overwrite=overwrite)
        data = read_dataset(path, topic=topic, salvage=salvage)
        named = formats.arrays(data, run)
        write(out, named, data.joints)
        count, unit = len(named["time"]), "rows"
    elif out.suffix[1:2].isalpha():
        raise UserError(f"cannot write {out.suffix} files: --out takes FILE.csv, FILE.npz, or a folder for a bag")
    elif topic is not None or run is not None:
        raise UserError("--topic and --run apply to CSV and NPZ; a bag is rewritten whole")
    else:
        count, unit = formats.rewrite(path, out, salvage), "messages"
    if as_json:
        print_json({"out": str(out), unit: count})
    else:
        print(f"{out}: {count} {unit}")
