"""The hardware node, with MuJoCo as its simulator. A simulation also stands in for the driver of the pitch sensor."""

from typing import cast

from athletic.ros.fixed_layout import ImuLayout
from biped_preference.config import BipedConfig
from hardware_interface.backend import Backend, Measurement, MotorCommand
from hardware_interface.node import HardwareNode
from hardware_interface.settings import HardwareSettings


class BipedHardware(HardwareNode):
    def simulator(self, settings: HardwareSettings) -> Backend:
        from biped_preference.plant import BipedPlant

        config = cast(BipedConfig, settings)
        self._pitch, self._layout = self.packed_publisher(config.pitch_topic, ImuLayout.type), ImuLayout("torso")
        plant = BipedPlant(config)
        # The first cycle compiles.
        plant.exchange(MotorCommand.damping(config.per_joint("stop_damping")))
        return plant

    def publish_sensors(self, measurement: Measurement) -> None:
        if measurement.imu:
            self._pitch(self._layout.encode(measurement.stamp, measurement.imu.values()))
