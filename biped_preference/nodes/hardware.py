"""The hardware node, with MuJoCo as its simulator. A simulation also stands in for the driver of the pitch sensor."""

from typing import Any, cast

from sensor_msgs.msg import Imu

from biped_preference.config import BipedConfig
from hardware_interface.backend import Backend, Measurement, MotorCommand
from hardware_interface.node import HardwareNode
from hardware_interface.settings import HardwareSettings


class BipedHardware(HardwareNode):
    def simulator(self, settings: HardwareSettings) -> Backend:
        from biped_preference.plant import BipedPlant

        config = cast(BipedConfig, settings)
        publisher, message = self.create_publisher(Imu, config.pitch_topic, self.stream_qos), Imu()
        message.header.frame_id = "torso"

        class PublishingPlant(BipedPlant):
            def exchange(self, command: MotorCommand) -> Measurement:
                measurement = super().exchange(command)
                publisher.publish(_fill(message, measurement))
                return measurement

        plant = PublishingPlant(config)
        plant.exchange(MotorCommand.damping(config.per_joint("stop_damping")))
        return plant


def _fill(message: Imu, measurement: Measurement) -> Imu:
    reading: Any = measurement.imu
    message.header.stamp.sec, message.header.stamp.nanosec = divmod(measurement.stamp, 10**9)
    turn, spin, force = message.orientation, message.angular_velocity, message.linear_acceleration
    turn.w, turn.x, turn.y, turn.z = reading.orientation.tolist()
    spin.x, spin.y, spin.z = reading.angular_velocity.tolist()
    force.x, force.y, force.z = reading.acceleration.tolist()
    return message
