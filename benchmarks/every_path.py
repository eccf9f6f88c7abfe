"""Time each feature of paths.yaml through each of its interfaces, and then run the comparisons with peers.

    python benchmarks/every_path.py [--only PATTERN] [--no-peers] [--warm-only]

Each case runs with an empty cache of compiled code, again with that cache, and again at ten times the size. A launch is
timed until it arms, in real time; `nodes` are timed to their end, in lock-step. Wall times need an idle machine.
A case that fails is reported, the others still run, and the exit status is 1.

The comparisons are short ones of speed, and a peer that cannot be imported is left out. Those that pip does not have
go on PYTHONPATH: DFKI's `double_pendulum` with its `cppilqr`, and motion_imitation's `mpc_osqp`.
"""

import argparse
import importlib.util
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import yaml

from athletic.paths import config_file
from athletic.tuning.space import load_space

HERE = Path(__file__).parent
ATHLETIC = str(Path(sys.executable).with_name("athletic"))
INTERFACES = ("command", "python", "nodes", "launch")
PEERS = {
    "rclpy": "latency.py --repeats 1 --seconds 4",
    "rosbags": "recordings.py --minutes 1",
    "double_pendulum": "pendulum.py",
    "mpc_osqp": "quadruped_speed.py --peer {folder}",
    "sb3_contrib": "ars.py --turns 2",
    "stable_baselines3": "off_policy.py --seeds 0:0",
}
ON_ONE_CORE = {"sb3_contrib"}


class Cost(NamedTuple):
    seconds: float
    processor: float
    megabytes: float


def measure(words: list[str], cache: Path, until: str = "") -> Cost:
    """With `until`, the time is that at which the program says so; if it prints `seconds=`, its own figure."""
    environment = os.environ | {"XDG_CACHE_HOME": str(cache)}
    began, seconds, said = time.perf_counter(), 0.0, ""
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=environment) as child:
        for line in child.stdout or ():
            said += line
            if until and line.rstrip().endswith(until):
                seconds = time.perf_counter() - began
            elif line.startswith("seconds="):
                seconds = float(line.partition("=")[2])
        _, status, usage = os.wait4(child.pid, 0)
    if status or (until and not seconds):
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), words, said)
    return Cost(seconds or time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)


def recording(folder: Path, seconds: int) -> Path:
    if not (bag := folder / f"bag-{seconds}").exists():
        arguments = ["controller:=excite", "clock:=lockstep", "processes:=one", f"duration:={seconds}"]
        subprocess.run([ATHLETIC, "launch", "pendulum", *arguments, f"record:={bag}"], check=True, capture_output=True)
    return bag


def comparisons(folder: Path, rows: int) -> Path:
    """Random pairs, of which the faster gait is preferred."""
    ranges, random = load_space("amber3m-paper").parameters, np.random.default_rng(77)
    lines = [",".join([*(f"{side}_{name}" for side in "ab" for name in ranges), "preferred"])]
    for _ in range(rows):
        a, b = ([random.uniform(one.min, one.max) for one in ranges.values()] for _ in "ab")
        lines.append(",".join(map(str, [*a, *b, "a" if a[0] > b[0] else "b"])))
    (table := folder / f"table-{rows}.csv").write_text("\n".join(lines))
    return table


def run_case(interface: str, case: dict[str, Any], size: int, folder: Path, cache: Path) -> Cost:
    out, text = Path(tempfile.mkdtemp(dir=folder)) / "out", case[interface]
    if "params" in case:
        (params := out.with_name("params.yaml")).write_text(case["params"].replace("{n}", str(size)))
        text += f" --params {params}"
    inputs = {
        name: make(folder, size) for name, make in (("bag", recording), ("table", comparisons)) if f"{{{name}}}" in text
    }
    text = text.format(n=size, out=out, config=config_file(""), **inputs)
    if interface == "python":
        setup, timed = text.split("---\n")
        code = (
            f"import time\n{setup}began = time.perf_counter()\n{timed}print(f'seconds={{time.perf_counter() - began}}')"
        )
        return measure([sys.executable, "-c", code], cache)
    if interface == "command":
        return measure([ATHLETIC, *text.split()], cache)
    pace = "clock:=lockstep" if interface == "nodes" else "duration:=0.1"
    words = [ATHLETIC, "launch", *text.split(), pace, f"record:={out}"]
    return measure(words, cache, "[hardware]: armed" if interface == "launch" else "")


def row(case: dict[str, Any], folder: Path, warm_only: bool) -> str:
    (interface,) = case.keys() & set(INTERFACES)
    size, unit = case.get("size", (0, ""))
    cache = folder / "cache" if warm_only else Path(tempfile.mkdtemp(dir=folder))
    costs = [run_case(interface, case, n, folder, cache) for n in (size, size, *[10 * size] * bool(size))]
    cells = [f"{cost.seconds:.2f} ({cost.processor:.1f})" for cost in costs] + [""] * (not size)
    cells[0] = "" if warm_only else f"{costs[0].seconds:.1f}"
    memory = " / ".join(f"{cost.megabytes:.0f}" for cost in costs[1:])
    return "| " + " | ".join([case["feature"], interface, f"{size} {unit}" if size else "", *cells, memory]) + " |"


def compare(library: str, command: str) -> bool:
    """False if the comparison fails."""
    script, *options = command.split()
    if not (found := importlib.util.find_spec(library)):
        print(f"\n{script}: left out, since {library} cannot be imported", flush=True)
        return True
    print(f"\n{script}", flush=True)
    options = [word.format(folder=Path(found.origin or "").parent) for word in options]
    pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if library in ON_ONE_CORE else []
    return not subprocess.run([*pinned, sys.executable, HERE / script, *options], check=False).returncode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", help="the features whose names hold this regular expression")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--warm-only", action="store_true", help="share one cache, which spares most of the compiling")
    arguments = parser.parse_args()
    print(
        "| Feature | Through | Size | First run, s | Warm, s (processor) | Ten times the size | Largest process, MB |"
    )
    print("|---|---|---|---|---|---|---|")
    failed = []
    with tempfile.TemporaryDirectory() as folder:
        for case in yaml.safe_load((HERE / "paths.yaml").read_text()):
            if re.search(arguments.only, case["feature"]):
                try:
                    print(row(case, Path(folder), arguments.warm_only), flush=True)
                except subprocess.CalledProcessError as error:
                    failed.append(case["feature"])
                    print(f"| {case['feature']} | failed | | | | | |", flush=True)
                    print(error, error.output, sep="\n", file=sys.stderr)
    if not (arguments.no_peers or arguments.only):
        failed += [command for library, command in PEERS.items() if not compare(library, command)]
    if failed:
        sys.exit(f"failed: {'; '.join(failed)}")


if __name__ == "__main__":
    main()
