"""Installations made as a user makes them. They download libraries and take minutes: see `make check-installation`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


class Machine:
    """A user's shell, with a home folder and a virtual environment of its own."""

    def __init__(self, folder):
        self.folder, self.venv, self.home = folder, folder / "venv", folder / "home"
        self.home.mkdir()
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "PYTHON"))}
        self.environment = inherited | {"XDG_CACHE_HOME": str(self.home / ".cache"), "ROS_HOME": str(self.home)}
        self.environment["PATH"] = f"{self.venv / 'bin'}{os.pathsep}{os.environ['PATH']}"
        self.environment.setdefault("PIP_CACHE_DIR", str(Path.home() / ".cache" / "pip"))
        self.prefix = []

    def run(self, *words, cwd=None, status=0):
        command = [*self.prefix, *map(str, words)]
        result = subprocess.run(
            command, cwd=cwd or self.home, env=self.environment, capture_output=True, text=True, timeout=3600
        )
        assert result.returncode == status, f"{command}\n{result.stdout[-5000:]}\n{result.stderr[-5000:]}"
        return result

    def install(self, *requirements):
        if not self.venv.exists():
            self.run(sys.executable, "-m", "venv", self.venv)
        self.run("pip", "install", "--quiet", "--no-compile", "-c", ROOT / "constraints.txt", *requirements)

    def make_read_only(self, *folders):
        self.run("chmod", "-R", "a-w", *folders)
        if os.geteuid() == 0:
            self.prefix = ["setpriv", "--bounding-set=-dac_override"]
        self.run("touch", folders[0] / "probe", status=1)


@pytest.fixture
def machine(tmp_path):
    yield Machine(tmp_path)
    subprocess.run(["chmod", "-R", "u+w", tmp_path], check=True)
    shutil.rmtree(tmp_path)


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A git repository of the working tree as it is now, without what git ignores."""
    folder = tmp_path_factory.mktemp("repository")
    names = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for words in ("init -q", "add -A", "-c user.name=test -c user.email=test@athletic.invalid commit -qm copy"):
        subprocess.run(["git", *words.split()], cwd=folder, check=True)
    return folder
