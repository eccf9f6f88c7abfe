"""What SAC and DQN have in common."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from athletic.learning.device import has_fast_bfloat16
from athletic.learning.off_policy.mlp import Mlp
from athletic.learning.off_policy.replay import Batch
from athletic.learning.off_policy.settings import OffPolicySettings
from athletic.learning.storage import Arrays
from athletic.settings import flatten


class Agent(ABC):
    action_width: int
    """Of an action in the replay."""
    tensors: dict[str, Any]
    """All that training changes, in nested mappings."""
    strayed: NDArray[np.bool_] | None = None
    """Which of the last actions of `explore` say nothing of the value of those before them."""

    def __init__(self, settings: OffPolicySettings, seed: int, device: torch.device) -> None:
        self.generator = torch.Generator(device).manual_seed(seed)
        self.updates = 0
        self._bfloat16 = has_fast_bfloat16(device) if settings.precision == "auto" else settings.precision == "bfloat16"
        self._networks: list[Mlp] = []

    @abstractmethod
    def explore(self, observations: NDArray[np.float32], step: int, random: np.random.Generator) -> NDArray[Any]:
        """Actions for training, at that step of it."""

    @abstractmethod
    def update(self, batch: Batch, rate: float) -> None:
        """One step of learning."""

    @abstractmethod
    def policy(self) -> Arrays:
        """The network that acts best, for `Network.from_arrays`."""

    @abstractmethod
    def figures(self) -> dict[str, float]:
        """Of the last update, for the curves."""

    def state(self) -> dict[str, Any]:
        tensors = {name: tensor.numpy(force=True) for name, tensor in flatten(self.tensors).items()}
        return {"tensors": tensors, "updates": self.updates}

    def restore(self, state: dict[str, Any]) -> None:
        saved, self.updates = flatten(state["tensors"]), state["updates"]
        for name, tensor in flatten(self.tensors).items():
            tensor.copy_(torch.from_numpy(saved[name]))
        for network in self._networks:
            network.refresh()

    def _network(self, *sizes: int, members: int = 1, kind: type[Mlp] = Mlp) -> Mlp:
        self._networks.append(kind(sizes, members, self.generator, self._bfloat16))
        return self._networks[-1]

    def _columns(self, rows: NDArray[np.float32]) -> Tensor:
        return torch.from_numpy(rows).to(self.generator.device).T
