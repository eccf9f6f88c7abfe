"""The Go2's topics on Eclipse Cyclone DDS, from either end."""

import os
import socket
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from weakref import WeakValueDictionary

from cyclonedds.core import DDSException, Policy, Qos
from cyclonedds.domain import Domain, DomainParticipant
from cyclonedds.idl import annotations, make_idl_struct, types
from cyclonedds.pub import DataWriter
from cyclonedds.sub import DataReader
from cyclonedds.topic import Topic

from athletic.errors import UserError
from hardware_interface.backend import HardwareFault
from hardware_interface.settings import HardwareSettings
from hardware_interface.unitree.heartbeat import launch_name
from hardware_interface.unitree.protocol import CHECK_MODE, STAND_DOWN, STRUCTURES, Api, Call

_EMULATED_DOMAIN = 1
_NUMBERS = {"u1": "uint8", "u2": "uint16", "u4": "uint32", "i2": "int16", "i4": "int32", "f4": "float32"}
_LOOPBACK = """<General><Interfaces><NetworkInterface address="127.0.0.1"/></Interfaces>
<AllowMulticast>false</AllowMulticast></General><Discovery><Tag>{tag}</Tag><ParticipantIndex>auto</ParticipantIndex>
<MaxAutoParticipantIndex>60</MaxAutoParticipantIndex><Peers><Peer Address="127.0.0.1"/></Peers></Discovery>"""
_NETWORK = '<General><Interfaces><NetworkInterface name="{name}"/></Interfaces></General>'

_domains: "WeakValueDictionary[str, Domain]" = WeakValueDictionary()
"""Cyclone allows each domain once in a process."""


def _structure(package: str, name: str, /, **fields: Any) -> Any:
    kind = make_idl_struct(f"{name}_", f"{package}.msg.dds_.{name}_", fields)
    return annotations.final(annotations.autoid("sequential")(kind))


def _low_level(kind: Any) -> Any:
    if isinstance(kind, tuple):
        return types.array[_low_level(kind[0]), kind[1]]
    if kind in STRUCTURES:
        return _structure("unitree_go", kind, **{name: _low_level(inner) for name, inner in STRUCTURES[kind].items()})
    return getattr(types, _NUMBERS[kind])


def _as_bytes(kind: Any) -> Any:
    """Samples carry a `payload`. Cyclone's own conversion, field by field, would take a fifth of each cycle."""
    kind.serialize = lambda sample, **_: sample.payload
    kind.deserialize = lambda payload, **_: SimpleNamespace(payload=bytes(payload))
    return kind


LowCmd, LowState = _as_bytes(_low_level("LowCmd")), _as_bytes(_low_level("LowState"))
_BYTES = types.sequence[types.uint8]
_Identity = _structure("unitree_api", "RequestIdentity", id=types.int64, api_id=types.int64)
_Lease = _structure("unitree_api", "RequestLease", id=types.int64)
_Policy = _structure("unitree_api", "RequestPolicy", priority=types.int32, noreply=bool)
_Status = _structure("unitree_api", "ResponseStatus", code=types.int32)
_RequestHeader = _structure("unitree_api", "RequestHeader", identity=_Identity, lease=_Lease, policy=_Policy)
_ResponseHeader = _structure("unitree_api", "ResponseHeader", identity=_Identity, status=_Status)
Request = _structure("unitree_api", "Request", header=_RequestHeader, parameter=str, binary=_BYTES)
Response = _structure("unitree_api", "Response", header=_ResponseHeader, data=str, binary=_BYTES)


def _join(settings: HardwareSettings, folder: Path) -> tuple[Domain, DomainParticipant]:
    """An emulated robot is on 127.0.0.1, under a domain tag that only the processes of its own launch have."""
    number, name = settings.unitree.domain, settings.unitree.interface
    if settings.simulated:
        number, inner = _EMULATED_DOMAIN, _LOOPBACK.format(tag=launch_name(folder))
    else:
        inner = _LOOPBACK.format(tag="") if name == "lo" else _NETWORK.format(name=name)
    config = f'<CycloneDDS><Domain Id="{number}">{inner}</Domain></CycloneDDS>'
    others = _sockets()
    try:
        domain = _domains[config] = _domains.get(config) or Domain(number, config)
        participant = DomainParticipant(number)
    except DDSException as error:
        raise UserError(
            f"cannot start DDS on {name or 'loopback'} ({error}). "
            "Try: plug the cable in, and give that interface an address such as 192.168.123.99/24"
        ) from None
    if settings.simulated or name == "lo":
        # Cyclone sends on the interface that it is given, but listens on all, and has no setting for that.
        for _, descriptor in _sockets() - others:
            with socket.socket(fileno=os.dup(descriptor)) as opened:
                if opened.family == socket.AF_INET and opened.getsockname()[0] == "0.0.0.0":
                    opened.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
    return domain, participant


def _sockets() -> set[tuple[int, int]]:
    """This process's, as inode and file descriptor."""
    found = set()
    for entry in Path("/proc/self/fd").iterdir():
        with suppress(FileNotFoundError):
            if entry.is_socket():
                found.add((entry.stat().st_ino, int(entry.name)))
    return found


class DdsLink:
    """A `Link`. Reliable writers and best-effort readers match whatever the other side has chosen."""

    def __init__(self, settings: HardwareSettings, folder: Path, robot: bool = False) -> None:
        self._domain, self._participant = _join(settings, folder)
        self._robot = robot
        low = [("rt/lowcmd", LowCmd), ("rt/lowstate", LowState)]
        self._writer, self._reader = self._pair(low, 1)
        self._sample = object.__new__(low[robot][1])
        self._services = {
            name: self._pair([(f"rt/api/{name}/request", Request), (f"rt/api/{name}/response", Response)], 16)
            for name in (CHECK_MODE.service, STAND_DOWN.service)
        }

    def _pair(self, topics: list[tuple[str, Any]], depth: int) -> tuple[DataWriter, DataReader]:
        out, back = (Topic(self._participant, *topic) for topic in (topics[::-1] if self._robot else topics))
        shared = Policy.History.KeepLast(depth), Policy.DataRepresentation(use_cdrv0_representation=True)
        return (
            DataWriter(self._participant, out, Qos(*shared, Policy.Reliability.Reliable(max_blocking_time=0))),
            DataReader(self._participant, back, Qos(*shared, Policy.Reliability.BestEffort)),
        )

    def send(self, payload: bytes) -> None:
        self._sample.payload = payload
        _write(self._writer, self._sample)

    def take(self) -> bytes | None:
        return next((sample.payload for sample in _take(self._reader, 1)), None)

    def send_call(self, call: Call) -> None:
        identity = _Identity(call.identity, call.api.number)
        if self._robot:
            message = Response(_ResponseHeader(identity, _Status(call.code)), call.text, [])
        else:
            message = Request(_RequestHeader(identity, _Lease(0), _Policy(0, False)), call.text, [])
        _write(self._services[call.api.service][0], message)

    def take_calls(self) -> list[Call]:
        calls = []
        for service, (_, reader) in self._services.items():
            for sample in _take(reader, 16):
                content = (sample.parameter,) if self._robot else (sample.data, sample.header.status.code)
                calls.append(Call(Api(service, sample.header.identity.api_id), sample.header.identity.id, *content))
        return calls

    def close(self) -> None:
        """The last command is given a moment to arrive. Cyclone deletes what is no longer referred to."""
        with suppress(DDSException):
            self._writer.wait_for_acks(100_000_000)
        del self._writer, self._reader, self._services, self._participant, self._domain


def _write(writer: DataWriter, sample: Any) -> None:
    try:
        writer.write(sample)
    except DDSException as error:
        raise HardwareFault(f"lost link: {error}") from None


def _take(reader: DataReader, count: int) -> list[Any]:
    try:
        return [sample for sample in reader.take(count) if sample.sample_info.valid_data]
    except DDSException as error:
        raise HardwareFault(f"lost link: {error}") from None
