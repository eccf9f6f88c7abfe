"""Signal handlers that last for a block. The standard library only, since the runners use this."""

import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def on_signals(numbers: Iterable[int], action: Callable[[], None]) -> Iterator[None]:
    """Call `action` in place of the usual handlers."""
    with ExitStack() as usual:
        for number in numbers:
            usual.callback(signal.signal, number, signal.signal(number, lambda *_: action()))
        yield
