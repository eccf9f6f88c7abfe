"""Regret of the preference learners on random utilities over the paper's 7,840-point grid, with a simulated operator.

python benchmarks/preference_regret.py [--seeds 0:200] [--keep runs/regret.jsonl]
"""

import argparse
import json
from itertools import product
from pathlib import Path

import numpy as np
from scipy.special import ndtr

from athletic.learning.preference import LEARNERS
from athletic.learning.preference.evidence import Evidence
from athletic.tuning.space import load_space

DOMAIN = load_space("amber3m-paper").domain()
AXES = [np.linspace(*ends, round(n) + 1) for *ends, n in zip(DOMAIN.low, DOMAIN.high, DOMAIN.span / DOMAIN.step)]  # noqa: B905
GRID = np.array(list(product(*AXES)))
COMPARISONS = 50


def rough(rng):
    """A draw from the published prior."""
    frequencies = rng.standard_normal((512, 5)) / DOMAIN.lengthscale
    phases, weights = rng.uniform(0, 2 * np.pi, 512), rng.standard_normal(512)
    return lambda actions: np.sqrt(2 * 0.005 / 512) * np.cos(actions @ frequencies.T + phases) @ weights


def smooth(rng):
    """A paraboloid with the prior's variance."""
    summit, weights = rng.uniform(0.15, 0.85, 5), rng.uniform(0.5, 2, 5)

    def height(actions):
        return -(((actions - DOMAIN.low) / DOMAIN.span - summit) ** 2) @ weights

    mean, deviation = height(GRID).mean(), height(GRID).std()
    return lambda actions: (height(actions) - mean) / deviation * np.sqrt(0.005)


def regrets(family, seed, methods):
    """For each method, the regret after every comparison."""
    utility = family(np.random.default_rng(seed))
    on_grid = utility(GRID)
    curves = {}
    for method in methods:
        operator, rng = np.random.default_rng([seed, 1]), np.random.default_rng([seed, 2])
        evidence, favourites = Evidence(DOMAIN), []
        a, b = GRID[rng.choice(len(GRID), 2, replace=False)]
        for following in reversed(range(COMPARISONS)):
            evidence.compare(
                a, b, "a" if operator.uniform() < ndtr((utility(a) - utility(b)) / (2**0.5 * 0.02)) else "b"
            )
            learner = LEARNERS[method](evidence)
            favourites.append(learner.ranking()[0])
            if following:
                a, b = learner.propose(rng, following - 1)
        curves[method] = np.maximum(0, (on_grid.max() - utility(np.array(favourites))) / np.ptp(on_grid)).tolist()
    return curves


def spread(values):
    return f"{np.mean(values):.4f} ± {np.std(values, ddof=1) / len(values) ** 0.5:.4f}"


def report(family, curves):
    print(
        f"{family}: mean regret ± standard error over {len(curves['mixture'])} seeds at 10, 25, 30 and 50 comparisons"
    )
    for method, runs in curves.items():
        print(f"  {method:<11}", "   ".join(spread(runs[:, count - 1]) for count in (10, 25, 30, 50)))
    ours, theirs = curves["mixture"], curves["linecospar"][:, -1]
    reached = np.flatnonzero(ours.mean(axis=0) <= theirs.mean())
    print(f"  LineCoSpar's regret at 50 is reached after {reached[0] + 1 if len(reached) else 'more than 50'}")
    ratio = ours[:, -1].mean() / theirs.mean()
    error = np.std(ours[:, -1] - ratio * theirs, ddof=1) / len(theirs) ** 0.5 / theirs.mean()
    print(f"  ratio at 50: {ratio:.2f} ± {error:.2f}; paired gain at 50: {spread(theirs - ours[:, -1])}")
    print(f"  paired gain of the mixture at 30 over LineCoSpar at 50: {spread(theirs - ours[:, 29])}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", default="0:200", help="first:beyond. The defaults were chosen on other seeds.")
    parser.add_argument("--keep", type=Path, help="Results are added to this file, and not computed a second time.")
    options = parser.parse_args()
    kept = options.keep.read_text().splitlines() if options.keep and options.keep.exists() else []
    done = {(family, seed): curves for family, seed, curves in map(json.loads, kept)}
    seeds = range(*map(int, options.seeds.split(":")))
    for family in (rough, smooth):
        name = family.__name__
        for seed in seeds:
            if (name, seed) not in done:
                done[name, seed] = regrets(family, seed, LEARNERS)
                if options.keep:
                    with options.keep.open("a") as stream:
                        print(json.dumps([name, seed, done[name, seed]]), file=stream)
        report(name, {method: np.array([done[name, seed][method] for seed in seeds]) for method in LEARNERS})


if __name__ == "__main__":
    main()
