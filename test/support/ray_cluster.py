"""A Ray cluster of two nodes on loopback. Its process prints the address, and lasts until its input closes."""

import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import contextmanager

LOOPBACK = {
    # Makes Ray take 127.0.0.1 as this machine's address, and listen only there.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    # Or Ray would keep a token of its own in the user's home.
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
}
"""The environment of the cluster, and of whoever uses it."""


@contextmanager
def two_nodes():
    """Yield the address, and the process whose descendants are the cluster."""
    command = [sys.executable, __file__]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=os.environ | LOOPBACK
    ) as owner:
        address = owner.stdout.readline().strip()
        assert address.startswith("127.0.0.1:"), address
        yield address, owner


def serve():
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    # Even with the dashboard and usage statistics off, this server asks the clouds' metadata services where it runs.
    Node.start_api_server = lambda *_, **__: None
    cluster = Cluster()
    try:
        options = {"node_ip_address": "127.0.0.1", "include_dashboard": False, "include_log_monitor": False}
        cluster.add_node(no_monitor=True, **options)
        cluster.add_node(**options)
        print(cluster.address, flush=True)
        sys.stdin.read()
    finally:
        cluster.shutdown()


if __name__ == "__main__":
    # Not below pytest's folder, since the paths of Ray's sockets must be short.
    with tempfile.TemporaryDirectory(prefix="ray") as folder:
        os.environ |= LOOPBACK | {"RAY_AUTH_TOKEN": os.environ["RAY_AUTH_TOKEN"], "RAY_TMPDIR": folder}
        serve()
