from contextlib import ExitStack

import pytest

from athletic.errors import UserError
from athletic.ros.isolation import free_domain, given_domain, isolated_environment


def test_a_simulation_avoids_other_launches_and_the_shells_domain(monkeypatch):
    with free_domain() as first, free_domain() as second:
        assert first != second
    monkeypatch.setenv("ROS_DOMAIN_ID", str(first))
    with given_domain(second, simulated=False), free_domain() as third:
        assert third not in (first, second)


def test_simulations_and_real_robots_never_share_a_domain():
    with free_domain() as domain, pytest.raises(UserError, match="a simulation is running"):
        given_domain(domain, simulated=False).__enter__()
    with given_domain(domain, simulated=False), pytest.raises(UserError, match="a robot is running"):
        given_domain(domain, simulated=True).__enter__()


def test_a_shared_domain_stays_taken_when_its_first_launch_ends():
    with ExitStack() as later:
        with free_domain() as domain:
            later.enter_context(given_domain(domain, simulated=True))
        with pytest.raises(UserError, match="a simulation is running"):
            later.enter_context(given_domain(domain, simulated=False))
        assert later.enter_context(free_domain()) != domain


def test_settings_that_reach_other_computers_are_dropped(monkeypatch):
    monkeypatch.setenv("ROS_STATIC_PEERS", "127.0.0.2")
    monkeypatch.setenv("RMW_IMPLEMENTATION", "rmw_cyclonedds_cpp")
    environment = isolated_environment(80)
    assert "ROS_STATIC_PEERS" not in environment
    assert environment["RMW_IMPLEMENTATION"] == "rmw_fastrtps_cpp"
