"""Any depth camera's images, as those of the camera that a robot's settings describe."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hardware_interface.camera import Camera, Depth, make_lens

ENCODINGS = {"16UC1": ("u2", 0.001), "mono16": ("u2", 0.001), "32FC1": ("f4", 1.0)}
"""Each one's type, and its unit in m."""


def decode(encoding: str, height: int, width: int, step: int, big_endian: bool, data: bytes | NDArray) -> Depth:
    """The fields of a `sensor_msgs/Image` as depths in m, with zero for holes. Raises ValueError for another kind."""
    if encoding not in ENCODINGS:
        raise ValueError(f"its encoding is {encoding!r:.30}, not 16UC1 or 32FC1")
    code, unit = ENCODINGS[encoding]
    kind = np.dtype("<>"[bool(big_endian)] + code)
    if not height or not width or step < width * kind.itemsize or len(data) < height * step:
        raise ValueError(f"{len(data)} bytes in rows of {step} are not an image of {width} by {height}")
    depths = np.ndarray((height, width), kind, data, strides=(step, kind.itemsize)) * np.float32(unit)
    return np.where(np.isfinite(depths) & (depths > 0), depths, np.float32(0))


def camera_matrix(info: Any) -> NDArray[np.float64]:
    """Of the rectified images, from a `CameraInfo`. Its `k` is the raw images', and serves only if `p` is empty."""
    return np.reshape(info.p, (3, 4))[:, :3] if info.p[0] else np.reshape(info.k, (3, 3))


def resample(image: Depth, matrix: ArrayLike, camera: Camera) -> Depth:
    """For each of `camera`'s pixels, the nearest one of an undistorted image with this `camera_matrix`.

    Blending would invent depths at edges. What the image does not cover is a hole. Raises ValueError for a bad matrix.
    """
    (fx, _, cx), (_, fy, cy), _ = np.reshape(matrix, (3, 3))
    if not (np.isfinite(fx + fy + cx + cy) and min(fx, fy) > 0):
        raise ValueError("its CameraInfo has no focal lengths")
    lens = make_lens(camera)
    columns, rows = (
        np.rint((np.arange(size) - middle) / own * focal + centre).clip(-1, limit).astype(int)
        for size, middle, own, focal, centre, limit in zip(
            camera.resolution, lens.centre, lens.focal, (fx, fy), (cx, cy), image.shape[::-1], strict=True
        )
    )
    inside = np.outer((rows >= 0) & (rows < image.shape[0]), (columns >= 0) & (columns < image.shape[1]))
    return image[np.ix_(rows % image.shape[0], columns % image.shape[1])] * inside
