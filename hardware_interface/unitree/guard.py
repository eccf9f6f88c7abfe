"""A Go2 has no drive time-out to set, so a second process sends the damping stop if the hardware node cannot."""

from contextlib import suppress

from athletic.clock import Clock, SteadyClock
from athletic.ros.part import Part, Run
from hardware_interface.backend import HardwareFault, MotorCommand
from hardware_interface.settings import HardwareSettings
from hardware_interface.unitree.backend import CommandPacker
from hardware_interface.unitree.heartbeat import HeartbeatListener
from hardware_interface.unitree.protocol import Link

_LOOK_PERIOD = 0.004


class Guard:
    """Streams damping while the heartbeat has been missing for longer than a command may be old."""

    def __init__(self, settings: HardwareSettings, link: Link, clock: Clock, heartbeat: HeartbeatListener) -> None:
        self._settings, self._link, self._clock, self._heartbeat = settings, link, clock, heartbeat
        self._damping = CommandPacker(settings)(MotorCommand.damping(settings.per_joint("stop_damping")))
        self._heard_at = 0
        self.damping = False

    def look(self) -> None:
        now = self._clock.now()
        if self._heartbeat.heard():
            self._heard_at = now
        self.damping = self._heartbeat.owed and now - self._heard_at > self._settings.safety.command_timeout * 1e9
        if self.damping:
            self._send()

    def close(self) -> None:
        """If commands are still owed, carry the stop through."""
        end = self._clock.now() + self._settings.safety.damping_time * 1e9
        self._heartbeat.heard()
        while self._heartbeat.owed and self._clock.now() < end:
            self._send()
            self._clock.sleep(_LOOK_PERIOD)
        self._heartbeat.close()
        self._link.close()

    def _send(self) -> None:
        with suppress(HardwareFault):
            self._link.send(self._damping)


class GuardPart(Part):
    def __init__(self, run: Run[HardwareSettings]) -> None:
        from hardware_interface.unitree.dds import DdsLink

        super().__init__(run)
        self._clock, folder = SteadyClock(), run.folder.path
        self._guard = Guard(run.settings, DdsLink(run.settings, folder), self._clock, HeartbeatListener(folder))

    def poll(self) -> None:
        self._clock.sleep(_LOOK_PERIOD)
        was_damping = self._guard.damping
        self._guard.look()
        if self._guard.damping and not was_damping:
            self.say("the hardware node has fallen silent: damping", error=True)

    def close(self) -> None:
        self._guard.close()
