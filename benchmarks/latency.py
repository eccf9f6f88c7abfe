"""Sensor-to-command latency of the pendulum's graph at 500 Hz, beside the same chain of stock rclpy nodes.

Latency runs from the hardware node taking a measurement to its accepting the command computed from it. athletic runs
as users launch it, with recorder and visualiser; the stock chain has neither. Both get the same scheduling priority.

    python benchmarks/latency.py [--seconds 10] [--repeats 3] [--priority 0]
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from athletic.ros.isolation import free_domain, isolated_environment

STOCK = Path(__file__).with_name("stock_chain.py")
ATHLETIC = Path(sys.executable).with_name("athletic")


def ours(processes: str, seconds: int, priority: int) -> list[float]:
    with tempfile.TemporaryDirectory() as bag:
        arguments = [f"processes:={processes}", f"duration:={seconds}", f"priority:={priority}", f"record:={bag}"]
        log = subprocess.run([ATHLETIC, "launch", "pendulum", *arguments], capture_output=True, text=True, check=True)
    return [float(value) for value in re.findall(r"median (\d+) us, 99th percentile (\d+) us", log.stderr)[0]]


def stock(processes: str, seconds: int, priority: int) -> list[float]:
    names = ["hardware", "estimator", "policy", "switch"]
    with free_domain() as domain:
        children = [
            subprocess.Popen(
                [sys.executable, STOCK, str(500 * seconds), str(priority), *group],
                env=isolated_environment(domain) | {"OPENBLAS_NUM_THREADS": "1"},
                stdout=subprocess.PIPE,
            )
            for group in ([names] if processes == "one" else [[name] for name in names])
        ]
        try:
            return json.loads(children[0].communicate(timeout=10 * seconds + 120)[0])
        finally:
            for child in children:
                child.terminate()
                child.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--priority", type=int, default=60, help="SCHED_RR priority, or 0 for none")
    options = parser.parse_args()
    print("microseconds: the median of the repeats (least to most)")
    for processes in ("many", "one"):
        times = np.array(
            [
                [measure(processes, options.seconds, options.priority) for measure in (ours, stock)]
                for _ in range(options.repeats)
            ]
        )
        for column, name in enumerate(("median", "99th percentile")):
            mine, theirs = (
                f"{np.median(values):6.0f} ({values.min():.0f} to {values.max():.0f})"
                for values in times[:, :, column].T
            )
            ratio = np.median(times[:, 1, column]) / np.median(times[:, 0, column])
            print(f"processes:={processes:5}{name:16} athletic {mine:22} stock {theirs:24} {ratio:.1f}x", flush=True)


if __name__ == "__main__":
    main()
