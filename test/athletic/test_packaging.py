import subprocess
import sys
from importlib.metadata import entry_points, version
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from athletic.paths import config_file

ROOT = Path(__file__).parents[2]
ROBOTS = list(entry_points(group="athletic.robots"))


def test_package_xml_agrees_with_setup_py():
    assert ElementTree.parse(ROOT / "package.xml").findtext("version") == version("athletic")


@pytest.mark.parametrize("entry", ROBOTS, ids=lambda entry: entry.name)
def test_a_graph_is_declared_with_the_standard_library_alone(entry):
    """`ros2 launch` reads it with the system's Python."""
    code = f"import sys; sys.path.insert(0, {str(ROOT)!r}); import athletic.ros.session, {entry.module}"
    subprocess.run([sys.executable, "-I", "-S", "-c", code], check=True)
    assert entry.module in (ROOT / "launch" / f"{entry.name}.launch.py").read_text()
    assert yaml.safe_load(config_file(entry.load().rviz_view).read_text())["Visualization Manager"]["Displays"]


def test_help_imports_no_numerical_library():
    code = "import sys, athletic.cli; athletic.cli.build(); sys.exit(bool({'numpy', 'pydantic'} & sys.modules.keys()))"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)


def test_compiled_code_follows_a_change_in_a_callee(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    head = "from athletic.compiled import compiled\n"
    (tmp_path / "outer.py").write_text(f"{head}from inner import g\n@compiled\ndef f():\n    return g()\nprint(f())")
    for answer in ("1", "22"):
        (tmp_path / "inner.py").write_text(f"{head}@compiled\ndef g():\n    return {answer}\n")
        assert subprocess.check_output([sys.executable, tmp_path / "outer.py"], text=True).strip() == answer
