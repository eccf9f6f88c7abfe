import runpy
import sys
from types import SimpleNamespace

import numpy as np

from athletic import compiled

CALLER = """
from athletic.compiled import compiled
from other_file import SIZES

@compiled
def size():
    return SIZES[0]
"""


def test_the_cache_follows_a_constant_from_another_file(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (tmp_path / "caller.py").write_text(CALLER)

    def cache_with(sizes):
        monkeypatch.setitem(sys.modules, "other_file", SimpleNamespace(SIZES=sizes))
        monkeypatch.setattr(compiled, "_fingerprints", {})
        return runpy.run_path(str(tmp_path / "caller.py"))["size"].stats.cache_path

    assert cache_with((1, 2)) == cache_with((1, 2)) != cache_with((3, 2))
    assert cache_with(np.zeros(2)) == cache_with(np.zeros(2)) != cache_with(np.ones(2))
