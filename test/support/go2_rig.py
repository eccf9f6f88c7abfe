"""A quadruped's whole control loop on the emulated Go2, in one thread, on a clock that the test controls."""

import numpy as np

from athletic.recording.topics import STANDBY
from athletic.ros.joint_messages import Sample
from hardware_interface.supervisor import Mode, Supervisor
from hardware_interface.unitree.backend import UnitreeBackend
from hardware_interface.unitree.emulator import Go2Emulator
from hardware_interface.unitree.guard import Guard
from hardware_interface.unitree.heartbeat import Heartbeat, HeartbeatListener
from quadruped_locomotion.config import configure
from quadruped_locomotion.controller import LegController
from quadruped_locomotion.estimator import Estimator
from quadruped_locomotion.messages import Imu, Legs
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.planner import Planner
from quadruped_locomotion.settings import GAIN_SETS
from quadruped_locomotion.world import build_world

from rig import PERIOD, ManualClock


class MemoryLink:
    """One end of a `Link`. `sent` counts its low-level messages, and `asked` lists its calls."""

    def __init__(self, other=None):
        self.other, self.message, self.calls = other, None, []
        self.sent, self.asked = 0, []

    def send(self, payload):
        self.other.message, self.sent = payload, self.sent + 1

    def take(self):
        message, self.message = self.message, None
        return message

    def send_call(self, call):
        self.asked.append(call.api)
        self.other.calls.append(call)

    def take_calls(self):
        calls, self.calls = self.calls, []
        return calls

    def close(self):
        pass


class Go2Rig:
    """`answer` stands for the control nodes: it maps a measurement to a command, or to None."""

    def __init__(self, folder, **given):
        self.config = config = configure({"hardware": "emulated", **given})
        self.clock, self.events = ManualClock(), []
        self.robot_end = MemoryLink()
        self.host_end = self.robot_end.other = MemoryLink(self.robot_end)
        self.robot = Go2Emulator(
            config, build_world(config), self.robot_end, lambda event: self.events.append((self.time, event))
        )
        self.truth = self.robot.world.data.qpos
        self.backend = UnitreeBackend(config, self.host_end, self.clock, Heartbeat(folder))
        self.supervisor = Supervisor(self.backend, config)
        self.guard = Guard(config, MemoryLink(self.robot_end), self.clock, HeartbeatListener(folder))
        model = load_quadruped(config)
        self.estimator, self.controller, self.planner = Estimator(model), LegController(model), Planner(model)
        self.answer, self.host_alive, self.planner_alive = self.control, True, True

    @property
    def time(self):
        return self.clock.now() / 1e9

    def control(self, measured):
        legs = Legs(stamp=measured.stamp, position=measured.position, velocity=measured.velocity)
        legs.foot_force, sensed = measured.foot_force, measured.imu
        imu = Imu(orientation=sensed.orientation, angular_velocity=sensed.angular_velocity)
        imu.acceleration, armed = sensed.acceleration, self.supervisor.mode is Mode.ARMED
        if not armed:
            self.controller.rest()
        command, request = self.controller.update(legs, self.estimator.update(legs, imu))
        if request is not None and self.planner_alive and (plan := self.planner.plan(request)) is not None:
            self.controller.set_plan(plan)
        values = np.concatenate((command.position, command.velocity, command.effort))
        return Sample(measured.stamp, GAIN_SETS[command.gains] if armed else STANDBY, values)

    def cycle(self):
        self.clock.time += PERIOD
        self.robot.cycle()
        if self.host_alive and (measured := self.supervisor.cycle()) and (command := self.answer(measured)):
            self.supervisor.submit(command)
        self.guard.look()

    def run(self, seconds):
        for _ in range(round(seconds * 1e9 / PERIOD)):
            self.cycle()

    def arm(self):
        self.supervisor.home()
        self.cycle()
        while self.supervisor.measurement.unready and not self.supervisor.fault:
            self.cycle()
        self.run(0.3)
        self.supervisor.arm()
        return self

    def stand(self):
        self.controller.stand_up()
        self.run(self.config.controller.posture_time + 0.2)
        return self

    def since(self, start):
        """What the emulator has reported from that time on."""
        return [(time, event) for time, event in self.events if time >= start and "injected" not in event]
