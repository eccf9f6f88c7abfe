"""Swing-ups through the nodes in real time: how many succeed, their scores, and the memory of each process.

python benchmarks/realtime.py --runs 10 hardware:=emulated robot:=pendubot
python benchmarks/realtime.py --runs 10 hardware:=emulated controller:=mpc
python benchmarks/realtime.py --runs 1 --seconds 600
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from athletic.ros.planning import parse_arguments
from double_pendulum_control.benchmark.stored_runs import score_stored
from double_pendulum_control.config import configure
from double_pendulum_control.trajectory import read_trajectory

ATHLETIC = Path(sys.executable).with_name("athletic")


def launch(arguments: list[str]) -> tuple[int, list[str], dict[str, list[float]]]:
    """The exit status, the log's timings and last line, and each process's resident megabytes from arming on."""
    memory: dict[str, list[float]] = {}
    with subprocess.Popen([ATHLETIC, "launch", "pendulum", *arguments], stderr=subprocess.PIPE, text=True) as runner:
        log = ""
        while "armed" not in log and (line := runner.stderr.readline()):
            log = line
        children = {child.name(): child for child in psutil.Process(runner.pid).children()}
        while runner.poll() is None:
            time.sleep(1)
            for name, child in children.items():
                with suppress(psutil.NoSuchProcess):
                    if size := child.memory_info().rss:
                        memory.setdefault(name, []).append(size / 1e6)
        lines = (log + runner.stderr.read()).splitlines()
        telling = [line for line in lines[:-1] if "latency" in line or "solves" in line]
        return runner.returncode, [*telling, lines[-1]], memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("arguments", nargs="*", help="name:=value")
    options = parser.parse_args()
    passive = 1 - configure(parse_arguments(options.arguments)).driven
    scores = []
    for _ in range(options.runs):
        with tempfile.TemporaryDirectory() as bag:
            status, lines, memory = launch([*options.arguments, f"duration:={options.seconds}", f"record:={bag}"])
            run, result = read_trajectory(Path(bag)), score_stored(Path(bag), {})[0].score
        scores.append(result.score if result.success and not status else 0.0)
        rate, assistance = len(run.time) / run.time[-1], np.abs(run.torque[:, passive]).max()
        print(f"status {status}, score {result.score:.3f}, {rate:.1f} Hz, passive joint up to {assistance:.2f} N m")
        print(*(f"  {line.split(': ', 1)[-1]}" for line in lines), sep="\n", flush=True)
    print(f"{np.count_nonzero(scores)} of {len(scores)} stayed up")
    print(f"mean score {np.mean(scores):.3f}, from {min(scores):.3f} to {max(scores):.3f}")
    for name, sizes in memory.items():
        print(f"{name:12}{sizes[1]:6.1f} MB at the start, {sizes[-5]:6.1f} MB at the end of the last run")


if __name__ == "__main__":
    main()
