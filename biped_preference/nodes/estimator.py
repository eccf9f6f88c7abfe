"""`joint_states` and the pitch topic to `state`."""

import numpy as np
from sensor_msgs.msg import Imu

from athletic.recording.topics import STANDBY
from athletic.ros.joint_messages import Sample, nanoseconds
from athletic.ros.node import Node
from athletic.ros.part import Run
from biped_preference.config import BipedConfig
from biped_preference.estimator import STATE, Estimator
from biped_preference.pitch import PitchSensor


class EstimatorNode(Node):
    """Without a fresh pitch there is no state, so the hardware node refuses to arm, or goes into its safe stop."""

    def __init__(self, run: Run[BipedConfig]) -> None:
        super().__init__(run)
        config = run.settings
        self._topic, self._simulated = config.pitch_topic, config.simulated_time
        self._estimator, self._sensor = Estimator(), PitchSensor(config.pitch_timeout)
        self._estimator.update(np.zeros((3, 4)), 0.0, 0.0)
        self._estimator.reset()
        self._label = STANDBY
        self._waiting: Sample | None = None
        self._pitch_stamp = -1
        self._publish = self.joint_publisher("state", "state", STATE)
        self.follow(self._topic, Imu, self._tilted, self.stream_qos)
        self.joint_subscription("joint_states", "state", self._measured)

    def _tilted(self, message: Imu) -> None:
        turn, stamp = message.orientation, nanoseconds(message.header)
        # A stamp that stands still is an old reading sent again, and -1 marks a sensor that gives no orientation.
        if (stamp != self._pitch_stamp or not stamp) and message.orientation_covariance[0] != -1:
            self._sensor.receive((turn.w, turn.x, turn.y, turn.z), message.angular_velocity.y)
        self._pitch_stamp = stamp
        if self._waiting:
            self._measured(self._waiting)

    def _measured(self, sample: Sample) -> None:
        # A simulation sends both readings of a cycle at once, and they may arrive in either order.
        self._waiting = sample if self._simulated and self._pitch_stamp < sample.stamp else None
        if self._waiting:
            return
        if (tilt := self._sensor.read(sample.stamp)) is None:
            self.get_logger().error(f"no fresh torso orientation on {self._topic}", throttle_duration_sec=5.0)
            return
        if sample.label != self._label:
            self._label = sample.label
            self._estimator.reset()
        values = np.zeros((3, len(STATE)))
        values[:2], values[2, :4] = self._estimator.update(sample.values.reshape(3, 4), *tilt), sample.values[8:]
        self._publish(sample.stamp, sample.label, values.ravel())
