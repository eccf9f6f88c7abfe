"""The parts of a strategy: how candidates are drawn, how their returns move the search, and how wide it looks.

Nothing here knows what the vectors mean. Sums avoid BLAS, whose rounding depends on the number of threads.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, log2

import numpy as np

from athletic.arrays import Array
from athletic.learning.search.settings import SearchSettings

FIT_SMOOTHING = 0.3
"""The share by which a fitted variance replaces the one before, since a few samples would make it collapse."""
WIDENING = 1.3
"""Of an adaptive step after a success. Four failures undo it, so the step settles where one try in five succeeds."""


@dataclass
class Search:
    """One start."""

    centre: Array
    spread: Array
    """The deviation of each weight."""
    merit: float = -np.inf
    """What the centre is thought to earn."""


def draw(search: Search, settings: SearchSettings, random: np.random.Generator) -> Array:
    """(candidates, weights): offsets from the centre. For ARS each is followed by its opposite."""
    offsets = search.spread * random.standard_normal((settings.batch, len(search.centre)))
    if settings.update == "best" and search.merit == -np.inf:
        offsets[0] = 0  # A hill climber first has to learn what there is to beat.
    return (
        np.stack([offsets, -offsets], axis=1).reshape(-1, len(search.centre)) if settings.update == "ars" else offsets
    )


def learn(search: Search, settings: SearchSettings, offsets: Array, returns: Array, progress: float) -> None:
    """Move the search, given the candidates' returns and the share of the episodes that is spent."""
    before = search.merit
    UPDATES[settings.update](search, settings, offsets, returns)
    if settings.schedule == "adaptive":
        search.spread = search.spread * (WIDENING if search.merit > before else WIDENING**-0.25)
    elif settings.schedule == "coarse-fine" and progress >= settings.coarse_share:
        search.spread = np.zeros_like(search.spread)
    search.spread = search.spread.clip(settings.fine * settings.noise, 2 * settings.noise)


def prune(searches: list[Search], settings: SearchSettings, progress: float) -> list[Search]:
    """The starts that go on, best first. The worse half is dropped at even intervals until `pruned_by`."""
    halvings = int(min(progress / settings.pruned_by, 1) * ceil(log2(settings.starts)))
    return sorted(searches, key=lambda search: -search.merit)[: ceil(settings.starts / 2**halvings)]


def _best(search: Search, settings: SearchSettings, offsets: Array, returns: Array) -> None:
    """Hill climbing: move only to something better."""
    if returns.max() > search.merit:
        search.centre, search.merit = search.centre + offsets[returns.argmax()], float(returns.max())


def _weighted_mean(search: Search, settings: SearchSettings, offsets: Array, returns: Array) -> None:
    """Of the top candidates, with weights that fall as the logarithm of the rank."""
    top = _top(returns, settings.kept)
    weights = np.log(settings.kept + 0.5) - np.log(np.arange(settings.kept) + 1)
    search.merit = float(np.average(returns[top], weights=weights))
    if np.ptp(returns):
        search.centre = search.centre + np.average(offsets[top], axis=0, weights=weights)


def _fitted_distribution(search: Search, settings: SearchSettings, offsets: Array, returns: Array) -> None:
    """The cross-entropy method, with one variance for each weight."""
    top = _top(returns, settings.kept)
    search.merit = float(returns[top].mean())
    if np.ptp(returns):
        search.centre = search.centre + offsets[top].mean(axis=0)
        search.spread = np.sqrt((1 - FIT_SMOOTHING) * search.spread**2 + FIT_SMOOTHING * offsets[top].var(axis=0))


def _ars(search: Search, settings: SearchSettings, offsets: Array, returns: Array) -> None:
    """Augmented random search (Mania, Guy and Recht, arXiv 1803.07055). A narrower spread shortens the step too."""
    pairs = returns.reshape(-1, 2)
    top = _top(pairs.max(axis=1), settings.kept)
    search.merit = float(returns.mean())
    if np.ptp(pairs[top]) and (deviation := pairs[top].std()):
        slopes = (pairs[top, 0] - pairs[top, 1]) / deviation
        directions = offsets[::2][top] / settings.noise
        search.centre = search.centre + settings.step * (slopes[:, None] * directions).mean(axis=0)


def _top(returns: Array, count: int) -> np.ndarray:
    return np.argsort(-returns, kind="stable")[:count]


UPDATES: dict[str, Callable[[Search, SearchSettings, Array, Array], None]] = {
    "best": _best,
    "weighted-mean": _weighted_mean,
    "fitted-distribution": _fitted_distribution,
    "ars": _ars,
}
