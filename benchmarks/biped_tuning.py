"""Studies of the biped with the simulated operator, each winner ranked among random feasible gaits.

python benchmarks/biped_tuning.py [--feet point spring] [--seeds 5000:5010] [--keep runs/tuning.json] [--seconds 100]
"""

import argparse
import json
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from athletic.paths import atomic
from athletic.tuning.conduct import Options, ask_simulated, opened
from athletic.tuning.space import load_space
from athletic.tuning.subject import Refused
from biped_preference.config import configure
from biped_preference.tuning.gaits import Gaits, gait_for
from biped_preference.tuning.simulated_operator import CRITERIA, PLAIN_STEPS, SimulatedOperator, Verdict
from biped_preference.walking import walk

SPACE = load_space("amber3m-paper")
POOL, POOL_SEED, COMPARISONS, WRONG, LONG_WALK = 500, 2021, 25, 0.1, 200
LAST_RANK = 10


def pool():
    """Distinct feasible grid points, drawn uniformly."""
    drawn = map(SPACE.named, SPACE.domain().draw(np.random.default_rng(POOL_SEED), 10 * POOL))
    actions = []
    for action in drawn:
        with suppress(Refused):
            if len(actions) < POOL and action not in actions and gait_for(action):
                actions.append(action)
    return actions


def scores(action, config):
    verdict = Verdict(gait_for(action), config)
    return {criterion: getattr(verdict, criterion) for criterion in CRITERIA}


class Rival:
    """A `Verdict` whose walks are simulated only when a winner is level with it so far, and are then kept."""

    def __init__(self, once, key, action, config):
        self._score = lambda name: once(f"{key} {name}", lambda: getattr(Verdict(gait_for(action), config), name))

    def __getattr__(self, criterion):
        return self._score(criterion)


def study(config, learner, seed):
    with tempfile.TemporaryDirectory() as folder:
        options = Options(Path(folder, "study.jsonl"), COMPARISONS, 0, learner, seed)
        with opened(SPACE, Gaits(config), options, "simulated") as tuner:
            ask_simulated(tuner, SimulatedOperator(config, WRONG, seed))
            result = tuner.summary()
    long_walk = walk(gait_for(result["best"]), LONG_WALK, config).summary
    return result | {"scores": scores(result["best"], config), "walks": not long_walk.fell}


def rank(winner, rivals):
    """The percentage of the rivals that are at least as good, or infinity beyond `LAST_RANK`, which spares walks."""
    count = 0
    for rival in sorted(rivals, key=lambda rival: -rival.speed_changes):
        if winner.steps == PLAIN_STEPS and rival.speed_changes < winner.speed_changes:
            break
        count += Verdict.against(rival, winner) >= 0
        if 100 * count / len(rivals) > LAST_RANK:
            return np.inf
    return 100 * count / len(rivals)


def report(learner, results, rivals):
    ranks = np.array([rank(SimpleNamespace(**result["scores"]), rivals) for result in results])
    walks = np.array([result["walks"] for result in results])
    rungs = [result["scores"]["speed_changes"] for result in results]
    print(
        f"  {learner:<11} in the top 5% and walks {LONG_WALK} steps: {(walks & (ranks <= 5)).sum()} of {len(ranks)}"
        f" (walks: {walks.sum()}); speed-change rungs: {np.mean(rungs):.1f}"
        f" ± {np.std(rungs, ddof=1) / len(rungs) ** 0.5:.1f}; falls: {np.mean([one['falls'] for one in results]):.1f}"
    )
    print("    ranks in %:", *(f"{one:.1f}" if one <= LAST_RANK else f">{LAST_RANK}" for one in ranks), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--feet", nargs="+", default=["point", "spring"])
    parser.add_argument("--learners", nargs="+", default=["mixture", "random"])
    parser.add_argument("--seeds", default="5000:5010", help="first:beyond. These had no part in the defaults.")
    parser.add_argument("--keep", type=Path, help="Results are kept in this file, and not computed a second time.")
    parser.add_argument("--seconds", type=float, default=np.inf, help="Stop after this long; continue with --keep.")
    options = parser.parse_args()
    kept = json.loads(options.keep.read_text()) if options.keep and options.keep.exists() else {}
    deadline = time.monotonic() + options.seconds

    def once(key, function, *arguments):
        if key not in kept:
            if time.monotonic() > deadline:
                raise SystemExit(f"out of time at {key}")
            kept[key] = function(*arguments)
        return kept[key]

    try:
        actions = once("pool", pool)
        for feet in options.feet:
            config = configure({"feet": feet})
            rivals = [Rival(once, f"{feet} {number}", action, config) for number, action in enumerate(actions)]
            print(f"{feet} feet, {COMPARISONS} comparisons by a simulated operator, {WRONG:.0%} of them wrong")
            for learner in options.learners:
                seeds = range(*map(int, options.seeds.split(":")))
                report(learner, [once(f"{feet} {learner} {n}", study, config, learner, n) for n in seeds], rivals)
    finally:
        if options.keep:
            with atomic(options.keep) as scratch:
                scratch.write_text(json.dumps(kept))


if __name__ == "__main__":
    main()
