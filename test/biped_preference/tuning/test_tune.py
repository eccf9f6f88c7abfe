import json
from contextlib import suppress
from threading import Event, Timer

import numpy as np
import pytest
from typer.testing import CliRunner

from athletic.errors import UserError
from athletic.recording.reader import Bag
from athletic.tuning.records import Question
from athletic.tuning.subject import Refused
from biped_preference import optimiser
from biped_preference.cli import app
from biped_preference.config import configure
from biped_preference.gait_file import load_gait
from biped_preference.tuning.gaits import Gaits, gait_for
from biped_preference.tuning.simulated_operator import SimulatedOperator
from biped_preference.walking import walk

BRISK = {"speed": 0.55, "clearance": 0.07, "clearance_phase": 0.5, "impact_velocity": -0.7, "step_length": 0.3}
SLOW = BRISK | {"speed": 0.3}
ICE = {"plant": {"friction": 0.01}}


def tune(tmp_path, *words):
    arguments = ["tune", "--study", tmp_path / "study.jsonl", "--operator", "simulated", "--json", *words]
    return json.loads(CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout)


def test_an_unattended_study_exports_a_gait_that_walks_and_can_be_extended(tmp_path):
    assert tune(tmp_path, "--comparisons", 1, "--blind", 0)["comparisons"] == 1
    result = tune(tmp_path, "--comparisons", 2, "--blind", 1)
    assert (result["operator"], result["comparisons"], sum(result["blind"].values())) == ("simulated", 2, 1)
    gait = load_gait(tmp_path / "study-best.json")
    assert gait.action.model_dump() == result["best"]
    assert not walk(gait, 20).summary.fell
    with pytest.raises(UserError, match="feet = point, not spring"):
        tune(tmp_path, "--feet", "spring")
    with pytest.raises(UserError, match="needs a person"):
        tune(tmp_path, "--robot")
    with pytest.raises(UserError, match="needs exactly these parameters"):
        tune(tmp_path, "--space", "quadruped-trot")


def test_the_simulated_operator_prefers_momentum_reports_falls_and_errs_as_often_as_told():
    # A slow gait has little momentum to spare, so a smaller change of the treadmill's speed stalls it.
    question, operator = Question(a=SLOW, b=BRISK), SimulatedOperator(configure(), 0.1, 0)
    assert 0 <= operator.verdict(SLOW).speed_changes < operator.verdict(BRISK).speed_changes
    assert np.mean([operator(question, number).choice == "a" for number in range(2000)]) == pytest.approx(0.1, abs=0.02)
    assert SimulatedOperator(configure(ICE), 0, 0)(question, 0).choice == "both_fell"


def test_a_preview_moves_at_the_gait_s_speed_and_an_infeasible_gait_is_refused():
    gaits = Gaits(configure())
    preview = gaits.preview(BRISK)
    top = np.array(preview["frames"])[-200:, 0]
    assert (top[-1, 0] - top[0, 0]) / (199 * preview["period"]) == pytest.approx(0.55, abs=0.1)
    with pytest.raises(Refused):
        gaits.prepare(BRISK | {"speed": 3.0})


def test_once_warm_even_a_gait_that_needs_the_finer_mesh_sets_nothing_up(monkeypatch):
    gaits, meshes, solver = Gaits(configure()), [], optimiser._solver
    gaits.warm_up()
    monkeypatch.setattr(optimiser, "formulate", lambda nodes: pytest.fail(f"set up {nodes} nodes"))
    monkeypatch.setattr(optimiser, "_solver", lambda nodes: meshes.append(nodes) or solver(nodes))
    gaits.prepare(
        {"speed": 0.5, "clearance": 0.09, "clearance_phase": 0.7, "impact_velocity": -0.2, "step_length": 0.2}
    )
    assert tuple(meshes) == optimiser.MESHES


def test_trials_on_a_running_graph(ros, tmp_path, monkeypatch):
    from std_msgs.msg import String

    from athletic.ros.node import LATCHED
    from athletic.tuning.ros_link import connected
    from biped_preference.gait_file import decode_gait
    from biped_preference.tuning.robot import RobotGaits

    from launching import DEADLINE, PATIENT, Launch, call, receive

    def status(*wanted):
        return receive(ros, String, "walk_status", LATCHED, lambda text: text.data.startswith(wanted))

    arguments = [f"domain:={ros.domain}", "clock:=lockstep", "processes:=one", "record:=none", "start:=false"]
    with Launch(*arguments, *PATIENT, robot="biped") as launch, connected() as link:
        launch.wait_for("standing")
        robot = RobotGaits(configure(), link, seconds=1.0)
        assert robot.execute(BRISK, tmp_path / "first", Event()) == "walked for 1 s"
        status("off", "fallen")
        active = decode_gait(receive(ros, String, "active_gait", LATCHED).data)
        assert active.bezier == pytest.approx(gait_for(BRISK).bezier)
        assert Bag(tmp_path / "first").scan().counts["/joint_states"]

        robot._seconds, halt = 600, Event()
        Timer(0, lambda: (status("walking"), halt.set())).start()
        with suppress(UserError):
            assert robot.execute(SLOW, tmp_path / "second", halt).startswith("stopped")
        assert halt.is_set()
        status("off", "fallen")

        # Go on a real robot that is still braking is refused, and does not start it seconds later.
        robot._hardware, asked = "can", []

        def braking(service):
            asked.append(service)
            if service == "reset" and asked.count(service) == 1:
                raise UserError("still braking")

        with monkeypatch.context() as patch, pytest.raises(UserError, match="still braking"):
            patch.setattr("biped_preference.tuning.robot._PROMPT", -1.0)
            patch.setattr(link, "trigger", braking)
            patch.setattr(robot, "_check_real_robot", lambda: None)
            robot.execute(BRISK, tmp_path / "braking", Event())
        assert asked == ["disarm", "reset", "disarm"]

        # A real robot keeps a fault that the study did not cause.
        call(ros, "emergency_stop")
        assert any(robot._fault or Event().wait(0.01) for _ in range(100 * DEADLINE))
        with pytest.raises(UserError, match="call its reset service"):
            robot.execute(BRISK, tmp_path / "third", Event())

        robot.config = configure(ICE)
        with pytest.raises(Refused, match="in simulation"):
            robot.prepare(BRISK)
