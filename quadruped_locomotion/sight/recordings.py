"""Recorded depth images as trails, on which an encoder can be pretrained. They hold no actions and no rewards."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.learning.predictive.task import Trail
from athletic.recording.joints import read_series
from athletic.recording.reader import Bag
from athletic.ros.joint_messages import nanoseconds
from athletic.settings import validate
from hardware_interface.camera import Depth
from hardware_interface.depth_images import camera_matrix, decode, resample
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.sight.episodes import SCRIBES
from quadruped_locomotion.sight.interface import PERIOD
from quadruped_locomotion.sight.policy import SightPolicy
from quadruped_locomotion.sight.settings import SightSettings
from quadruped_locomotion.wire import read_odometry

NEAR = 25_000_000
"""[ns] An image with no odometry or joint angles this near in time is left out."""
BREAK = 250_000_000
"""[ns] without a usable image, after which a new trail begins."""


def read_trails(path: Path, policy: SightPolicy, robot: Quadruped) -> list[Trail]:
    """From the cameras' topics, as the recorded launch named them, `odom` and `joint_states`, in any namespace."""
    bag, trails = Bag(path), []
    frames = deque(_frames(bag, policy, robot))
    bag.vouch()
    while frames:
        policy.reset()
        trails.append(SCRIBES[policy.form].watch(policy, _stretch(frames, policy)))
    if not any(trail and trail.continues.any() for trail in trails):
        raise UserError(f"{path} has no run of depth images with odom and joint_states of the same time")
    return [trail for trail in trails if trail]


def _stretch(
    frames: deque[tuple[str, Depth, Estimate, Array]], policy: SightPolicy
) -> Iterator[tuple[Estimate, Array]]:
    """Show the policy the images up to the next break, and give the state once in each period."""
    due, last, period = frames[0][2].stamp, frames[0][2].stamp, round(PERIOD * 1e9)
    while frames and frames[0][2].stamp - last < BREAK:
        camera, image, estimate, joints = frames.popleft()
        policy.see(camera, image, estimate, joints)
        last = estimate.stamp
        if last >= due - period // 2 and not (frames and frames[0][2].stamp == last):
            due = max(due + period, last)
            yield estimate, joints


def _frames(bag: Bag, policy: SightPolicy, robot: Quadruped) -> Iterator[tuple[str, Depth, Estimate, Array]]:
    """In the order of their stamps."""
    series = {name.rpartition("/")[2]: one for name, one in read_series(bag).items()}
    if "joint_states" not in series:
        raise UserError(f"{bag.path} has no messages on joint_states")
    joints = series["joint_states"].columns("position", robot.joints)
    sight = validate(SightSettings, bag.parameters.get("sight", {}), f"{bag.path}: sight")
    matrices, estimates, images = {}, [], []
    for camera in policy.cameras:
        matrices[camera] = camera_matrix(next(_messages(bag, sight.topics(camera)[1], "CameraInfo")))
    try:
        topic = "odom"
        estimates = list(map(read_odometry, _payloads(bag, topic)))
        for camera, settings in policy.cameras.items():
            for one in _messages(bag, topic := sight.topics(camera)[0], "Image"):
                image = decode(one.encoding, one.height, one.width, one.step, one.is_bigendian, one.data)
                images.append((nanoseconds(one.header), camera, resample(image, matrices[camera], settings)))
    except ValueError as error:
        raise UserError(f"{bag.path}: a message on {topic} cannot be used: {error}") from None
    images.sort(key=lambda image: image[0])
    stamps = np.array([image[0] for image in images])
    poses, rows = (
        _nearest(np.array([one.stamp for one in estimates]), stamps),
        _nearest(series["joint_states"].stamp, stamps),
    )
    for (_, camera, image), pose, row in zip(images, poses, rows, strict=True):
        if min(pose, row) >= 0 and np.isfinite(joints[row]).all():
            yield camera, image, estimates[pose], joints[row].copy()


def _nearest(stamps: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The index of the nearest stamp to each wanted one, or -1 if none is `NEAR`."""
    order = np.argsort(stamps, kind="stable")
    found = order[np.searchsorted(stamps[order][:-1] + np.diff(stamps[order]) // 2, wanted)]
    return np.where(np.abs(stamps[found] - wanted) <= NEAR, found, -1)


def _payloads(bag: Bag, name: str) -> Iterator[bytes]:
    def wanted(topic: Any) -> bool:
        return f"/{topic.name}".endswith(f"/{name.lstrip('/')}")

    found = False
    for batch in bag.batches(wanted):
        for topic, messages in batch.by_topic():
            if wanted(topic):
                found = True
                yield from messages.payloads()
    if not found:
        raise UserError(f"{bag.path} has no messages on {name}")


def _messages(bag: Bag, name: str, kind: str) -> Iterator[Any]:
    from rosbags.serde import SerdeError
    from rosbags.typesys import Stores, get_typestore

    types = get_typestore(Stores.ROS2_HUMBLE)
    for payload in _payloads(bag, name):
        try:
            yield types.deserialize_cdr(payload, f"sensor_msgs/msg/{kind}")
        except (SerdeError, AssertionError, IndexError, ValueError):
            raise UserError(f"{bag.path}: a message on {name} is not a sensor_msgs/{kind}") from None
