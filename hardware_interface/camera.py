"""A depth camera that is fixed to a robot's root link.

An image is (height, width) in float32. Each pixel holds the distance along the optical axis in m, or 0 for a hole.
"""

from math import radians, tan
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.records import Record, floats
from athletic.settings import Settings
from athletic.vectors import Quaternion, Vector, add, compose, quaternion, rotate, rotation

Depth = NDArray[np.float32]
Opening = Annotated[float, Field(ge=10, le=150)]
Pixels = Annotated[int, Field(ge=4, le=2048)]

_OPTICAL = (0.5, -0.5, 0.5, -0.5)
"""The optical frame of REP 103 (x right, y down, z ahead) in the frame of a camera's body."""


class Camera(Settings):
    position: tuple[float, float, float] = Field(description="m, in the root link")
    angles: tuple[float, float, float] = Field(description="degrees of roll, pitch and yaw; a pitch of 90 looks down")
    field_of_view: tuple[Opening, Opening] = Field(description="degrees, across and from top to bottom")
    resolution: tuple[Pixels, Pixels] = Field((32, 24), description="width and height")
    near: float = Field(0.05, gt=0, description="m; what is nearer is a hole")
    far: float = Field(1.2, gt=0, le=100, description="m; so is what is further")
    noise: float = Field(0.005, ge=0, le=1, description="m, the standard deviation of a simulated pixel")
    holes: float = Field(0.02, ge=0, le=1, description="the share of simulated pixels that are lost anywhere")
    edge_holes: float = Field(0.25, ge=0, le=1, description="and the share that are lost at a jump in depth")

    @model_validator(mode="after")
    def _has_range(self) -> "Camera":
        if self.near >= self.far:
            raise ValueError("near must be less than far")
        return self

    @property
    def shape(self) -> tuple[int, int]:
        return self.resolution[1], self.resolution[0]


class Lens(Record):
    """A camera as compiled code sees it."""

    camera: Camera
    orientation: Array = floats(4)
    """Of the optical frame in the root link."""
    focal: Array = floats(2)
    """In pixels. As in a CameraInfo, column u and row v look along ((u - cx) / fx, (v - cy) / fy, 1)."""
    centre: Array = floats(2)


def make_lens(camera: Camera) -> Lens:
    orientation: Quaternion = _OPTICAL
    for axis, angle in zip(((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)), camera.angles, strict=True):
        orientation = compose(rotation(axis, radians(angle)), orientation)
    size = np.array(camera.resolution)
    focal = size / [2 * tan(radians(opening) / 2) for opening in camera.field_of_view]
    return Lens(camera=camera, orientation=orientation, focal=focal, centre=(size - 1) / 2)


@compiled
def optical_pose(lens: Lens, position: Vector, attitude: Quaternion) -> tuple[Vector, Quaternion]:
    """Of the optical frame, given the root link's."""
    mount = lens.camera.position
    return add(position, rotate(attitude, (mount[0], mount[1], mount[2]))), compose(
        attitude, quaternion(lens.orientation)
    )


@compiled
def ray(lens: Lens, row: int, column: int) -> Vector:
    """The point in the optical frame that a pixel shows at a depth of 1."""
    return (column - lens.centre[0]) / lens.focal[0], (row - lens.centre[1]) / lens.focal[1], 1.0
