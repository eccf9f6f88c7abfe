import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of published files, which are not part of this repository."""
    if "ATHLETIC_REFERENCE_DATA" not in os.environ:
        pytest.skip("ATHLETIC_REFERENCE_DATA is not set")
    return Path(os.environ["ATHLETIC_REFERENCE_DATA"])
