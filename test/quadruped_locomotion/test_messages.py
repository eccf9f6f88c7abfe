"""The three objects joined in Python, as nodes join them, by links that lose and delay messages."""

import heapq
from itertools import count

import numpy as np
import pytest

from athletic.records import copy
from hardware_interface.backend import MotorCommand
from quadruped_locomotion.messages import Imu, Legs
from quadruped_locomotion.modes import Mode
from quadruped_locomotion.settings import GAIN_SETS
from quadruped_locomotion.simulation import PLAN_DELAY


class Link:
    """Loses a share of the messages, and delays each of the others by up to `jitter` cycles, so reordering them."""

    def __init__(self, seed, loss=0.0, jitter=0):
        self.random, self.loss, self.jitter = np.random.default_rng(seed), loss, jitter
        self.queue, self.cycle, self.order = [], 0, count()

    def pass_on(self, *messages):
        self.cycle += 1
        for message in messages:
            if message is not None and self.random.uniform() >= self.loss:
                due = self.cycle + self.random.integers(self.jitter + 1)
                heapq.heappush(self.queue, (due, next(self.order), message))
        while self.queue and self.queue[0][0] <= self.cycle:
            yield heapq.heappop(self.queue)[2]


def sense(backend, motors):
    reading = backend.exchange(motors)
    legs = Legs(
        stamp=reading.stamp, position=reading.position, velocity=reading.velocity, foot_force=reading.foot_force
    )
    imu = reading.imu
    return legs, Imu(orientation=imu.orientation, angular_velocity=imu.angular_velocity, acceleration=imu.acceleration)


def actuate(robot, command):
    gains = robot.settings.gains[GAIN_SETS[command.gains]]
    return MotorCommand(
        command.position, command.velocity, command.effort, np.full(12, gains.kp), np.full(12, gains.kd)
    )


def run_graph(simulation, cycles, loss=0.0, jitter=0, plan_jitter=0, plan_loss=0.0):
    to_estimator, to_controller, odometry = (Link(seed, loss, jitter) for seed in range(3))
    plans, commands = Link(3, plan_loss, plan_jitter), Link(4, loss)
    controller, motors, estimate = simulation.controller, MotorCommand.damping(np.zeros(12)), None
    for _ in range(cycles):
        legs, imu = sense(simulation.backend, motors)
        estimates = [simulation.estimator.update(*each) for each in to_estimator.pass_on((legs, imu))]
        estimate = max([estimate, *odometry.pass_on(*estimates)], key=lambda each: -1 if each is None else each.stamp)
        answers = [controller.update(each, estimate) for each in to_controller.pass_on(legs) if estimate is not None]
        for plan in plans.pass_on(*(simulation.planner.plan(request) for _, request in answers if request is not None)):
            controller.set_plan(plan)
        for command in commands.pass_on(*(command for command, _ in answers)):
            motors = actuate(simulation.robot, command)


def test_the_compiled_loop_gives_the_same_trajectory_as_the_objects(simulate):
    fast, slow = simulate((0.5, 0.1, 0.3)), simulate((0.5, 0.1, 0.3))
    fast.advance(2)
    motors, waiting, plan, due = MotorCommand.damping(np.zeros(12)), None, None, -1
    for cycle in range(1000):
        legs, imu = sense(slow.backend, motors)
        if cycle == due:
            slow.controller.set_plan(plan)
        command, request = slow.controller.update(legs, slow.estimator.update(legs, imu))
        waiting = waiting if request is None else request
        if waiting is not None and cycle >= due:
            plan, waiting, due = slow.planner.plan(waiting), None, cycle + PLAN_DELAY
        motors = actuate(slow.robot, command)
    np.testing.assert_array_equal(slow.backend.data.qpos, fast.backend.data.qpos)


def test_it_walks_though_messages_are_lost_late_and_out_of_order(simulate):
    simulation = simulate((0.8, 0, 0))
    run_graph(simulation, 2500, loss=0.1, jitter=2, plan_jitter=10, plan_loss=0.2)
    assert simulation.controller.mode == Mode.ACTIVE
    assert simulation.backend.data.qpos[0] == pytest.approx(0.8 * 5 - 0.8**2 / 3, abs=0.15)
    assert np.linalg.norm(simulation.estimator.state.estimate.position - simulation.backend.data.qpos[:3]) < 0.08


def test_without_a_planner_it_lies_down(simulate):
    simulation = simulate((0.3, 0, 0))
    simulation.advance(1)
    run_graph(simulation, 1200, plan_loss=1)
    assert simulation.controller.mode == Mode.RESTING
    assert simulation.controller.planner_lost
    assert simulation.backend.data.qpos[2] < 0.15
    assert simulation.backend.data.xmat[1, 8] > 0.95


def test_late_and_broken_messages_change_nothing(simulate):
    simulation = simulate((0.3, 0, 0))
    simulation.advance(1)
    controller, estimator = simulation.controller, simulation.estimator
    legs, imu = sense(simulation.backend, actuate(simulation.robot, controller.state.command))
    estimate, plan = copy(estimator.state.estimate), copy(controller.state.plan)
    late, broken, stale, old_plan, broken_plan = copy(legs), copy(legs), copy(estimate), copy(plan), copy(plan)
    late.stamp -= 2_000_000
    stale.stamp -= 200_000_000
    old_plan.stamp -= 20_000_000
    broken.velocity[5] = broken_plan.forces[3, 1, 0] = np.nan
    controller.state.has_request = False
    before = controller.state.tobytes(), estimator.state.tobytes()
    assert estimator.update(late, imu) is estimator.update(broken, imu) is estimator.update(legs, Imu()) is None
    for inputs in (late, estimate), (broken, estimate), (legs, stale):
        assert controller.update(*inputs) == (None, None)
    assert not controller.set_plan(old_plan)
    assert not controller.set_plan(broken_plan)
    assert (controller.state.tobytes(), estimator.state.tobytes()) == before


def test_it_walks_on_when_the_clock_is_set_back(simulate):
    simulation = simulate((0.3, 0, 0))
    simulation.advance(3)
    simulation.backend.plant.bench.steps = 0
    log = simulation.advance(3)
    assert not simulation.fell
    assert log.velocity[100:, 0].mean() == pytest.approx(0.3, abs=0.05)
