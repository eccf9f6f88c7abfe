import json
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcap.writer import CompressionType, Writer
from rosbags.highlevel import AnyReader

from athletic.errors import UserError
from athletic.recording import mcap_file, writer
from athletic.recording.dataset import read_dataset
from athletic.recording.reader import Bag, read_parameters


def contents(path):
    found = []
    for batch in Bag(path).batches():
        topics = [batch.topics[channel] for channel in batch.channels]
        found += [(t.name, t.type, *rest) for t, *rest in zip(topics, batch.times, batch.payloads(), strict=True)]
    return found


def write_mcap(path, messages, **options):
    with path.open("wb") as stream:
        mcap = Writer(stream, **options)
        mcap.start("ros2")
        topics = dict.fromkeys(message[:2] for message in messages)
        ids = {name: mcap.register_channel(name, "cdr", mcap.register_schema(kind, "", b"")) for name, kind in topics}
        for topic, _, time, payload in messages:
            mcap.add_message(ids[topic], time, payload, time)
        mcap.finish()
    return path


@pytest.mark.parametrize("name", ["turtlebot3_walk", "file_compression", "kilted_mcap_zstd", "talker_mcap"])
def test_published_bags(reference_data, tmp_path, bag_command, name):
    expected = json.loads((reference_data / "bags/expected.json").read_text())[name]
    folder = shutil.copytree(reference_data / "bags" / name, tmp_path / "source")
    before = folder.stat().st_mtime_ns
    assert bag_command("export", folder, "--out", tmp_path / "copy").exit_code == 0
    for path in folder, folder / "metadata.yaml", folder / expected["files"][-1], tmp_path / "copy":
        info = json.loads(bag_command("info", path, "--json").stdout)
        assert info["topics"] == expected["topics"] and info["complete"]
        assert info["duration"] == (expected["last_time_ns"] - expected["first_time_ns"]) / 1e9
    with AnyReader([tmp_path / "copy"]) as reader:
        assert sum(1 for _ in reader.messages()) == expected["message_count"]
    assert read_parameters(folder) == {}
    assert folder.stat().st_mtime_ns == before


def test_format_version_1_still_opens():
    data = read_dataset(Path(__file__).parent / "format_1")
    assert data.parameters == {"robot": "pendubot", "sensors": {"delay": 0.004}}
    assert data.time.tolist() == [0, 0.002, 0.004]
    assert data.measured["velocity"].tolist() == [[0, 0], [2, -2], [4, -4]]
    assert data.others["applied_commands"].values["effort"][:, 0].tolist() == [0.5, 1.5, 2.5]


def test_a_newer_format_is_refused(tmp_path, make, monkeypatch):
    monkeypatch.setattr(writer, "FORMAT_VERSION", 99)
    with pytest.raises(UserError, match="newer athletic"):
        read_parameters(make.own(tmp_path, make.run(2)))


@pytest.mark.parametrize("version", [8, 9])
@pytest.mark.parametrize("compression", ["NONE", "FILE", "MESSAGE"])
@pytest.mark.parametrize("storage", ["SQLITE3", "MCAP"])
def test_every_storage_and_compression(tmp_path, make, bag_command, storage, compression, version):
    messages = make.run(20)
    folder = make.foreign(tmp_path / "bag", messages, storage, compression, version).rename(tmp_path / "a b?#")
    assert bag_command("export", folder, "--out", tmp_path / "copy").exit_code == 0
    assert contents(folder) == contents(tmp_path / "copy") == messages
    assert read_dataset(folder).measured["position"][:, 0].tolist() == list(range(20))


@pytest.mark.parametrize("compression", CompressionType)
def test_chunks_and_records_may_straddle_blocks(tmp_path, make, monkeypatch, compression):
    monkeypatch.setattr(mcap_file, "BLOCK_BYTES", 50)
    messages = make.run(20)
    assert contents(write_mcap(tmp_path / "a.mcap", messages, compression=compression, chunk_size=700)) == messages


@given(share=st.floats(0, 1), zeros=st.booleans())
def test_any_prefix_gives_exactly_its_whole_messages(tmp_path_factory, make, share, zeros):
    messages, folder = make.run(10), tmp_path_factory.mktemp("bag")
    whole = next(make.own(folder, messages).glob("*.mcap"))
    data = whole.read_bytes()[: int(share * (whole.stat().st_size - 9))]
    kept = [message for message in messages if message[3] in data]
    if zeros and kept:
        data = data[: data.index(kept[-1][3]) + len(kept[-1][3])] + bytes(100)
    whole.write_bytes(data)
    assert bool(Bag(folder).scan().damage) == (len(kept) < len(messages))
    (folder / "metadata.yaml").unlink()
    assert contents(folder) == kept
    assert "cut short" in Bag(folder).scan().problems()[0]


@pytest.mark.parametrize("storage", ["SQLITE3", "MCAP"])
@pytest.mark.parametrize("compression", ["NONE", "FILE"])
@pytest.mark.parametrize("harm", ["truncated", "emptied", "deleted"])
def test_lost_messages_are_reported(tmp_path, make, bag_command, storage, compression, harm):
    folder = make.foreign(tmp_path / "bag", make.run(150), storage, compression)
    file = next(folder.glob("bag*"))
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2 if harm == "truncated" else 0])
    if harm == "deleted":
        file.unlink()
    info = bag_command("info", folder, "--json")
    assert info.exit_code == 1 and "of the 150 messages" in " ".join(json.loads(info.stdout)["problems"])
    for out in "a.csv", "copy":
        assert "--salvage" in str(bag_command("export", folder, "--out", tmp_path / out).exception)
        assert not (tmp_path / out).exists()
    salvaged = bag_command("export", folder, "--out", tmp_path / "copy", "--salvage")
    assert salvaged.exit_code == 0 and "of the 150 messages" in salvaged.stderr


def test_a_damaged_chunk_costs_only_its_own_messages(tmp_path, make):
    messages = make.run(20)
    path = write_mcap(tmp_path / "a.mcap", messages, compression=CompressionType.NONE, chunk_size=700)
    path.write_bytes(path.read_bytes().replace(messages[20][3], bytes(len(messages[20][3]))))
    assert "checksum" in Bag(path).scan().damage[0]
    found = contents(path)
    assert messages[20] not in found and found[-1] == messages[-1] and len(found) > 30


def test_a_killed_sqlite_recording_is_read_with_its_journal(tmp_path, make):
    source, killed = make.foreign(tmp_path / "bag", make.run(5)), tmp_path / "killed"
    with closing(sqlite3.connect(next(source.glob("*.db3")))) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute(
            "INSERT INTO messages (topic_id, timestamp, data) SELECT topic_id, timestamp, data FROM messages"
        )
        database.commit()
        shutil.copytree(source, killed, ignore=shutil.ignore_patterns("*.yaml"))
    before = {path: path.read_bytes() for path in killed.iterdir()}
    bag = Bag(killed).scan()
    assert bag.counts.total() == 20 and bag.cut_short
    assert {path: path.read_bytes() for path in killed.iterdir()} == before


@pytest.mark.parametrize("kind", ["own", "SQLITE3", "MCAP"])
def test_corrupt_bytes_never_give_a_traceback(tmp_path, make, kind):
    folder, random = tmp_path / "bag", np.random.default_rng(0)
    make.own(folder, make.run(8)) if kind == "own" else make.foreign(folder, make.run(8), kind)
    file = next(folder.glob("bag*"))
    sound = np.frombuffer(file.read_bytes(), np.uint8)
    for _ in range(60):
        harmed = sound.copy()
        harmed[random.choice(np.flatnonzero(sound), 3)] = random.integers(256, size=3)
        file.write_bytes(harmed.tobytes())
        with suppress(UserError):
            read_dataset(folder, salvage=True)


@pytest.mark.parametrize(
    ("files", "target", "cause"),
    [
        ({}, "absent", "no such file"),
        ({}, ".", "not a bag"),
        ({"a.csv": "time\n"}, "a.csv", "not a bag"),
        ({"a.bag": "#ROSBAG V2.0"}, "a.bag", "ROS 1"),
        ({"a.mcap": "some other text"}, "a.mcap", "not an MCAP file"),
        ({"a.db3": "some other text here"}, ".", "not an sqlite3 file"),
        ({"a.mcap": "", "b.mcap": ""}, ".", "several recordings"),
        ({"metadata.yaml": "name: x"}, ".", "not a bag's metadata"),
        ({"metadata.yaml": "rosbag2_bagfile_information:\n  version: 5\n"}, ".", "cut short"),
    ],
)
def test_other_things_are_named(tmp_path, files, target, cause):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(UserError, match=cause):
        Bag(tmp_path / target).scan()
