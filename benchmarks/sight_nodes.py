"""Cross courses through the nodes in real time, and judge each recording by the simulator's truth.

python benchmarks/sight_nodes.py [--seeds 1000:1010] [--animation FILE.gif] [name:=value ...]

The time limit counts from when the robot stands. The animation shows the first run.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

os.environ.setdefault("MUJOCO_GL", "egl")

import mujoco
import numpy as np
from PIL import Image
from rosbags.highlevel import AnyReader

from athletic.recording.reader import read_parameters
from hardware_interface.mujoco_world import set_swaying
from quadruped_locomotion.config import configure
from quadruped_locomotion.courses import BRINK
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.sight.referee import footing, make_truth
from quadruped_locomotion.sight.task import TIME_LIMIT
from quadruped_locomotion.simulation import Simulation

ATHLETIC = Path(sys.executable).with_name("athletic")


class Replay:
    def __init__(self, bag: Path) -> None:
        self.config = configure(read_parameters(bag))
        self.simulation = Simulation(load_quadruped(self.config), self.config.seed)
        self.model, self.data = self.simulation.backend.model, self.simulation.backend.data
        self._messages: dict[str, dict[int, Any]] = {}
        with AnyReader([bag]) as reader:
            wanted = [one for one in reader.connections if one.msgtype.endswith(("JointState", "Odometry", "Image"))]
            for connection, _, payload in reader.messages(wanted):
                message = reader.deserialize(payload, connection.msgtype)
                stamp = message.header.stamp.sec * 10**9 + message.header.stamp.nanosec
                self._messages.setdefault(connection.topic, {})[stamp] = message
            self.modes = [
                reader.deserialize(payload, one.msgtype).data
                for one, _, payload in reader.messages([one for one in reader.connections if one.topic == "/mode"])
            ]

    def first(self, topic: str) -> int:
        return min(stamp for stamp, message in self._messages[topic].items() if message.header.frame_id == "")

    def poses(self) -> Iterator[tuple[int, float]]:
        """Put the simulation in each true pose, and give its stamp and the seconds since the robot stood."""
        armed, stood, joints = self.first("/joint_states"), self.first("/gait_phases"), self._messages["/joint_states"]
        for stamp, truth in sorted(self._messages["/ground_truth"].items()):
            if stamp >= stood and stamp in joints:
                place, q = truth.pose.pose.position, truth.pose.pose.orientation
                self.data.qpos[:7] = place.x, place.y, place.z, q.w, q.x, q.y, q.z
                self.data.qpos[self.simulation.backend.plant.addresses[0]] = joints[stamp].position
                set_swaying(self.model, self.data, self.simulation.boxes, (stamp - armed) / 1e9)
                mujoco.mj_kinematics(self.model, self.data)
                yield stamp, (stamp - stood) / 1e9

    def judge(self) -> tuple[bool, str]:
        truth, crossed = make_truth(self.simulation), np.inf
        for _, seconds in self.poses():
            if any(footing(truth, leg)[1] for leg in range(4)):
                return False, f"a foot dropped after {seconds:.1f} s, at x = {self.data.qpos[0]:.2f} m"
            if self.data.qpos[0] >= BRINK + self.config.terrain.course:
                crossed = min(crossed, seconds)
        success = crossed <= TIME_LIMIT and "fallen" not in self.modes
        return success, f"crossed in {crossed:.1f} s, and ends {self.modes[-1]} at x = {self.data.qpos[0]:.2f} m"

    def animate(self, path: Path, seconds: float = 7.0) -> None:
        """At true speed, with the two depth images in a corner."""
        camera, frames = mujoco.MjvCamera(), []
        camera.azimuth, camera.elevation, camera.distance = 70, -22, 1.5
        with mujoco.Renderer(self.model, 270, 400) as renderer:
            for index, (stamp, time) in enumerate(self.poses()):
                if index % 3 or not 1 < time < 1 + seconds:
                    continue
                mujoco.mj_camlight(self.model, self.data)
                camera.lookat = self.data.qpos[0] + 0.15, 0, 0.15
                renderer.update_scene(self.data, camera)
                frames.append(frame := Image.fromarray(renderer.render()))
                for place, name in enumerate(("belly", "front")):
                    images = self._messages[f"/{self.config.sight.topics(name)[0]}"]
                    image = images[max(taken for taken in images if taken <= stamp)]
                    depth = image.data.view("<f4").reshape(image.height, image.width)
                    grey = np.where(depth > 0, 255 - 200 * depth.clip(0, 1.2), 0).astype(np.uint8)
                    frame.paste(Image.fromarray(grey).resize((64, 48), Image.Resampling.NEAREST), (4 + 68 * place, 4))
        palette = Image.fromarray(np.concatenate(frames[::5])).quantize(64)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
        first.save(path, save_all=True, append_images=rest, duration=60, loop=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", default="1000:1010", help="first:beyond")
    parser.add_argument("--animation", type=Path)
    parser.add_argument("arguments", nargs="*", help="name:=value")
    options, successes = parser.parse_args(), []
    for seed in range(*map(int, options.seeds.split(":"))):
        with tempfile.TemporaryDirectory() as bag:
            words = ["controller:=pi-ars", "terrain:=stones", "duration:=23", *options.arguments, f"seed:={seed}"]
            launch = subprocess.run([ATHLETIC, "launch", "quadruped", *words, f"record:={bag}"], capture_output=True)
            said = launch.stderr.decode().splitlines()
            replay = Replay(Path(bag))
        success, outcome = replay.judge()
        successes.append(success and not launch.returncode)
        stops = [line.partition("[sight_policy]: ")[2] for line in said if "[sight_policy]" in line]
        print(f"seed {seed}: {outcome}. {'; '.join(stops)}. {said[-1].rpartition(']: ')[2]}", flush=True)
        if options.animation and len(successes) == 1:
            replay.animate(options.animation)
    print(f"{sum(successes)} of {len(successes)} succeeded")


if __name__ == "__main__":
    main()
