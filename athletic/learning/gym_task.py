"""Any Gymnasium environment as the learners see it, and their policies as the environment sees them."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.wrappers import TimeLimit, TransformAction, TransformObservation
from numpy.typing import NDArray

import athletic.environments  # noqa: F401
from athletic.errors import UserError
from athletic.learning.network import Floats, Network
from athletic.learning.policy_file import PolicyFile, PolicyInfo
from athletic.learning.request import Request
from athletic.learning.storage import Arrays

LONGEST_EPISODE = 10_000
"""Steps, for an environment that has no time limit of its own."""

Actor = Callable[[Any], Any]


def make(name: str) -> gymnasium.Env:
    """`gymnasium.make`, whose `module:ID` imports the module first."""
    try:
        environment = gymnasium.make(name, disable_env_checker=True)
    except (gymnasium.error.Error, ImportError, ValueError) as error:
        raise UserError(f"cannot make the environment {name}: {error}") from None
    limited = environment.spec and environment.spec.max_episode_steps
    return environment if limited else TimeLimit(environment, LONGEST_EPISODE)


class Layout:
    """Observations become flat, with choices one-hot. Actions become a number from 0, or numbers in [-1, 1]."""

    def __init__(self, environment: gymnasium.Env) -> None:
        self._observations, self._actions = environment.observation_space, environment.action_space
        if not self._observations.is_np_flattenable:
            raise UserError(f"observations must have a fixed size, which {self._observations} has not")
        self.size = spaces.flatdim(self._observations)
        box = self._actions
        if isinstance(box, spaces.Discrete):
            self._learned: spaces.Space = spaces.Discrete(int(box.n))
        elif isinstance(box, spaces.Box) and box.is_bounded() and np.issubdtype(box.dtype, np.floating):
            self._learned = spaces.Box(-1.0, 1.0, (spaces.flatdim(box),))
        else:
            raise UserError(f"actions must be Discrete, or a Box of floats with finite bounds, not {box}")
        self.names = {"observation": [str(self._observations)], "action": [str(self._actions)]}

    def adapt(self, environment: gymnasium.Env) -> gymnasium.Env:
        flat = TransformObservation(environment, self._observe, spaces.Box(-np.inf, np.inf, (self.size,)))
        return TransformAction(flat, self.act, self._learned)

    def actor(self, arrays: Arrays) -> Actor:
        """From the environment's own observations to its own actions, without torch."""
        network = Network.from_arrays(arrays)
        if network.sizes[-1] != spaces.flatdim(self._learned):
            raise UserError(f"the network has {network.sizes[-1]} outputs, which does not suit {self._actions}")
        choose: Actor = np.argmax if isinstance(self._learned, spaces.Discrete) else np.tanh
        return lambda observation: self.act(choose(network(self._observe(observation)[None])[0]))

    def _observe(self, observation: Any) -> Floats:
        return np.asarray(spaces.flatten(self._observations, observation), np.float32)

    def act(self, action: NDArray[Any]) -> Any:
        """From a learner's action to the environment's own."""
        space: Any = self._actions
        if isinstance(space, spaces.Discrete):
            return int(space.start + action)
        scaled = space.low + (action.reshape(space.shape) + 1) / 2 * (space.high - space.low)
        return np.minimum(scaled.astype(space.dtype), space.high)


def describe_policy(environment: gymnasium.Env, name: str, request: Request, **details: Any) -> PolicyInfo:
    """For a policy from `athletic train METHOD --env NAME`."""
    step = getattr(environment.unwrapped, "dt", 0)
    fields = request.origin(None, "--env", name) | Layout(environment).names
    return PolicyInfo(form="network", robot=name, rate=1 / step if step else 0.0, details=details, **fields)


def load_actor(path: Path | str, environment: gymnasium.Env) -> Actor:
    """The policy that `athletic train` exported, as a function from observation to action."""
    policy, layout = PolicyFile.read(Path(path)), Layout(environment)
    for part, expected in layout.names.items():
        if getattr(policy.info, part) != expected:
            raise UserError(f"{path} was trained on {policy.info.robot}, whose {part}s are not {expected[0]}")
    return layout.actor(policy.arrays)


def returns(environment: gymnasium.Env, actor: Actor, seeds: Iterable[int]) -> list[float]:
    """Of one episode for each seed."""
    totals = []
    for seed in seeds:
        observation, total, ended = environment.reset(seed=seed)[0], 0.0, False
        while not ended:
            observation, reward, terminated, truncated, _ = environment.step(actor(observation))
            total, ended = total + float(reward), terminated or truncated
        totals.append(total)
    return totals


def return_figures(totals: Sequence[float]) -> dict[str, float]:
    return {"mean_return": float(np.mean(totals)), "std_return": float(np.std(totals))}
