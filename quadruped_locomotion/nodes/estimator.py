"""`joint_states`, `foot_forces` and `imu` to `odom`, and to TF where `tf2_msgs` is installed."""

import numpy as np

from athletic.recording.topics import STANDBY
from athletic.ros.part import Run
from athletic.ros.visualiser import Transform, transform_publisher
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.estimator import POSITION, VELOCITY, Estimator
from quadruped_locomotion.messages import Imu, Legs
from quadruped_locomotion.nodes.base import QuadrupedNode
from quadruped_locomotion.wire import ODOM

_TF_PERIOD = 20_000_000


class EstimatorNode(QuadrupedNode):
    """The odom frame is fixed when the robot is first armed: until then it may be carried about."""

    def __init__(self, run: Run[QuadrupedConfig]) -> None:
        super().__init__(run)
        self._estimator = Estimator(self.robot)
        self._was_armed = False
        self._odom = self.packed_publisher("odom", self.wire.odom.type)
        self._tf, self._tf_due = transform_publisher(self), 0
        self.each_cycle("imu", self.wire.imu, self.wire.read_imu, self._measured)

    def _measured(self, label: str, legs: Legs, imu: Imu) -> None:
        if label != STANDBY and not self._was_armed:
            self._was_armed = True
            self._estimator.reset()
        estimate = self._estimator.update(legs, imu)
        if estimate is None:
            return
        variances = self._estimator.state.covariance.diagonal()
        self._odom(self.wire.write_estimate(estimate, variances[POSITION], variances[VELOCITY]))
        if self._tf and (stamp := int(estimate.stamp)) >= self._tf_due:
            self._tf_due = stamp + _TF_PERIOD
            rotation = np.roll(estimate.orientation, -1).tolist()
            self._tf(stamp, [Transform(ODOM, self.robot.root, estimate.position.tolist(), rotation)])
