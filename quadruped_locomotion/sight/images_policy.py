"""The policies that encode whole images."""

from functools import cached_property
from typing import ClassVar

import numpy as np

from athletic.arrays import Array
from hardware_interface.camera import Depth
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.sight import regressing, whole_images
from quadruped_locomotion.sight.interface import CAMERAS
from quadruped_locomotion.sight.policy import SightPolicy


class Eyes(SightPolicy):
    """It keeps an `observation`: both images, any further numbers, and the robot's state."""

    further: ClassVar[tuple[int, ...]] = ()
    """For each further number, its sign in a mirror."""
    outputs: ClassVar[int]
    """Of the head."""

    @classmethod
    def head_size(cls, code: int) -> int:
        return cls.outputs * (code + 1)

    @cached_property
    def mirror(self) -> whole_images.Mirror:
        return whole_images.make_mirror((camera.shape for camera in self.cameras.values()), self.further)

    def reset(self) -> None:
        super().reset()
        shapes = [camera.shape for camera in self.cameras.values()]
        self.observations = len(self.mirror.order)
        self.observation, self.view = np.zeros((2, self.observations), np.float32)
        self._pixels = dict(zip(CAMERAS, np.split(self.observation, np.prod(shapes, axis=1).cumsum()), strict=False))

    def mechanism(self) -> dict[str, float]:
        """Pixels mean something only for the cameras that took them."""
        terms = super().mechanism()
        for name, camera in self.cameras.items():
            for part in ("position", "angles", "field_of_view", "resolution"):
                terms |= {f"cameras.{name}.{part}[{i}]": float(value) for i, value in enumerate(getattr(camera, part))}
        return terms

    def observe(self, estimate: Estimate, joints: Array, phases: Array) -> None:
        """Complete `observation`."""
        whole_images.write_state(self.stride, estimate, joints, phases, self.observation)

    def _see(self, camera: str, image: Depth, estimate: Estimate, joints: Array) -> None:
        whole_images.write_pixels(self._lenses[camera], image, estimate, self._body_height, self._pixels[camera])


class ImagesPolicy(Eyes):
    form, actions, outputs = "images", 4, regressing.OUTPUTS
    layout: ClassVar = {"observation": [*CAMERAS, "state"], "action": ["front foothold", "rear foothold", "velocity"]}

    def reset(self) -> None:
        super().reset()
        self.steps = regressing.Steps()

    def _see(self, camera: str, image: Depth, estimate: Estimate, joints: Array) -> None:
        super()._see(camera, image, estimate, joints)
        regressing.note_picture(self.stride, self.steps, estimate)

    def _decide(self, estimate: Estimate, joints: Array, phases: Array, go: bool) -> None:
        self.observe(estimate, joints, phases)
        regressing.decide(self.stride, self.steps, self.agent, self.mirror, self.observation, self.view, go)
