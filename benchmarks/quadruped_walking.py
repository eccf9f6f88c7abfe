"""Score the quadruped's walking on the simulator's truth: tracking, drift, odometry and robustness.

python benchmarks/quadruped_walking.py [PART ...] [--robot mastiff] [--params FILE] [--seed N] [--runs N] [--json]
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from athletic.cli import print_json
from athletic.errors import plain_errors, unknown
from athletic.settings import read_yaml
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.settings import load_settings
from quadruped_locomotion.simulation import Simulation

Rows = Iterator[dict[str, Any]]

COMMANDS = {
    "trot": [
        *((speed, 0, 0) for speed in (-0.5, -0.2, 0.2, 0.5, 1.0, 1.5)),
        *((0, speed, 0) for speed in (-0.4, 0.1, 0.4)),
        *((0, 0, rate) for rate in (-1.5, 0.3, 1.5)),
        (0.8, 0.3, 1.0),
    ],
    "walk": [(-0.3, 0, 0), (0.5, 0, 0), (0, 0.2, 0), (0, 0, 0.6)],
    "pace": [(-0.5, 0, 0), (1.0, 0, 0), (0, 0.2, 0), (0, 0, 0.6)],
}
HARDSHIPS: dict[str, dict[str, Any]] = {
    "push of 75 N for 0.15 s": {},
    "payload of 5 kg": {"simulation": {"payload": 5.0}},
    "friction 0.4": {"simulation": {"friction": 0.4}},
    "latency of 16 ms": {"simulation": {"latency": 0.016}},
    "slope of 15 degrees": {"terrain": {"kind": "slope"}},
    "tiles of 0 to 5 cm": {"terrain": {"kind": "rough"}},
    "stairs of 5 cm": {"terrain": {"kind": "stairs"}},
}
COURSE = 10.0
"""In m: long enough to climb a slope or a flight of stairs, and to come down again."""


@dataclass
class Trials:
    robot: str
    params: dict[str, Any]
    seeds: range

    def start(self, *overrides: dict[str, Any]) -> Iterator[tuple[Simulation, np.random.Generator]]:
        """A fresh simulation for each seed."""
        robot = load_quadruped(load_settings(self.robot, self.params, *overrides))
        for seed in self.seeds:
            yield Simulation(robot, seed), np.random.default_rng([seed, 2])


def spread(values: list[float]) -> dict[str, float]:
    return {"median": round(float(np.median(values)), 4), "worst": round(float(np.max(values)), 4)}


def tracking(trials: Trials) -> Rows:
    """The error of the mean velocity over 6 s, after 2 s to get going, in m/s or rad/s."""
    for gait, commands in COMMANDS.items():
        for command in commands:
            allowed = np.maximum(np.abs(command) * [0.05, 0.1, 0.1], [0.05, 0, 0])
            asked, errors, passed = np.flatnonzero(command), [], 0
            for simulation, _ in trials.start({"gait": gait}):
                simulation.controller.set_velocity(*command, hold=8)
                simulation.advance(2)
                error = np.abs(simulation.advance(6).velocity.mean(axis=0) - command)[asked]
                errors.append(error.max())
                passed += bool(not simulation.fell and (error <= allowed[asked]).all())
            yield {"case": f"{gait} at {command}", "passed": passed, "error": spread(errors)}


def drift(trials: Trials) -> Rows:
    """The farthest the robot strays in a minute, in m."""
    for case, hold in (("trotting on the spot", 60), ("standing", 0)):
        strays = []
        for simulation, _ in trials.start():
            simulation.controller.set_velocity(0, 0, 0, hold=hold)
            stray = np.linalg.norm(simulation.advance(60).position[:, :2], axis=1).max()
            strays.append(1e9 if simulation.fell else stray)
        yield {"case": case, "passed": sum(bool(stray < 0.05) for stray in strays), "metres": spread(strays)}


def odometry(trials: Trials) -> Rows:
    """The error of the estimated position, height included, after 20 m, in per cent."""
    for terrain, speed in (("flat", 0.3), ("flat", 0.8), ("flat", 1.5), ("rough", 0.5)):
        errors = []
        for simulation, _ in trials.start({"terrain": {"kind": terrain, "length": 22}}):
            simulation.controller.set_velocity(speed, 0, 0, hold=1000)
            log = simulation.advance(20 / speed + 1.5)
            end = log[min(np.searchsorted(log.position[:, 0], 20), len(log) - 1)]
            errors.append(100 * np.linalg.norm(end.estimated_position - end.position) / end.position[0])
        passed = sum(bool(0 <= error < 2) for error in errors)
        yield {"case": f"{terrain} at {speed} m/s", "passed": passed, "per_cent": spread(errors)}


def robustness(trials: Trials) -> Rows:
    """A run passes if the robot never falls, keeps to the course, and covers 90% of the commanded distance."""
    for hardship, settings in HARDSHIPS.items():
        for speed in (0.0, 0.5, 1.0) if "terrain" not in settings else (0.3, 0.5, 1.0, 1.5):
            duration, passed, tilts = COURSE / speed if speed else 8.0, 0, []
            for simulation, random in trials.start(settings):
                simulation.controller.set_velocity(speed, 0, 0, hold=1000)
                before = simulation.advance(random.uniform(3, 4), 0.002)
                if hardship.startswith("push"):
                    simulation.backend.push((0, random.choice([-75, 75]), 0), 0.15)
                log = simulation.advance(duration - before.time[-1])
                on_course = np.abs(log.position[:, 1]).max() < 1.2
                far_enough = not speed or log.position[-1, 0] > 0.9 * COURSE
                passed += bool(not simulation.fell and on_course and far_enough)
                tilts.append(np.abs(log.angles[:, 0]).max())
            yield {"case": f"{hardship}, at {speed} m/s", "passed": passed, "peak_roll": spread(tilts)}


def random_commands(trials: Trials) -> Rows:
    """A minute of commands that jump every 0.5 to 3 s within the gait's limits, with silences and changes of gait."""
    passed = 0
    for simulation, random in trials.start():
        gaits, controller = simulation.robot.settings.gaits, simulation.controller
        gait = simulation.robot.settings.gait
        while simulation.backend.data.time < 60:
            if random.uniform() < 0.15:
                controller.set_gait(gait := random.choice(list(gaits)))
            duration, command = random.uniform(0.5, 3), random.uniform(-1, 1, 3) * gaits[gait].max_velocity
            controller.set_velocity(*command, hold=duration if random.uniform() < 0.9 else 0)
            simulation.advance(duration)
        passed += not simulation.fell
    yield {"case": "a minute of random commands", "passed": passed}


PARTS = {part.__name__: part for part in (tracking, drift, odometry, robustness, random_commands)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--robot", default="go2")
    parser.add_argument("--params", type=Path, help="a YAML file that overrides the robot's settings")
    parser.add_argument("--seed", type=int, default=2000, help="the first; the settings were tuned on seeds below 100")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    if args.runs < 1 or args.seed < 0:
        parser.error("--runs must be at least 1, and --seed at least 0")
    params = read_yaml(args.params) if args.params else {}
    trials, rows = Trials(args.robot, params, range(args.seed, args.seed + args.runs)), []
    for part in args.parts:
        if part not in PARTS:
            raise unknown("part", part, PARTS)
        for row in PARTS[part](trials):
            rows.append({"part": part, "runs": args.runs, **row})
            if not args.json:
                case, passed = row.pop("case"), row.pop("passed")
                print(f"{part:16}{case:42}{passed:3}/{args.runs}  {row or ''}", flush=True)
    if args.json:
        print_json(rows)


if __name__ == "__main__":
    with plain_errors():
        main()
