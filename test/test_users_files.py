"""Every kind of file that a user brings, through the command that reads it: as editors save it, and broken."""

import os
import re
from pathlib import Path

import numpy as np
import pytest

from athletic import cli
from athletic.errors import UserError
from athletic.paths import config_file
from athletic.settings import read_params
from athletic.tuning.study import read_header
from biped_preference.gait_file import load_gait
from double_pendulum_control.identification.motion import read_motions
from double_pendulum_control.trajectory import read_trajectory
from hardware_interface.mujoco_world import build_model
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.settings import load_settings
from quadruped_locomotion.skeleton import Skeleton

TESTS = Path(__file__).parent / "athletic"
STUDY = TESTS / "tuning" / "format_1.jsonl"
RUN = "time,pos1,pos2,vel1,vel2,tau1,tau2\n0.0,0.1,0.2,0.3,0.4,0.5,0.6\n0.1,0.1,0.2,0.3,0.4,0.5,0.6\n"
READERS = {
    "parameters.yaml": ("pendulum run --params {}", b"model: {m2: 0.4, r2: 0.28, I2: 0.035}"),
    "robot.yaml": ("quadruped run --robot {}", b"urdf: go2.urdf\nfeet: [FL_foot, FR_foot, RL_foot, RR_foot]"),
    "space.yaml": ("tune fit none.csv --space {}", b"parameters: {speed: {min: 0.3, max: 0.6}}"),
    "run.csv": ("pendulum score {} --robot acrobot --rules 2023", RUN.encode()),
    "motion.csv": ("pendulum identify {} --out model.yaml", RUN.encode()),
    "answers.csv": ("tune fit {} --space amber3m-paper", b"a_speed,b_speed,preferred\n0.4,0.5,a\n"),
    "robot.urdf": ("quadruped run --params with-urdf.yaml", config_file("quadruped/go2.urdf")),
    "bag.mcap": ("pendulum score {}", TESTS / "recording" / "format_1" / "format_1_0.mcap"),
    "bag.db3": ("bag export {} --out run.csv", b"SQLite format 3\0" + bytes(100)),
    "up.safetensors": ("pendulum run --controller {}", config_file("pendulum/policies/sac-acrobot-C.0.safetensors")),
    "walk.safetensors": ("quadruped evaluate --policy {}", config_file("quadruped/policies/ars-go2.safetensors")),
    "gait.json": ("biped walk --gait {}", config_file("biped/default-gait.json")),
    "study.jsonl": ("biped tune --operator simulated --study {}", STUDY.read_bytes().splitlines()[0]),
}
DAMAGE = {
    "empty": lambda path, good: path.touch(),
    "cut short": lambda path, good: path.write_bytes(good[: len(good) * 2 // 3]),
    "a picture": lambda path, good: path.write_bytes(b"\x89PNG\r\n\x1a\n" + np.random.default_rng(0).bytes(3000)),
    "a web page": lambda path, good: path.write_text("<!DOCTYPE html>\n<html><body>Not found: 404</body></html>\n"),
    "a folder": lambda path, good: path.mkdir(),
    "enormous": lambda path, good: (path.touch(), os.truncate(path, 10**11)),
}
EDITORS = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode(),
    "empty lines at the end": lambda text: f"{text}\n\n".encode(),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", READERS)
def test_a_broken_file_is_named_and_left_alone(tmp_path, monkeypatch, name, damage):
    monkeypatch.chdir(tmp_path)
    (command, good), path = READERS[name], tmp_path / name
    DAMAGE[damage](path, good.read_bytes() if isinstance(good, Path) else good)
    Path("with-urdf.yaml").write_text(f"urdf: {path}")
    before = path.stat()
    with pytest.raises(UserError, match=name) as refusal:
        cli.build()(command.format(name).split(), standalone_mode=False)
    assert "\n" not in str(refusal.value)
    assert (path.stat().st_size, path.stat().st_mtime_ns) == (before.st_size, before.st_mtime_ns)


def mass_of(urdf):
    robot = load_quadruped(load_settings("go2", {"urdf": urdf}))
    simulated = build_model(robot.mechanism, robot.settings.simulation)
    return robot.body.mass, simulated.body_mass.tolist(), Skeleton(robot).description.count("<mass ")


@pytest.mark.parametrize("editor", EDITORS)
@pytest.mark.parametrize(
    ("original", "read"),
    [
        (config_file("pendulum/defaults.yaml"), read_params),
        (config_file("biped/default-gait.json"), lambda path: load_gait(path).bezier.tolist()),
        (config_file("quadruped/go2.urdf"), mass_of),
        (STUDY, read_header),
    ],
    ids=["parameters", "gait", "URDF", "study"],
)
def test_a_text_file_reads_the_same_from_any_editor(tmp_path, original, read, editor):
    saved = tmp_path / original.name
    saved.write_bytes(EDITORS[editor](original.read_text()))
    assert read(saved) == read(original)


def test_a_urdf_may_declare_another_encoding(tmp_path):
    original, saved = config_file("quadruped/go2.urdf"), tmp_path / "go2.urdf"
    robot = "<robot" + original.read_text().partition("<robot")[2]
    saved.write_text(f'<?xml version="1.0" encoding="ISO-8859-1"?>\n<!-- kg m² -->\n{robot}', "latin-1")
    assert mass_of(saved) == mass_of(original)


def test_a_table_may_keep_the_fence_of_the_page_that_it_was_copied_from(tmp_path):
    (saved := tmp_path / "run.csv").write_text(f"```csv\n{RUN}```\n")
    assert read_trajectory(saved).time.tolist() == [0, 0.1]


@pytest.mark.parametrize(
    ("original", "read"),
    [(config_file("biped/default-gait.json"), lambda path: load_gait(path).bezier.tolist()), (STUDY, read_header)],
    ids=["gait", "study"],
)
def test_numbers_may_be_quoted(tmp_path, original, read):
    (saved := tmp_path / original.name).write_text(re.sub(r'(": ?)(-?[\d.]+)', r'\1"\2"', original.read_text()))
    assert read(saved) == read(original)


@pytest.mark.parametrize(
    ("text", "read", "cause"),
    [
        ("robot:\N{NO-BREAK SPACE}acrobot\nrules: 2023\n", read_params, "no-break space"),
        (RUN.replace("0.6", ""), read_motions, "no torque at the elbow"),
        (f"// my study\n{STUDY.read_text()}", read_header, "line 1 is no study's header"),
        (STUDY.read_text().replace("0.0", "null", 1), read_header, "line 1: .* space.parameters.brightness.min"),
    ],
    ids=["no-break space", "empty column", "comment", "null"],
)
def test_a_refusal_names_the_true_cause(tmp_path, text, read, cause):
    (saved := tmp_path / "file").write_text(text, "utf-8")
    with pytest.raises(UserError, match=cause):
        read(saved)
