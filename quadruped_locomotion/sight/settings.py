"""The settings of a launch that uses depth cameras."""

from typing import Literal

from pydantic import Field, model_validator

from athletic.ros.settings import TopicName
from athletic.settings import Settings

SEEING = "pi-ars"
"""The name of the shipped policies that see."""


class SightSettings(Settings):
    task: Literal["stones", "piles", "platforms", "navigation"] = "stones"
    """Whose shipped policy `controller:=pi-ars` means. In simulation it follows the terrain."""
    front: TopicName = "front_camera/depth/image_raw"
    belly: TopicName = "belly_camera/depth/image_raw"
    """These two are where the policy listens. The simulator always publishes on the defaults."""
    timeout: float = Field(0.25, ge=0.1, le=1, description="s, the greatest age of an image")
    latency: float = Field(0.02, ge=0, le=0.04, description="s from a simulated image to the decision that uses it")

    @model_validator(mode="after")
    def _check_topics(self) -> "SightSettings":
        if self.topics("front")[1] == self.topics("belly")[1]:
            raise ValueError("front and belly must lie in different namespaces, each beside its own camera_info")
        return self

    def topics(self, camera: str) -> tuple[str, str]:
        """Those of the images, and of the `CameraInfo` that ROS keeps beside them."""
        images: str = getattr(self, camera)
        folder, slash, _ = images.rpartition("/")
        return images, f"{folder}{slash}camera_info"
