"""Any ROS node's parameters as the subject of a study."""

import time
from pathlib import Path
from threading import Event
from typing import Any

import yaml
from rcl_interfaces.msg import Parameter, ParameterType, ParameterValue
from rcl_interfaces.srv import DescribeParameters, GetParameters, ListParameters, SetParametersAtomically
from std_srvs.srv import Trigger

from athletic.errors import UserError, unknown
from athletic.tuning.ros_link import PATIENCE, Link
from athletic.tuning.space import Action, Space
from athletic.tuning.subject import Refused, Subject

_POLL = 0.02


class NodeParameters(Subject):
    """A trial sets the parameters, waits, and puts back the values that the node had before."""

    live = True

    def __init__(self, link: Link, space: Space) -> None:
        if not space.node:
            raise UserError("the space names no node; add a line such as 'node: /controller'")
        self._link, self._space = link, space
        self._node = "/" + space.node.lstrip("/")
        self._check_declarations()
        link.client(SetParametersAtomically, f"{self._node}/set_parameters_atomically")
        if space.stop_service:
            link.client(Trigger, space.stop_service)
        link.listen(space.record)
        self._state, self._state_known = "", Event()
        if space.ready:
            link.follow(space.ready.topic, self._heard)

    def identity(self) -> dict[str, Any]:
        return {"node": self._node}

    def execute(self, action: Action, recording: Path, halt: Event) -> str:
        self._require_ready()
        names = list(self._space.parameters)
        before = self._call(GetParameters, "get_parameters", names=names).values
        trial = [
            ParameterValue(type=ParameterType.PARAMETER_INTEGER, integer_value=value)
            if isinstance(value, int)
            else ParameterValue(type=ParameterType.PARAMETER_DOUBLE, double_value=value)
            for value in self._typed(action).values()
        ]
        with self._link.recording(recording, action):
            if halt.is_set():
                raise UserError("stopped before it began")
            try:
                if reason := self._set(trial):
                    raise Refused(reason)
                return self._watch(halt)
            finally:
                if reason := self._set(before):
                    raise UserError(f"{self._node} would not take back its earlier values: {reason}")

    def stop(self) -> None:
        if self._space.stop_service:
            self._link.trigger(self._space.stop_service)

    def export(self, action: Action, path: Path) -> None:
        """A parameter file, for `--params-file` or `ros2 param load`."""
        document = {self._node: {"ros__parameters": self._typed(action)}}
        path.write_text(yaml.safe_dump(document, sort_keys=False), encoding="utf-8")

    def _heard(self, state: str) -> None:
        self._state = state
        self._state_known.set()

    def _unready(self) -> str:
        """Why a trial would mean nothing now, or nothing."""
        ready, state = self._space.ready, self._state
        return f"{ready.topic} says {state!r:.80}, not {ready.value!r}" if ready and state != ready.value else ""

    def _require_ready(self) -> None:
        if ready := self._space.ready:
            problem = self._unready() if self._state_known.wait(PATIENCE) else f"{ready.topic} has said nothing"
            if problem:
                raise UserError("; ".join(filter(None, (f"nothing was run, as {problem}", ready.advice))))

    def _watch(self, halt: Event) -> str:
        start, seconds = time.monotonic(), self._space.trial_seconds
        while (elapsed := time.monotonic() - start) < seconds:
            if halt.wait(_POLL):
                return "stopped"
            if problem := self._unready():
                return f"ended after {elapsed:.1f} s, as {problem}"
        return f"ran for {seconds:g} s"

    def _typed(self, action: Action) -> Action:
        """Integers for integer parameters only, as a node rejects the other type; and 0.34, not 0.33999999999999997."""
        return self._space.named(self._space.vector({name: float(f"{value:.14g}") for name, value in action.items()}))

    def _call(self, kind: Any, service: str, **fields: Any) -> Any:
        return self._link.call(kind, f"{self._node}/{service}", **fields)

    def _set(self, values: list[ParameterValue]) -> str:
        """Why the node refused, or nothing."""
        parameters = [Parameter(name=n, value=v) for n, v in zip(self._space.parameters, values, strict=True)]
        result = self._call(SetParametersAtomically, "set_parameters_atomically", parameters=parameters).result
        return "" if result.successful else result.reason or "no reason given"

    def _check_declarations(self) -> None:
        declared = self._call(ListParameters, "list_parameters").result.names
        ranges = self._space.parameters
        if missing := [name for name in ranges if name not in declared]:
            raise unknown(f"parameter of {self._node}", missing[0], declared)
        descriptors = self._call(DescribeParameters, "describe_parameters", names=list(ranges)).descriptors
        for (name, one), declaration in zip(ranges.items(), descriptors, strict=True):
            where = f"the parameter {name} of {self._node}"
            if declaration.read_only:
                raise UserError(f"{where} is read-only, so it cannot be tuned while the node runs")
            if declaration.type not in (ParameterType.PARAMETER_INTEGER, ParameterType.PARAMETER_DOUBLE):
                raise UserError(f"{where} is not a number")
            if one.integer != (declaration.type == ParameterType.PARAMETER_INTEGER):
                raise UserError(f"{where} needs 'integer: {str(not one.integer).lower()}' in the space")
            for limits in (*declaration.floating_point_range, *declaration.integer_range):
                if one.min < limits.from_value or one.max > limits.to_value:
                    raise UserError(
                        f"{where} only takes {limits.from_value:g} to {limits.to_value:g}; narrow its range"
                    )
