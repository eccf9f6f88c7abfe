"""What the benchmarks of learning share: running the real command, and a figure's spread over seeds."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

ATHLETIC = Path(sys.executable).with_name("athletic")


def athletic(*words: object) -> dict:
    """What the command prints, with its wall time, its processor time and the memory of its largest process."""
    began = time.monotonic()
    with subprocess.Popen([ATHLETIC, *map(str, words), "--json"], stdout=subprocess.PIPE) as command:
        printed = command.stdout.read()
        _, status, usage = os.wait4(command.pid, 0)
    if status:
        sys.exit(f"athletic {words[0]} {words[1]} failed")
    spent = {"wall": time.monotonic() - began, "cpu": usage.ru_utime + usage.ru_stime, "MB": usage.ru_maxrss / 1000}
    return json.loads(printed) | spent


def over_seeds(title: str, seeds: str, measure: Callable[[int], dict[str, float]]) -> None:
    """Print the figures of each of the seeds `first:last + 1`, and then their medians and ranges."""
    rows = []
    for seed in range(*map(int, seeds.split(":"))):
        rows.append(measure(seed))
        print(
            f"{title} seed {seed}:", *(f"{name} {value:.4g}" for name, value in rows[-1].items()), sep="  ", flush=True
        )
    for name in rows[0]:
        values = [row[name] for row in rows]
        print(f"  {name:12} median {np.median(values):.4g}, from {min(values):.4g} to {max(values):.4g}")
