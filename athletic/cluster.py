"""Work spread over a Ray cluster, as `athletic.parallel` spreads it over cores."""

import logging
import os
import pickle
import socket
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import lru_cache
from typing import Any, TypeVar

from athletic.errors import UserError

Job = TypeVar("Job")
Result = TypeVar("Result")

CONNECT_TIMEOUT = 5.0
RETRIES = 10
"""Of jobs whose worker has died."""
SHARES_PER_CORE = 2


@contextmanager
def cluster_workers(work: Callable[[Job], Result], address: str) -> Iterator[Callable[[Iterable[Job]], list[Result]]]:
    """Yield a function that maps `work` over jobs, in order. Every node needs the same installation of athletic.

    Each worker unpickles `work` once. The jobs of a worker that dies are run again by another.
    """
    _check_reachable(address)
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray
    from ray.exceptions import RayError, RayTaskError

    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise UserError(f"cannot join the Ray cluster at {address}: {_last_line(error)}") from None
    packed, remote = pickle.dumps(work), ray.remote(max_retries=RETRIES, scheduling_strategy="SPREAD")(_do)

    def spread(jobs: Iterable[Job]) -> list[Result]:
        waiting = list(jobs)
        try:
            if not (cores := int(ray.cluster_resources().get("CPU", 0))):
                raise UserError(f"the Ray cluster at {address} has no CPU to work on")
            size = -(-len(waiting) // (SHARES_PER_CORE * cores)) or 1
            shares = [remote.remote(packed, waiting[first : first + size]) for first in range(0, len(waiting), size)]
            return [result for share in ray.get(shares) for result in share]
        except RayError as error:
            cause = error.cause if isinstance(error, RayTaskError) else error
            raise UserError(f"on the Ray cluster at {address}: {_last_line(cause)}") from None

    # Ray reports a dead worker on standard output, which is for results.
    with redirect_stdout(sys.stderr):
        try:
            yield spread
        finally:
            ray.shutdown()


def _check_reachable(address: str) -> None:
    """Ray itself would try for minutes, and would take some words as an order to start a cluster of its own."""
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or int(port) > 65535:
        raise UserError(f"--cluster takes the HOST:PORT of a Ray cluster's head, not {address!r:.80}")
    try:
        socket.create_connection((host.strip("[]"), int(port)), CONNECT_TIMEOUT).close()
    except (OSError, UnicodeError) as error:
        raise UserError(f"no Ray cluster answers at {address} ({error})") from None


def _last_line(error: BaseException) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[-1]


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Callable[[Any], Any]:
    return pickle.loads(packed)


def _do(packed: bytes, jobs: list[Any]) -> list[Any]:
    return list(map(_unpacked(packed), jobs))
