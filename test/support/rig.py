"""The pendulum's whole control loop on emulated motors, in one thread, on a clock that the test controls."""

import heapq

import can
import numpy as np

from athletic.recording.topics import STANDBY
from athletic.ros.joint_messages import Sample
from double_pendulum_control.config import configure
from double_pendulum_control.loop import ControlLoop
from double_pendulum_control.plant import Plant
from double_pendulum_control.trajectory import Trajectory
from hardware_interface.supervisor import Mode, Supervisor
from hardware_interface.tmotor.backend import CanBackend
from hardware_interface.tmotor.emulator import MotorEmulator

PERIOD = 2_000_000


class ManualClock:
    def __init__(self):
        self.time = 10**9

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.time += max(round(seconds * 1e9), 0)


class EmulatedBus:
    """python-can's interface to a `MotorEmulator`. `frames` holds (time, id, data) of all that was sent."""

    def __init__(self, motors, clock):
        self.motors, self.clock = motors, clock
        self.inbox, self.frames = [], []
        self.broken = self.closed = False

    def send(self, message, timeout=None):
        if self.broken:
            raise can.CanOperationError("No such device")
        self.frames.append((self.clock.now(), message.arbitration_id, bytes(message.data)))
        for reply in self.motors.receive(*self.frames[-1]):
            heapq.heappush(self.inbox, reply)

    def recv(self, timeout):
        if self.inbox and self.inbox[0][0] <= self.clock.now() + timeout * 1e9:
            due, data = heapq.heappop(self.inbox)
            self.clock.time = max(self.clock.time, due)
            return can.Message(arbitration_id=0, data=data, is_extended_id=False)
        self.clock.sleep(timeout)
        return None

    def shutdown(self):
        self.closed = True


class Rig:
    """`answer` stands for the control nodes: it maps a measurement to a command, or to None."""

    def __init__(self, config=None, step=None, **given):
        self.config = config or configure({"hardware": "emulated", **given})
        self.clock, self.events = ManualClock(), []
        self.motors = MotorEmulator(
            self.config,
            step or Plant(self.config.plant).step,
            self.clock.now(),
            lambda event: self.events.append((self.clock.now(), event)),
        )
        self.bus = EmulatedBus(self.motors, self.clock)
        self.backend = CanBackend(self.config, self.bus, self.clock)
        self.supervisor = Supervisor(self.backend, self.config)
        self.answer = self.constant(np.zeros(len(self.config.joints)))
        self.on_send = None

    def constant(self, torque):
        return lambda measured: self.command(measured.stamp, np.concatenate([0 * torque, 0 * torque, torque]))

    def command(self, stamp, values):
        return Sample(stamp, "" if self.supervisor.mode is Mode.ARMED else STANDBY, np.asarray(values, dtype=float))

    def cycle(self):
        self.clock.time += PERIOD - self.clock.time % PERIOD
        measured = self.supervisor.cycle(self.on_send)
        if measured and (command := self.answer(measured)):
            self.supervisor.submit(command)

    def run(self, seconds):
        end = self.clock.now() + seconds * 1e9
        while self.clock.now() < end:
            self.cycle()

    def arm(self):
        self.supervisor.home()
        self.run(0.3)
        self.supervisor.arm()
        return self

    def when(self, event):
        """The time, in seconds, at which the emulator first reported the event."""
        return next(time for time, text in self.events if text == event) / 1e9

    def play(self, seconds):
        """Arm, and run the configured controller. Gives the run, with the torque sent and the torque measured."""
        loop = ControlLoop(self.config)
        rows, sent, self.estimator = [], [], loop.estimator

        def answer(measured):
            (state,), (torque,) = loop.answer(measured.stamp, measured.values()[None])
            rows.append([measured.stamp / 1e9, *measured.values()])
            return self.command(measured.stamp, [*state, *torque])

        def on_send(command):
            loop.estimator.sent(command.effort)
            sent.append(command.effort)

        self.arm()
        self.answer, self.on_send = answer, on_send
        self.run(seconds)
        table = np.array(rows)
        time, state = table[:, 0] - table[0, 0], table[:, 1:5]
        return Trajectory(time[:-1], state[:-1], np.array(sent[1 : len(rows)])), Trajectory(time, state, table[:, 5:])
