"""Stand up, follow random commands and lie down, through the nodes in real time: falls, latency and memory.

python benchmarks/quadruped_nodes.py --seconds 600 [name:=value ...]
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import rclpy
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rclpy.parameter import Parameter
from rclpy.parameter_client import AsyncParameterClient
from std_msgs.msg import String
from std_srvs.srv import Trigger

from athletic.ros.isolation import free_domain, loopback_environment
from athletic.ros.node import LATCHED, NEWEST_ONLY
from athletic.ros.planning import parse_arguments
from quadruped_locomotion.config import QuadrupedConfig, configure
from quadruped_locomotion.graph import ROBOT

ATHLETIC = Path(sys.executable).with_name("athletic")


class Driver:
    """Sends commands as a teleoperation node does, and watches the simulator's truth where it is published."""

    def __init__(self, config: QuadrupedConfig, runner: subprocess.Popen) -> None:
        self.config, self.runner, self.node = config, runner, rclpy.create_node("driver")
        self.modes: list[str] = []
        self.track: list[tuple[float, ...]] = []
        self.source = "ground_truth" if config.simulated_time else "odom"
        self.cmd_vel = self.node.create_publisher(Twist, "cmd_vel", 1)
        self.lie_down = self.node.create_client(Trigger, "lie_down")
        self.parameters = AsyncParameterClient(self.node, "leg_controller")
        self.node.create_subscription(String, "mode", lambda mode: self.modes.append(mode.data), LATCHED)
        self.node.create_subscription(Odometry, self.source, self.moved, NEWEST_ONLY)

    def moved(self, message: Odometry) -> None:
        stamp, place, q = message.header.stamp, message.pose.pose.position, message.pose.pose.orientation
        tilt = np.arccos(np.clip(1 - 2 * (q.x**2 + q.y**2), -1, 1))
        self.track.append((stamp.sec + stamp.nanosec / 1e9, time.monotonic(), place.x, place.y, place.z, tilt))

    def hold(self, velocity: np.ndarray | None, seconds: float) -> None:
        twist, end = Twist(), time.monotonic() + seconds
        while time.monotonic() < end and self.runner.poll() is None:
            if velocity is not None:
                twist.linear.x, twist.linear.y, twist.angular.z = velocity.tolist()
                self.cmd_vel.publish(twist)
            for _ in range(3):
                time.sleep(0.02)
                rclpy.spin_once(self.node, timeout_sec=0)

    def roam(self, random: np.random.Generator, gait: str) -> str:
        """One command of 1 to 4 s, anywhere within the gait's limits; now and then a silence, or another gait."""
        if random.random() < 0.1:
            gait = str(random.choice(["trot", "trot", "walk", "pace"]))
            self.parameters.set_parameters([Parameter("gait", value=gait)])
        velocity = random.uniform(-1, 1, 3) * self.config.gaits[gait].max_velocity
        self.hold(None if random.random() < 0.1 else velocity, random.uniform(1, 4))
        return gait


def measure(driver: Driver, seconds: float, seed: int) -> bool:
    while "active" not in driver.modes:
        driver.hold(None, 0.1)
        if driver.runner.poll() is not None:
            return False
    driver.hold(None, 1)
    driver.track.clear()
    processes = {child.name(): child for child in psutil.Process(driver.runner.pid).children()}
    used = {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}
    random, gait, start, memory, commands = np.random.default_rng(seed), driver.config.gait, time.monotonic(), [], 0
    while time.monotonic() < start + seconds and driver.modes[-1] == "active" and driver.runner.poll() is None:
        memory.append([process.memory_info().rss / 1e6 for process in processes.values()])
        gait, commands = driver.roam(random, gait), commands + 1
    elapsed, stood = time.monotonic() - start, driver.modes[-1] == "active" and driver.runner.poll() is None
    stamps, heard, x, y, z, tilt = np.array(driver.track).T
    print(f"{commands} commands in {elapsed:.0f} s: {'no fall' if stood else 'FAILED, ' + driver.modes[-1]}")
    print(
        f"by {driver.source}: {np.hypot(np.diff(x), np.diff(y)).sum():.0f} m walked, tilt up to {tilt.max():.2f} rad, "
        f"height at least {z.min():.3f} m, {np.ptp(stamps) / np.ptp(heard):.4f} times real time"
    )
    for (name, process), sizes in zip(processes.items(), np.transpose(memory), strict=True):
        load = (sum(process.cpu_times()[:2]) - used[name]) / elapsed if stood else np.nan
        first, middle, last = sizes[[0, len(sizes) // 2, -1]]
        print(f"{name:16}{first:6.1f} MB at the start, {middle:6.1f} halfway, {last:6.1f} at the end; CPU {load:.0%}")
    driver.lie_down.call_async(Trigger.Request())
    driver.hold(None, 6)
    print(f"modes: {', '.join(driver.modes)}")
    return stood and driver.modes[-2:] == ["lowering", "resting"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("arguments", nargs="*", help="name:=value")
    options = parser.parse_args()
    config = configure(parse_arguments(options.arguments, ROBOT.shorthands))
    if not config.simulated:
        sys.exit("random commands are for hardware:=sim or emulated")
    with free_domain() as domain, tempfile.TemporaryDirectory() as bag:
        command = [ATHLETIC, "launch", "quadruped", f"record:={bag}", *options.arguments, f"domain:={domain}"]
        with subprocess.Popen(command) as runner:
            try:
                os.environ.update(loopback_environment(domain))
                rclpy.init(args=[])
                stood = measure(Driver(config, runner), options.seconds, options.seed)
            finally:
                runner.send_signal(signal.SIGINT)
        print(f"recorded {sum(file.stat().st_size for file in Path(bag).iterdir()) / 1e6:.0f} MB")
    sys.exit(not stood or runner.returncode)


if __name__ == "__main__":
    main()
