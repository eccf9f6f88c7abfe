"""Taking a Go2 over from its built-in controller, which would otherwise fight every command."""

import json

from athletic.clock import Clock
from hardware_interface.backend import HardwareFault
from hardware_interface.unitree.protocol import CHECK_MODE, RELEASE_MODE, STAND_DOWN, Api, Call, Link

_PERIOD = 250_000_000
_STAND_DOWN_PERIOD = 2_000_000_000
_LYING_TIME = 500_000_000


class Release:
    """The steps of Unitree's own example (check, lie down, release, check again), without ever blocking.

    Unlike the example it releases only a robot that is measured to lie still, since a standing one would drop.
    The checks go on afterwards, to notice a controller that is started again from the remote or the app.
    """

    def __init__(self, link: Link, clock: Clock, timeout: float) -> None:
        self._link, self._clock, self._timeout = link, clock, timeout
        self.controller: str | None = None
        """The name of the built-in controller that runs: empty if there is none, None if the robot has not said."""
        self._deadline: int | None = None
        self._due = self._stand_down_due = self._lying_since = 0
        self._checks: list[int] = []

    def start(self) -> None:
        self.controller, self._checks = None, []
        self._deadline = self._clock.now() + round(self._timeout * 1e9)

    def cancel(self) -> None:
        self._deadline = None

    @property
    def under_way(self) -> bool:
        return self._deadline is not None

    @property
    def obstacle(self) -> str:
        """Why no low-level command may be sent, if anything."""
        if self.controller is None:
            return "the robot has not said yet whether its built-in controller runs"
        return self.controller and f"the built-in controller {self.controller!r:.30} is not released yet"

    def update(self, lying: bool) -> None:
        """Call it in every cycle."""
        now = self._clock.now()
        if not lying or not self._lying_since:
            self._lying_since = now
        if self._checks:
            self._read_answers()
        if self._deadline and not self.obstacle:
            self._deadline = None
        if self._deadline and now > self._deadline:
            self._deadline = None
            hint = "" if lying or self.controller is None else ", as the robot did not lie down"
            raise HardwareFault(f"after {self._timeout:g} s, {self.obstacle}{hint}")
        if now < self._due:
            return
        self._due = now + _PERIOD
        if self._deadline and self.controller:
            if now - self._lying_since >= _LYING_TIME:
                self._ask(RELEASE_MODE, now)
            elif not lying and now >= self._stand_down_due:
                self._stand_down_due = now + _STAND_DOWN_PERIOD
                self._ask(STAND_DOWN, now)
        self._checks = [*self._checks[-20:], now + 1]
        self._ask(CHECK_MODE, now + 1)

    def _ask(self, api: Api, identity: int) -> None:
        self._link.send_call(Call(api, identity))

    def _read_answers(self) -> None:
        """Every client of a service hears every answer, so ours are known by their identity."""
        for answer in self._link.take_calls():
            if answer.api == CHECK_MODE and answer.identity in self._checks and not answer.code:
                self._checks = [check for check in self._checks if check > answer.identity]
                try:
                    self.controller = str(json.loads(answer.text)["name"])
                except (ValueError, KeyError, TypeError):
                    self.controller = None
