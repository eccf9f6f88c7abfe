"""The loop that serves a process's nodes.

rclpy's executors spend over 100 us on each message. So what comes every cycle (`Node.listen` and `Node.every`) is
served here, straight from a wait set. All else, such as services, stays with a stock executor in a second thread.
One lock keeps any two callbacks from running at once.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from rclpy.callback_groups import CallbackGroup
from rclpy.executors import ExternalShutdownException, ShutdownException, SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation

from athletic.realtime import thread_priority

_LONGEST_WAIT = 50_000_000
_READING_SERVICES = ("/get_parameters", "/describe_parameters", "/list_parameters", "/get_parameter_types")
"""They change nothing, and for all parameters at once they take many cycles, so the loop does not wait for them."""


class Listener(NamedTuple):
    member: str
    subscription: Any
    callback: Callable[[bytes], None]


@dataclass
class Timer:
    member: str
    period: int
    callback: Callable[[], None]
    due: int = 0


class ServedDirectly(CallbackGroup):
    """Hides a subscription from the stock executor."""

    def can_execute(self, entity: Any) -> bool:
        return False

    def beginning_execution(self, entity: Any) -> bool:
        return False

    def ending_execution(self, entity: Any) -> None:
        pass


class Executor:
    def __init__(self, nodes: Sequence[Any]) -> None:
        self._listeners: list[Listener] = [listener for node in nodes for listener in node.listeners]
        self._timers: list[Timer] = [timer for node in nodes for timer in node.periodic]
        self._handles = [listener.subscription.handle for listener in self._listeners]
        self._wait_set = rclpy_implementation.WaitSet(len(self._handles), 0, 0, 0, 0, 0, nodes[0].context.handle)
        self.busy_with = ""
        """The node whose callback ran last, and so the one to blame for an exception."""
        self._lock = threading.Lock()
        # Locks are not fair. This one makes a loop that never rests let a waiting emergency stop go first.
        self._turnstile = threading.Lock()
        self._error: Exception | None = None
        self._stock = SingleThreadedExecutor()
        for node in nodes:
            self._stock.add_node(node)
        self._thread = threading.Thread(target=self._serve_the_rest, daemon=True)
        self._thread.start()
        # How long [s] the other thread may keep the interpreter from this one.
        sys.setswitchinterval(0.0005)

    def poll(self) -> None:
        """Wait for the next message or timer, and run what is due. Messages come first, in order of subscription."""
        if self._error:
            raise self._error
        wait_set, timeout, now = self._wait_set, _LONGEST_WAIT, time.monotonic_ns()
        for timer in self._timers:
            timeout = max(min(timeout, timer.due - now), 0)
        if self._handles:
            wait_set.clear_entities()
            for handle in self._handles:
                wait_set.add_subscription(handle)
            wait_set.wait(timeout)
        else:
            time.sleep(timeout / 1e9)
        with self._turnstile:
            pass
        with self._lock:
            for index, handle in enumerate(self._handles):
                if wait_set.is_ready("subscription", index):
                    self.busy_with, subscription, callback = self._listeners[index]
                    if taken := handle.take_message(subscription.msg_type, True):
                        callback(taken[0])
            for timer in self._timers:
                if (now := time.monotonic_ns()) >= timer.due:
                    # Missed periods are skipped, never made up for in a burst.
                    timer.due += ((now - timer.due) // timer.period + 1) * timer.period
                    self.busy_with = timer.member
                    timer.callback()

    def close(self) -> None:
        self._stock.shutdown()
        self._thread.join()
        self._wait_set.destroy_when_not_in_use()

    @contextmanager
    def _in_turn(self, node: Any) -> Iterator[None]:
        with self._turnstile, self._lock:
            self.busy_with = node.member if node else self.busy_with
            yield

    def _serve_the_rest(self) -> None:
        try:
            with suppress(ShutdownException, ExternalShutdownException):
                while True:
                    task, entity, node = self._stock.wait_for_ready_callbacks()
                    reading = getattr(entity, "srv_name", "").endswith(_READING_SERVICES)
                    with thread_priority(0) if reading else self._in_turn(node):
                        task()
                        if error := task.exception():
                            raise error
        except Exception as error:
            self._error = error
