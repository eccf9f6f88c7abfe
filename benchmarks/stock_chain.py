"""The peer of `latency.py`: the pendulum's four control nodes as rclpy's tutorials would write them.

They wrap the same estimator, policy and switch as athletic's nodes, with typed messages and `rclpy.spin`'s executor.

    python benchmarks/stock_chain.py CYCLES PRIORITY NODE...
"""

import json
import sys
import time

import numpy as np
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data as qos
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from athletic.realtime import take_priority
from double_pendulum_control.config import configure
from double_pendulum_control.estimator import Estimator
from double_pendulum_control.model import JOINTS
from double_pendulum_control.plant import PERIOD, Plant
from double_pendulum_control.policy import Policy
from double_pendulum_control.switch import LqrSwitch

CONFIG = configure()
WARM_UP = 200


def state_message(stamp, state, effort) -> JointState:
    message = JointState(name=JOINTS, position=state[:2].tolist(), velocity=state[2:].tolist(), effort=list(effort))
    message.header.stamp = stamp
    return message


def command_message(header, state, torque) -> JointTrajectory:
    point = JointTrajectoryPoint(positions=state[:2].tolist(), velocities=state[2:].tolist(), effort=torque.tolist())
    return JointTrajectory(header=header, joint_names=JOINTS, points=[point])


def hardware(node: Node, cycles: int) -> None:
    plant, state, torque, latencies = Plant(CONFIG.plant), np.zeros(4), np.zeros(2), []
    publisher = node.create_publisher(JointState, "joint_states", qos)

    def tick() -> None:
        state[:] = plant.step(state, torque)
        publisher.publish(state_message(Time(nanoseconds=time.monotonic_ns()).to_msg(), state, torque.tolist()))

    def commanded(message: JointTrajectory) -> None:
        torque[:] = np.clip(message.points[0].effort, -6, 6)
        latencies.append(time.monotonic_ns() - message.header.stamp.sec * 10**9 - message.header.stamp.nanosec)
        if len(latencies) == WARM_UP + cycles:
            print(json.dumps((np.percentile(latencies[WARM_UP:], [50, 99]) / 1000).tolist()))
            raise KeyboardInterrupt

    node.create_subscription(JointTrajectory, "joint_commands", commanded, qos)
    node.create_timer(PERIOD, tick)


def estimator(node: Node, _: int) -> None:
    model, publisher = Estimator(CONFIG), node.create_publisher(JointState, "state", qos)

    def measured(message: JointState) -> None:
        stamp = message.header.stamp
        state = model.update(
            stamp.sec * 10**9 + stamp.nanosec, np.array(message.position + message.velocity + message.effort)
        )
        publisher.publish(state_message(stamp, state, message.effort))

    node.create_subscription(JointState, "joint_states", measured, qos)


def policy(node: Node, _: int) -> None:
    controller, publisher = Policy(CONFIG), node.create_publisher(JointTrajectory, "policy_commands", qos)

    def estimated(message: JointState) -> None:
        stamp, state = message.header.stamp, np.array(message.position + message.velocity)
        publisher.publish(
            command_message(message.header, state, controller.torque(stamp.sec * 10**9 + stamp.nanosec, state))
        )

    node.create_subscription(JointState, "state", estimated, qos)


def switch(node: Node, _: int) -> None:
    lqr, publisher = LqrSwitch(CONFIG), node.create_publisher(JointTrajectory, "joint_commands", qos)

    def proposed(message: JointTrajectory) -> None:
        point = message.points[0]
        state = np.array(point.positions + point.velocities)
        publisher.publish(command_message(message.header, state, lqr.torque(state, np.array(point.effort))))

    node.create_subscription(JointTrajectory, "policy_commands", proposed, qos)


NODES = {build.__name__: build for build in (hardware, estimator, policy, switch)}


def main() -> None:
    cycles, priority, *names = sys.argv[1:]
    # rclpy's own handlers would shut the context down under a callback that is publishing.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    executor = SingleThreadedExecutor()
    nodes = [Node(name) for name in names]
    for node in nodes:
        NODES[node.get_name()](node, int(cycles))
        executor.add_node(node)
    if int(priority):
        take_priority(int(priority))
    try:
        executor.spin()
    except KeyboardInterrupt:
        rclpy.try_shutdown()


if __name__ == "__main__":
    main()
