import numpy as np
import pytest

from athletic.ros.joint_messages import Sample
from double_pendulum_control.config import configure
from hardware_interface.ros2_control import Ros2ControlBackend
from hardware_interface.supervisor import Refusal, Supervisor

from rig import ManualClock


class Driver:
    """Reports no effort, and has its joints the other way round."""

    def __init__(self):
        self.state, self.efforts, self.clock = np.array([0.02, 0.01, 0.0, 0.0, np.nan, np.nan]), [], ManualClock()
        joints = {"elbow": "j2", "shoulder": "j1"}
        config = configure(
            {"hardware": "ros2_control", "safety": {"drive_timeout": 0.1}, "ros2_control": {"joints": joints}}
        )
        self.supervisor = Supervisor(Ros2ControlBackend(config, lambda names: self, self.clock), config)

    def newest_state(self):
        return self.state

    def send(self, effort):
        self.efforts.append(effort.tolist())

    def listening(self):
        return True

    def close(self):
        pass

    def run(self, cycles):
        for _ in range(cycles):
            self.clock.sleep(0.002)
            if measured := self.supervisor.cycle():
                self.supervisor.submit(Sample(measured.stamp, "", np.array([0, 0, 0, 0, 0.25, 2.0])))


@pytest.fixture
def driver():
    driver = Driver()
    driver.run(150)
    assert driver.efforts == []
    driver.supervisor.home()
    driver.supervisor.arm()
    driver.run(5)
    return driver


def test_joints_are_mapped_both_ways(driver):
    assert driver.efforts[-1] == [2.0, 0.25]
    assert driver.supervisor.measurement.values().tolist() == [0.01, 0.02, 0, 0, 0.25, 2.0]


def test_the_stop_damps_and_ends_at_zero(driver):
    driver.state[2] = 3.0
    driver.supervisor.close(lambda: driver.run(1))
    assert (driver.efforts[5], driver.efforts[-1]) == ([-3.0, 0.0], [0.0, 0.0])


def test_a_silent_driver_gets_zero_torque_in_time(driver):
    driver.state = None
    driver.run(21)
    assert "no new state" in driver.supervisor.fault
    assert driver.efforts[-1] == [0.0, 0.0]


def test_homing_checks_the_drivers_zero():
    driver = Driver()
    driver.state[0] = 0.3
    driver.run(1)
    with pytest.raises(Refusal, match=r"elbow 0\.300 rad from its home"):
        driver.supervisor.home()
