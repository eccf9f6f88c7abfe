import json
import os
import subprocess
import sys
from pathlib import Path

import imageio_ffmpeg
import pytest
from typer.testing import CliRunner

from athletic.errors import UserError
from quadruped_locomotion.cli import app


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(arguments):
    return CliRunner().invoke(app, ["run", *arguments.split()], catch_exceptions=False).stdout


def test_run_gives_figures_and_a_plot_and_keeps_them():
    arguments = "--controller mpc --speed 0.6 --terrain stairs --duration 6 --seed 3 --out here --json"
    figures = json.loads(run(arguments))
    assert figures["fell"] is False
    assert figures["mean_speed"] == pytest.approx(0.6, abs=0.05)
    assert figures["distance"] == pytest.approx(3.5, abs=0.2)
    assert figures["realtime_factor"] > 0
    assert Path("here/run.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(UserError, match="already exists"):
        run(arguments)
    assert json.loads(run(f"{arguments} --overwrite"))["distance"] == figures["distance"]


def test_a_fall_is_reported():
    Path("shove.yaml").write_text("simulation: {push: {force: [0, 2000, 0], start: 1}}")
    assert run("--robot mastiff --params shove.yaml").startswith("Fell after")
    assert json.loads(next(Path("runs").glob("*/summary.json")).read_text())["fell"] is True


def test_every_parameter_file_counts_and_the_speed_suits_its_gait():
    Path("a.yaml").write_text("gait: stand")
    Path("b.yaml").write_text("simulation.friction: 0.7")
    assert json.loads(run("--params a.yaml --params b.yaml --duration 1 --json"))["distance"] < 0.05


def test_a_terrain_given_wrongly_in_a_file_is_not_taken_for_flat():
    Path("a.yaml").write_text("terrain: stairs")
    with pytest.raises(UserError, match=r"terrain.*stairs"):
        run("--params a.yaml")


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ("--controller pid", "Valid: mpc"),
        ("--terrain ice", "'flat', 'slope', 'rough', 'stairs'"),
        ("--speed 3", "beyond 1.5"),
        ("--speed nan", "--speed nan"),
        ("--duration 0", "duration must be"),
        ("--robot go3", "Did you mean 'go2'"),
        ("--params absent.yaml", "no such parameter file"),
        ("--terrain rough --speed 1 --duration 400", "too long"),
    ],
)
def test_mistakes_are_explained_before_anything_is_written(arguments, text):
    with pytest.raises(UserError, match=text):
        run(arguments)
    assert not list(Path().iterdir())


def test_help_imports_no_numerical_library():
    code = "import sys, quadruped_locomotion.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("opengl", ["egl", "disable"])
def test_a_video_is_written_or_the_lack_of_opengl_is_explained(opengl):
    command = [
        Path(sys.executable).with_name("athletic"),
        "quadruped",
        "run",
        "--duration",
        "0.2",
        "--video",
        "--out",
        ".",
    ]
    result = subprocess.run(
        command, env=os.environ | {"MUJOCO_GL": opengl}, capture_output=True, text=True, check=False
    )
    assert "Traceback" not in result.stderr
    if result.returncode or opengl == "disable":
        assert "needs OpenGL" in result.stderr
    else:
        assert imageio_ffmpeg.count_frames_and_secs("video.mp4")[0] == 5
