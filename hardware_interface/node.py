"""The hardware node: a backend behind the safety layer, on topics and services."""

import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
from rclpy.subscription import SubscriptionEventCallbacks
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Bool, Header

from athletic.realtime import Histogram
from athletic.recording.topics import STANDBY
from athletic.ros.fixed_layout import time_payload
from athletic.ros.joint_messages import Sample, nanoseconds
from athletic.ros.node import LATCHED, NEWEST_ONLY, Node
from athletic.ros.part import Run
from hardware_interface.backend import Backend, Measurement, MotorCommand
from hardware_interface.connect import connect
from hardware_interface.settings import HardwareSettings
from hardware_interface.status import StatusPublisher
from hardware_interface.supervisor import Mode, Refusal, Supervisor

_START_TIMEOUT = 300.0
"""[s] for an unattended run to get going, first compilation included."""
_RECORDER_LEAD = 1_000_000_000
"""[ns] by which a lock-step simulation may run ahead of the recorder."""
_RECORDER_SILENCE = 3.0
_CLOCK_PERIOD = 0.01


class HardwareNode(Node):
    """A robot subclasses this to supply its simulator."""

    def __init__(self, run: Run[HardwareSettings]) -> None:
        super().__init__(run)
        self._run = run
        self._settings = settings = run.settings
        self._lockstep = settings.clock == "lockstep"
        if settings.hardware == "emulated":
            run.folder.wait_until_ready("emulator")
        self._backend = self.simulator(settings) if settings.simulated_time else connect(settings, run.folder.path)
        self._supervisor = Supervisor(self._backend, settings)
        self._latency = Histogram()
        self._status = StatusPublisher(self, settings, self._supervisor, self._latency)
        self._to_home, self._to_arm = settings.home, settings.arm
        self._started: int | None = None
        self._measured_at, self._deadline = 0, time.monotonic() + _START_TIMEOUT
        self._answered = self._running = self._pressed = False
        self._recorded = (0, -np.inf)

        self._states = self.joint_publisher("joint_states", "state")
        self._applied = self.joint_publisher("applied_commands", "command")
        if settings.simulated_time:
            clock = self.create_publisher(Clock, "/clock", 1)
            self.every(_CLOCK_PERIOD, lambda: clock.publish(time_payload(self._backend.now())), settings.period / 2)
        self.joint_subscription("joint_commands", "command", self._command, self._supervisor.trip)
        self._offer_controls()
        if self._lockstep:
            self.create_subscription(Header, "recorded", self._recorder_reached, 1)
        signal.signal(signal.SIGALRM, self._starved)
        self.every(settings.period, self._tick)

    def simulator(self, settings: HardwareSettings) -> Backend:
        """The backend of `hardware:=sim`."""
        raise NotImplementedError

    def publish_sensors(self, measurement: Measurement) -> None:
        """A robot with more sensors than its joints' publishes them here, just before `joint_states`."""

    def running_label(self) -> str:
        """The `frame_id` of the newest measurement, while the robot is armed."""
        return ""

    def close(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        self._supervisor.close(self._stopping_cycle)
        if self._supervisor.fault:
            self.finish(self._supervisor.fault)
        self._status.close()
        super().close()

    def _offer_controls(self) -> None:
        supervisor = self._supervisor
        emergency = partial(supervisor.trip, "emergency stop")
        services = {"home": supervisor.home, "arm": self._arm, "reset": self._reset, "disarm": supervisor.stop}
        for name, action in (services | {"emergency_stop": emergency}).items():
            self.offer(name, partial(self._serve, name, action))
        # No single subscription hears reliable, best-effort and earlier latched publishers, and misses nothing.
        for qos in (10, NEWEST_ONLY, LATCHED):
            quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
            self.create_subscription(Bool, "emergency_stop", self._button, qos, event_callbacks=quiet)

    def _button(self, pressed: Bool) -> None:
        self._pressed = pressed.data
        if self._pressed:
            self._supervisor.trip("emergency stop")

    def _reset(self) -> None:
        if self._pressed:
            raise Refusal("the emergency stop is still pressed: release it with false on the emergency_stop topic")
        self._supervisor.reset()

    def _serve(self, name: str, action: Callable[[], None]) -> None:
        # Once an operator has taken over, nothing may still be waiting to switch the motors on.
        self._to_arm &= name == "home"
        action()

    def _arm(self) -> None:
        if starting := self._run.folder.not_ready():
            raise Refusal(f"still starting: {', '.join(starting)}")
        self._supervisor.arm()
        self._to_arm, self._answered = False, True

    def _start_up(self) -> None:
        """Do what the launch arguments asked for, as soon as it is allowed."""
        supervisor = self._supervisor
        if supervisor.fault:
            self._to_home = self._to_arm = False
        if self._to_home and supervisor.measurement:
            self._to_home = False
            with suppress(Refusal):
                supervisor.home()
        if self._to_arm:
            try:
                self._arm()
            except Refusal as refusal:
                self._status.waiting_for = str(refusal)
                if self._settings.duration and self._settings.home and time.monotonic() > self._deadline:
                    supervisor.trip(f"could not start: {refusal}")

    def _tick(self) -> None:
        # If other nodes share this process and one of them hangs, this timer never fires again, but the alarm does.
        signal.setitimer(signal.ITIMER_REAL, 0)
        supervisor, safety = self._supervisor, self._settings.safety
        self._status.update()
        if self._to_home or self._to_arm:
            self._start_up()
        if not (self._lockstep and supervisor.mode is Mode.ARMED):
            self._cycle()
        elif self._answered:
            self._step_if_recorded()
        elif time.monotonic_ns() - self._measured_at > safety.lockstep_timeout * 1e9:
            supervisor.trip(f"stale command: none has come for {safety.lockstep_timeout:g} s")
        if self._settings.duration and supervisor.stopped and (supervisor.fault or self._started is not None):
            self.finish(supervisor.fault)
        if self._settings.processes == "one" and supervisor.mode is not Mode.STANDBY:
            patience = safety.lockstep_timeout if self._settings.simulated_time else safety.command_timeout
            signal.setitimer(signal.ITIMER_REAL, patience)

    def _starved(self, *_: object) -> None:
        self._supervisor.trip("stale command: a node that shares the hardware node's process is frozen")
        self._supervisor.cycle()
        # This unwinds the frozen callback, and `close` then carries the stop through.
        raise SystemExit

    def _cycle(self) -> None:
        measurement = self._supervisor.cycle(self._announce)
        self._measured_at, self._answered = time.monotonic_ns(), False
        self._running = self._supervisor.mode is Mode.ARMED
        if measurement:
            self.publish_sensors(measurement)
            self._states(measurement.stamp, self.running_label() if self._running else STANDBY, measurement.values())
            if self._running:
                self._started = self._started or measurement.stamp
                if 0 < round(self._settings.duration * 1e9) <= measurement.stamp - self._started:
                    self.finish("")

    def _announce(self, command: MotorCommand) -> None:
        """Before the state that follows it, so that the estimator knows of this torque when it predicts."""
        if last := self._supervisor.measurement:
            label = "" if self._running and self._supervisor.mode is Mode.ARMED else STANDBY
            torque = command.torque(last.position, last.velocity)
            self._applied(last.stamp, label, np.concatenate((last.position, last.velocity, torque)))

    def _command(self, command: Sample) -> None:
        supervisor = self._supervisor
        if supervisor.submit(command) and supervisor.measurement and not self._answered:
            newest = command.stamp == supervisor.measurement.stamp
            late = supervisor.measurement.stamp - command.stamp
            self._latency.add(time.monotonic_ns() - self._measured_at + late)
            self._answered = newest
            if self._lockstep and newest:
                self._step_if_recorded()

    def _step_if_recorded(self) -> None:
        stamp, heard_at = self._recorded
        ahead = self._backend.now() - stamp > _RECORDER_LEAD and time.monotonic() - heard_at < _RECORDER_SILENCE
        if not ahead and not self.finished:
            self._cycle()

    def _recorder_reached(self, header: Header) -> None:
        self._recorded = (nanoseconds(header), time.monotonic())

    def _stopping_cycle(self) -> None:
        if self._settings.simulated_time:
            self._supervisor.cycle()
        else:
            self._cycle()
            self._status.update()
            time.sleep(self._settings.period)
