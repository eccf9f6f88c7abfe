"""Walking by sight through the graph, in lock-step."""

import array
import signal

import numpy as np
import pytest
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import CameraInfo, Image, PointCloud2
from std_msgs.msg import String

from athletic.errors import UserError
from athletic.paths import config_file
from athletic.recording.dataset import read_dataset
from athletic.ros.node import LATCHED
from athletic.ros.planning import parse_arguments
from quadruped_locomotion.config import configure
from quadruped_locomotion.courses import BRINK
from quadruped_locomotion.graph import ROBOT
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.nodes import preflight
from quadruped_locomotion.sight.policy_files import load_policy
from quadruped_locomotion.sight.recordings import read_trails

from launching import Launch, receive

SEEING = ["controller:=pi-ars", "clock:=lockstep", "processes:=one"]


class RealCamera:
    """Repeats the simulated front camera as a driver would give it: in millimetres, finer, and with padded rows."""

    def __init__(self, node):
        self.covered = False
        self._images = node.create_publisher(Image, "real/image_rect_raw", 10)
        self._infos = node.create_publisher(CameraInfo, "real/camera_info", 10)
        node.create_subscription(Image, "front_camera/depth/image_raw", self._image, 10)
        node.create_subscription(CameraInfo, "front_camera/depth/camera_info", self._info, 10)

    def _info(self, info):
        fx, _, cx, _, fy, cy, *_ = info.k.tolist()
        k = [3 * fx, 0.0, 3 * cx + 1, 0.0, 3 * fy, 3 * cy + 1, 0.0, 0.0, 1.0]
        self._infos.publish(CameraInfo(header=info.header, width=3 * info.width, height=3 * info.height, k=k))

    def _image(self, image):
        metres = np.frombuffer(image.data, "<f4").reshape(image.height, image.width) * (not self.covered)
        rows = np.pad(np.kron(np.rint(1000 * metres), np.ones((3, 3))), [(0, 0), (0, 5)]).astype("<u2")
        size = {"height": 3 * image.height, "width": 3 * image.width, "step": rows.strides[0]}
        self._images.publish(
            Image(header=image.header, encoding="16UC1", data=array.array("B", rows.tobytes()), **size)
        )


def truth_when(ros, wanted):
    def check(truth):
        assert truth.pose.pose.position.z > 0, "it fell"
        return wanted(truth.pose.pose.position, truth.header.stamp.sec)

    return receive(ros, Odometry, "ground_truth", 1000, check)


def test_it_crosses_by_a_real_cameras_topics_and_stops_when_that_is_covered(ros, tmp_path):
    camera, arguments = RealCamera(ros), ["terrain:=stones", "sight.front:=real/image_rect_raw", f"record:={tmp_path}"]
    with Launch(*SEEING, *arguments, f"domain:={ros.domain}", robot="quadruped") as launch:
        then = truth_when(ros, lambda place, _: place.x > BRINK + 0.7).header.stamp.sec
        cloud = receive(ros, PointCloud2, "depth_points", 1)
        camera.covered = True
        place = truth_when(ros, lambda _, second: second > then + 3).pose.pose.position
        launch.wait_for("the front camera gives no fresh images")
        launch.process.send_signal(signal.SIGINT)
        assert launch.finish() == 0, launch.log
    assert place.x < BRINK + 1.4
    assert place.z > 0.15
    assert "fallen" not in launch.log
    robot = load_quadruped(configure({}))
    assert read_trails(tmp_path, load_policy("pi-ars", robot, "stones"), robot)
    # The stones' tops, and the floor of the pit.
    heights = np.frombuffer(cloud.data, "<f4")[2::3]
    assert np.mean(np.abs(heights) < 0.17) > 0.3
    assert heights.min() == pytest.approx(-0.5, abs=0.05)


def test_runs_repeat(tmp_path):
    runs = []
    for name in "ab":
        with Launch(
            *SEEING, "terrain:=stones", "duration:=2.2", f"record:={tmp_path / name}", robot="quadruped"
        ) as run:
            assert run.finish() == 0, run.log
        runs.append(read_dataset(tmp_path / name).measured["position"])
    np.testing.assert_allclose(*runs, atol=1e-6)


def test_it_goes_to_the_goal_pose(ros):
    goal = PoseStamped()
    goal.header.frame_id, goal.pose.position.x, goal.pose.position.y = "odom", 0.9, 0.4
    with Launch(*SEEING, "task:=navigation", "record:=none", f"domain:={ros.domain}", robot="quadruped") as launch:
        receive(ros, String, "mode", LATCHED, lambda mode: mode.data == "active")
        publisher = ros.create_publisher(PoseStamped, "goal_pose", 1)
        stranger = ros.create_publisher(Odometry, "odom", 1)
        timer = ros.create_timer(0.05, lambda: publisher.publish(goal) or stranger.publish(Odometry()))
        truth_when(ros, lambda place, _: place.x > 0.15)
        timer.cancel()
        launch.wait_for("at the goal")
        assert "sight_policy]: ignoring odom" in launch.log
        place = truth_when(ros, lambda *_: True).pose.pose.position
    assert np.hypot(place.x - 0.9, place.y - 0.4) < 0.45


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("hardware:=emulated", "no cameras"),
        ("robot:=mastiff", "cameras.front"),
        ("task:=stone", "sight.task"),
        ("gait:=walk", "trained with"),
        ("depth:=false", "needs depth"),
        ("sight.belly:=front_camera/depth/other", "different namespaces"),
        ("controller.body_height:=0.2", "body_height"),
    ],
)
def test_a_launch_that_cannot_see_is_refused(arguments, words):
    with pytest.raises(UserError, match=words):
        preflight(configure(parse_arguments(["controller:=pi-ars", arguments], ROBOT.shorthands)))


def test_a_users_own_policy_is_refused_at_another_body_height():
    own = {"method": str(config_file("quadruped") / "policies" / "pi-ars-stones-go2.safetensors")}
    preflight(configure(own))
    with pytest.raises(UserError, match=r"trained with controller\.body_height = 0\.288.*not 0\.25"):
        preflight(configure({**own, "controller": {"body_height": 0.25}}))
