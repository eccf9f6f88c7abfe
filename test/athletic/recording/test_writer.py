import json
import signal
import subprocess
import sys
import tracemalloc

import pytest
import yaml
from mcap.reader import make_reader
from rosbags.highlevel import AnyReader
from rosbags.interfaces import QosDurability

from athletic.errors import UserError
from athletic.recording import writer as writer_module
from athletic.recording.reader import Bag, read_parameters
from athletic.recording.writer import BagWriter

STRING, TEXT = "std_msgs/msg/String", b"\0\1\0\0\3\0\0\0hi\0"
RECORDER = f"""
import os, resource, signal, sys
from pathlib import Path
from athletic.recording.writer import BagWriter
flushed = 0
with BagWriter(Path(sys.argv[1]), {{"model": {{"m1": 0.5}}}}) as writer:
    writer.add_topic("/text", {STRING!r}, latched=False)
    if sys.argv[2] == "full":
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, resource.RLIM_INFINITY))
    try:
        for k in range(1, 2000):
            writer.write("/text", k, {TEXT!r})
            if k % 25 == 0:
                writer.flush()
                flushed = k
    except OSError:
        resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    print(flushed, flush=True)
    if sys.argv[2] == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
"""


def test_other_libraries_read_what_is_written(tmp_path, make):
    messages = make.run(5, start=1_700_000_000_123_456_789)
    with BagWriter(tmp_path, {}) as writer:
        writer.add_topic("robot_description", STRING, latched=True)
        writer.add_topic("/diagnostics", "diagnostic_msgs/msg/DiagnosticArray", latched=False)
        writer.write("robot_description", messages[0][2], TEXT)
        for topic, kind, *_ in messages[:2]:
            writer.add_topic(topic, kind, latched=False)
        for topic, _, time, payload in messages:
            writer.write(topic, time, payload)

    with AnyReader([tmp_path]) as reader:  # given no types, it decodes with the stored definitions
        decoded = [reader.deserialize(payload, connection.msgtype) for connection, _, payload in reader.messages()]
        latched = reader.topics["/robot_description"].connections[0].ext.offered_qos_profiles
        assert reader.topics["/diagnostics"].msgcount == 0
    assert latched[0].durability == QosDurability.TRANSIENT_LOCAL
    assert (decoded[0].data, list(decoded[-2].position), list(decoded[-1].points[0].effort)) == (
        "hi",
        [4, -4],
        [4.5, 0],
    )

    information = yaml.safe_load((tmp_path / "metadata.yaml").read_text())["rosbag2_bagfile_information"]
    assert (information["version"], information["message_count"]) == (5, 11)
    assert information["duration"] == information["files"][0]["duration"] == {"nanoseconds": 8_000_000}
    with (tmp_path / information["relative_file_paths"][0]).open("rb") as stream:
        mcap = make_reader(stream, validate_crcs=True)
        assert mcap.get_header().profile == "ros2"
        found = [(c.topic, s.name, m.log_time, m.data) for s, c, m in mcap.iter_messages(log_time_order=False)]
    assert found[1:] == messages


@pytest.mark.parametrize("ending", ["kill", "full"])
def test_flushed_messages_outlive_the_recorder(tmp_path, bag_command, ending):
    folder = tmp_path / "bag"
    recorder = subprocess.run([sys.executable, "-c", RECORDER, folder, ending], capture_output=True, text=True)
    assert recorder.returncode == (-signal.SIGKILL if ending == "kill" else 0), recorder.stderr
    result = bag_command("info", folder, "--json")
    info = json.loads(result.stdout)
    count = info["topics"]["/text"]["count"]
    assert 400 < int(recorder.stdout) <= count < 2000
    assert result.exit_code == 0 and not info["complete"] and "cut short" in result.stderr
    assert read_parameters(folder) == {"model": {"m1": 0.5}}

    assert bag_command("export", folder, "--out", tmp_path / "whole").exit_code == 0
    with AnyReader([tmp_path / "whole"]) as reader:
        assert [time for _, time, _ in reader.messages()] == list(range(1, count + 1))
    assert not Bag(tmp_path / "whole").scan().problems()
    assert read_parameters(tmp_path / "whole") == {"model": {"m1": 0.5}}


def test_a_long_recording_is_split_and_read_in_order(tmp_path, make, monkeypatch):
    monkeypatch.setattr(writer_module, "SPLIT_BYTES", 1000)
    messages = make.run(60)
    folder = make.own(tmp_path / "bag", messages)
    assert len(list(folder.glob("*.mcap"))) > 11
    with AnyReader([folder]) as reader:
        assert sum(1 for _ in reader.messages()) == 120
    (folder / "metadata.yaml").unlink()
    assert [payload for batch in Bag(folder).batches() for payload in batch.payloads()] == [m[3] for m in messages]


def test_memory_does_not_grow(tmp_path):
    with BagWriter(tmp_path, {}) as writer:
        writer.add_topic("/text", STRING, latched=False)
        tracemalloc.start()
        for k in range(20_000):
            writer.write("/text", k, TEXT)
            if k % 10 == 0:
                writer.flush()
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
    assert held < 20_000


def test_nothing_is_written_over(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for place in tmp_path, tmp_path / "notes.txt":
        with pytest.raises(UserError, match="already exists"):
            BagWriter(place, {})
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
