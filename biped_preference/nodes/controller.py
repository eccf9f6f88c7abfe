"""`state` to `joint_commands`. It also serves `gait` and `start`, and tells `active_gait` and `walk_status`."""

import numpy as np
from std_msgs.msg import String
from std_srvs.srv import Trigger

from athletic.errors import UserError
from athletic.recording.topics import STANDBY
from athletic.ros.joint_messages import Sample
from athletic.ros.node import LATCHED, Node
from athletic.ros.part import Run
from biped_preference.config import PD_GAINS, BipedConfig
from biped_preference.controller import Controller
from biped_preference.estimator import STATE
from biped_preference.first_gait import first_gait
from biped_preference.gait import Gait
from biped_preference.gait_file import decode_gait, encode_gait
from biped_preference.stance import stance_problem
from hardware_interface.backend import MotorCommand


class ControllerNode(Node):
    """`walk_status` is `off`, `standing`, `walking` or `fallen: REASON`; a fall stays there until the next arming."""

    def __init__(self, run: Run[BipedConfig]) -> None:
        super().__init__(run)
        self._config = run.settings
        self._controller = Controller(self._config)
        self._controller.set_gait(first_gait(self._config))
        self._state = np.zeros((2, len(STATE)))
        self._controller.update(0, self._state)
        self._controller.reset()
        self._running, self._stop_asked, self._status = False, False, ""
        self._announced: Gait | None = None

        self._publish = self.joint_publisher("joint_commands", "command")
        self._stop = self.create_client(Trigger, "emergency_stop")
        self._statuses = self.status_publisher("walk_status")
        self._gaits = self.create_publisher(String, "active_gait", LATCHED)
        self.create_subscription(String, "gait", self._gait_offered, 10)
        self.offer("start", self._start)
        self.joint_subscription("state", "state", self._estimated, names=STATE)
        self._report()

    def _estimated(self, sample: Sample) -> None:
        controller, was_running = self._controller, self._running
        self._running, self._state = sample.label != STANDBY, sample.values.reshape(3, -1)[:2]
        if not self._running:
            self._publish(sample.stamp, STANDBY, np.zeros(12))
        else:
            if not was_running:
                controller.reset()
                self._stop_asked = False
            if self._config.start and not controller.memory.starting and not stance_problem(self._config, self._state):
                controller.start()
            fields = controller.update(sample.stamp, self._state)
            with_gains = fields[3].any()
            if not with_gains:
                fields[2] = MotorCommand(*fields).torque(*self._state[:, :4])
            self._publish(sample.stamp, PD_GAINS if with_gains else "", fields[:3].ravel())
            # By the service, since the topic of that name stands for a button that stays pressed.
            if controller.fall and not self._stop_asked and self._stop.service_is_ready():
                self._stop_asked = True
                self._stop.call_async(Trigger.Request())
        self._report()

    def _report(self) -> None:
        controller = self._controller
        walking = self._running and controller.walking
        status = "walking" if walking else "standing" if self._running else "off"
        self._status = f"fallen: {controller.fall}" if controller.fall else status
        if self._statuses(self._status):
            self.tell(self._status, error=bool(controller.fall))
        if controller.gait and controller.gait is not self._announced and not (walking and controller.memory.changing):
            self._announced = controller.gait
            self._gaits.publish(String(data=encode_gait(controller.gait)))

    def _gait_offered(self, message: String) -> None:
        try:
            self._controller.set_gait(decode_gait(message.data))
        except UserError as error:
            self.tell(f"keeping the present gait: {error}", error=True)
        self._report()

    def _start(self) -> None:
        if self._status != "standing":
            raise UserError(f"the robot must be armed and standing, and it is {self._status}")
        if problem := stance_problem(self._config, self._state):
            raise UserError(problem)
        self._controller.start()
