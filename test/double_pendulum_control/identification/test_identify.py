import json

import numpy as np
import pytest
import typer
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from rosbags.typesys import Stores, get_typestore
from scipy.signal import butter, filtfilt
from typer.testing import CliRunner

from athletic.errors import UserError
from athletic.recording.writer import BagWriter
from double_pendulum_control.identification import cli
from double_pendulum_control.identification.equations import terms
from double_pendulum_control.identification.report import choose_prior, identify
from double_pendulum_control.model import TERM_UNITS, Model, mechanism
from double_pendulum_control.plant import Plant

NOMINAL = mechanism("C.1")
DELAY_STEPS = 2


def scaled(first=1.2, second=0.8, **changes):
    masses = {"m1": NOMINAL.m1 * first, "I1": NOMINAL.I1 * first, "m2": NOMINAL.m2 * second, "I2": NOMINAL.I2 * second}
    return NOMINAL.model_copy(update=masses | changes)


def excite(model, seed=0, limits=(2.5, 0.4), seconds=12, start=(0, 0, 0, 0)):
    """Time, state, measured torque and command, with the motors' resolution, jitter and 4 ms of delay."""
    random, time = np.random.default_rng(seed), np.arange(0, seconds, 0.002)
    phases = 2 * np.pi * (random.uniform(0.2, 3, (2, 6)) * time[:, None, None] + random.random((2, 6)))
    command = np.clip(np.sin(phases).sum(axis=2) / 3, -1, 1) * limits
    acting = np.vstack([np.zeros((DELAY_STEPS, 2)), command[:-DELAY_STEPS]])
    state = Plant(model).rollout(np.array(start, float), acting[:-1])
    steps = np.array([0.00038, 0.00038, 0.037, 0.037])
    measured = np.round(np.vstack([np.zeros(2), acting[:-1]]) / 0.006) * 0.006
    return np.sort(time + random.normal(0, 2e-4, len(time))), np.round(state / steps) * steps, measured, command


def save(path, time, state, measured, command=None):
    columns = np.column_stack([time, state, measured, 0 * measured if command is None else command])
    header = "time,pos_meas1,pos_meas2,vel_meas1,vel_meas2,tau_meas1,tau_meas2,tau_con1,tau_con2"
    np.savetxt(path, columns, "%.6f", ",", header=header, comments="")
    return path


def assert_physical(model):
    assert model.m1 * model.r1**2 <= model.I1 and model.m2 * model.r2**2 <= model.I2
    assert min(model.m1, model.m2, model.least_inertia()) > 0
    assert min(model.Ir, model.b1, model.b2, model.cf1, model.cf2) >= 0


def assert_recovered(model, truth):
    assert_physical(model)
    np.testing.assert_allclose(terms(model)[:6], terms(truth)[:6], rtol=0.01)
    np.testing.assert_allclose([model.cf1, model.cf2], [truth.cf1, truth.cf2], rtol=0.04)
    np.testing.assert_allclose([model.b1, model.b2], [truth.b1, truth.b2], atol=0.002)


def run_command(*arguments):
    app = typer.Typer()
    app.command()(cli.identify)
    return CliRunner().invoke(app, list(map(str, arguments)))


@settings(max_examples=6)
@given(
    st.floats(0.8, 1.2),
    st.floats(0.8, 1.2),
    st.sampled_from([(2.5, 0.4), (0.4, 1.5)]),
    st.integers(0, 1000),
    st.booleans(),
)
def test_wrong_masses_are_found_from_any_prior(tmp_path_factory, first, second, limits, seed, other_prior):
    truth = scaled(first, second, cf1=0.1, b2=0.01)
    path = save(tmp_path_factory.mktemp("runs") / "a.csv", *excite(truth, seed, limits))
    result = identify([path], mechanism("A.0") if other_prior else NOMINAL)
    assert_recovered(result.fit.model, truth)
    assert not result.fit.unexcited and abs(result.fit.lag) < 3e-4


@pytest.mark.parametrize("measures_effort", [True, False])
def test_each_run_of_a_bag_is_used_with_its_timing(tmp_path, measures_effort):
    store, truth, stored = get_typestore(Stores.ROS2_HUMBLE), scaled(), NOMINAL.model_copy(update={"l2": 0.33})
    state_type, command_type = "sensor_msgs/msg/JointState", "trajectory_msgs/msg/JointTrajectory"
    make, names, none = store.types, ["elbow", "shoulder"], np.zeros(0)
    with BagWriter(tmp_path, {"model": stored.model_dump(), "sensors": {"delay": 0.002 * DELAY_STEPS}}) as writer:
        writer.add_topic("/joint_states", state_type, latched=False)
        writer.add_topic("/applied_commands", command_type, latched=False)
        for run in range(2):
            for k, (time, x, measured, command) in enumerate(zip(*excite(truth, run, seconds=4), strict=True)):
                stamp = round((1 + 4.002 * run + time) * 1e9)
                clock = make["builtin_interfaces/msg/Time"](*divmod(stamp, 10**9))
                header = make["std_msgs/msg/Header"](clock, "standby" if k < 5 else "")
                state = make[state_type](header, names, x[[1, 0]], x[[3, 2]], measured[[1, 0]] * measures_effort)
                now = make["builtin_interfaces/msg/Duration"](0, 0)
                point = make["trajectory_msgs/msg/JointTrajectoryPoint"](none, none, none, command[[1, 0]], now)
                if k % 97:
                    writer.write("/joint_states", stamp, bytes(store.serialize_cdr(state, state_type)))
                if k % 89:
                    message = make[command_type](header, names, [point])
                    writer.write("/applied_commands", stamp, bytes(store.serialize_cdr(message, command_type)))
    result = identify([tmp_path], choose_prior([tmp_path], None, ()))
    assert_recovered(result.fit.model, truth)
    assert len(result.fitted) == 2 and abs(result.fit.lag) < 3e-4
    assert (result.fit.model.l1, result.fit.model.l2) == (0.2, 0.33)


def test_an_unstated_delay_is_found(tmp_path):
    time, state, measured, command = excite(scaled())
    result = identify([save(tmp_path / "a.csv", time, state, 0 * measured, command)], NOMINAL)
    assert result.fit.lag == pytest.approx(0.002 * DELAY_STEPS, abs=3e-4)


def test_gaps_wrapped_angles_and_a_knock_do_no_harm(tmp_path):
    time, state, measured, _ = excite(scaled(), limits=(3.5, 0.4))
    state[:, :2] %= 2 * np.pi
    measured[4000:4050] += 2.0
    kept = np.r_[:2000, 2300 : len(time)]
    assert_recovered(
        identify([save(tmp_path / "a.csv", time[kept], state[kept], measured[kept])], NOMINAL).fit.model, scaled()
    )


def test_held_out_motion_is_not_fitted(tmp_path):
    paths = [save(tmp_path / f"{k}.csv", *excite(scaled(k, k), seconds=5)) for k in (0.8, 1.2)]
    alone = identify(paths[:1], NOMINAL).summary()
    tested = identify(paths[:1], NOMINAL, paths[1:]).summary()
    assert tested["model"] == alone["model"] and alone["held_out"]["torque_rmse"] < 0.03
    assert (
        tested["held_out"]["torque_rmse"] > 0.15
        and identify(paths, NOMINAL).summary()["held_out"]["torque_rmse"] > 0.15
    )
    with pytest.raises(UserError, match="same motion"):
        identify(paths, NOMINAL, paths[:1])


def test_a_stuck_elbow_is_reported(tmp_path):
    result = identify([save(tmp_path / "a.csv", *excite(scaled(cf2=3.0), limits=(1, 0), seconds=6))], NOMINAL)
    assert {"elbow_inertia", "b2", "cf2"} <= set(result.fit.unexcited) and "cf1" not in result.fit.unexcited
    assert "does not excite" in result.notes()[0]
    assert_physical(result.fit.model)


def test_a_free_swing_gives_only_ratios(tmp_path):
    truth = scaled()
    result = identify([save(tmp_path / "a.csv", *excite(truth, limits=(0, 0), start=(2.5, 1, 0, 0)))], NOMINAL)
    assert result.fit.unexcited == list(TERM_UNITS) and "ratios" in result.notes()[0]
    share = terms(NOMINAL)[4:6].sum() / terms(truth)[4:6].sum()
    np.testing.assert_allclose(terms(result.fit.model)[:6], share * terms(truth)[:6], rtol=0.02)


def test_a_wrong_sign_is_reported(tmp_path):
    time, state, measured, _ = excite(scaled(), seconds=5)
    result = identify([save(tmp_path / "a.csv", time, state, -measured)], NOMINAL)
    assert "fit is poor" in " ".join(result.notes())
    assert_physical(result.fit.model)


@pytest.mark.parametrize(
    ("time_unit", "angle_unit", "rows", "cause"),
    [
        (1000, 1, 2000, "time in seconds"),
        (1, 57.3, 2000, "radians"),
        (1, 0, 2000, "hardly moves"),
        (1, 1, 99, "too short"),
    ],
)
def test_useless_recordings_name_the_cause(tmp_path, time_unit, angle_unit, rows, cause):
    time, state, measured, _ = (array[:rows] for array in excite(NOMINAL, seconds=4))
    with pytest.raises(UserError, match=cause):
        identify([save(tmp_path / "a.csv", time * time_unit, state * angle_unit, measured)], NOMINAL)


def test_the_command_writes_a_model_and_a_plot_once(tmp_path):
    path, out = save(tmp_path / "a.csv", *excite(scaled())), tmp_path / "model.yaml"
    (tmp_path / "prior.yaml").write_text("model: {l2: 0.31}")
    (tmp_path / "dotted.yaml").write_text("model.gravity: 9.81")
    priors = "--params", tmp_path / "prior.yaml", "--params", tmp_path / "dotted.yaml"
    summary = json.loads(run_command(path, "--out", out, *priors, "--json").stdout)
    assert yaml.safe_load(out.read_text()) == {"model": summary["model"]} and summary["model"]["l2"] == 0.31
    assert_recovered(Model(**summary["model"]), scaled())
    assert summary["held_out"]["angle_rmse"] < summary["held_out"]["prior"]["angle_rmse"] / 5
    assert (tmp_path / "model.png").read_bytes().startswith(b"\x89PNG")
    assert "already exists" in str(run_command(path, "--out", out).exception)
    assert "Did you mean" in str(run_command(path, "--out", out, "--overwrite", "--mechanism", "A0").exception)
    assert "elbow_gravity" in run_command(path, "--out", out, "--overwrite").stdout


def inverse_dynamics_error(p, path):
    """The textbook measure, which shares nothing with the fit: filtered velocities, differentiated once."""
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    smooth = filtfilt(*butter(3, 10, fs=200), table[:, 3:], axis=0)
    (q1, q2), (w1, w2, u1, u2) = table[:, 1:3].T, smooth.T
    a1, a2 = np.gradient(smooth[:, :2], table[:, 0], axis=0).T
    h, outer = p.m2 * p.l1 * p.r2, 9.81 * p.m2 * p.r2 * np.sin(q1 + q2)
    m11, m12 = p.I1 + p.I2 + p.m2 * p.l1**2 + 2 * h * np.cos(q2) + 37 * p.Ir, p.I2 + h * np.cos(q2) - 6 * p.Ir
    first = m11 * a1 + m12 * a2 - h * np.sin(q2) * w2 * (2 * w1 + w2) + 9.81 * (p.m1 * p.r1 + p.m2 * p.l1) * np.sin(q1)
    second = m12 * a1 + (p.I2 + 36 * p.Ir) * a2 + h * np.sin(q2) * w1**2
    first += outer + p.b1 * w1 + p.cf1 * np.arctan(100 * w1) - u1
    second += outer + p.b2 * w2 + p.cf2 * np.arctan(100 * w2) - u2
    return np.sqrt(np.mean(np.square([first, second])))


@pytest.mark.parametrize("prior", ["A.0", "C.0", "C.1"])
@pytest.mark.parametrize("order", [1, -1])
def test_real_recordings_are_predicted_as_by_the_published_model(reference_data, prior, order):
    fitted, unseen = sorted((reference_data / "pendulum/sysid").glob("*.csv"))[::order]
    model = identify([fitted], mechanism(prior)).fit.model
    assert_physical(model)
    assert inverse_dynamics_error(model, unseen) <= 1.1 * inverse_dynamics_error(mechanism("A.0"), unseen)
