import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

from athletic.ros.isolation import free_domain, given_domain, isolated_environment, loopback_environment

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of published files, which are not part of this repository."""
    if "ATHLETIC_REFERENCE_DATA" not in os.environ:
        pytest.skip("ATHLETIC_REFERENCE_DATA is not set")
    return Path(os.environ["ATHLETIC_REFERENCE_DATA"])


@pytest.fixture
def ros(monkeypatch, request):
    """A node of the test's own, in a free domain on loopback. Processes started from the test inherit that domain."""
    import rclpy

    with free_domain() as domain:
        claim = given_domain(domain, simulated=request.node.get_closest_marker("real_backend") is None)
    held = ExitStack()
    held.enter_context(claim)
    for name in os.environ.keys() - isolated_environment(domain).keys():
        monkeypatch.delenv(name)
    for name, value in loopback_environment(domain).items():
        monkeypatch.setenv(name, value)
    rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
    node = rclpy.create_node("test")
    node.domain = domain
    yield node
    node.destroy_node()
    rclpy.shutdown()
    held.close()
