"""Choosing where SAC's steps come from. torch and ROS are loaded only in the process that uses them."""

from collections.abc import Mapping, Sequence
from typing import Any

from quadruped_locomotion.training.sac import on_robot
from quadruped_locomotion.training.sac.request import SacRequest


def train(given: Mapping[str, Any], launch: Sequence[str] | None, learner_only: bool, **asked: Any) -> dict[str, Any]:
    """Through the graph if there are `launch` arguments, even none. `asked` holds the other fields of `SacRequest`."""
    if launch is None:
        from quadruped_locomotion.training.sac import in_process

        return in_process.train(SacRequest("sac", given, **asked))
    ours, namespace = on_robot.split_launch(given, launch)
    request = SacRequest("sac", ours, on_robot=True, **asked)
    if not learner_only:
        return on_robot.train(request, given, launch)
    from quadruped_locomotion.training.sac.learner_node import learn

    return learn(request, namespace)
