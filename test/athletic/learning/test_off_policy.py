import gymnasium
import numpy as np
import pytest
import torch
from gymnasium import spaces
from hypothesis import given
from hypothesis import strategies as st
from torch.distributions import Normal, TanhTransform, TransformedDistribution

from athletic.errors import UserError
from athletic.learning.device import torch_device
from athletic.learning.evolution import ascent, mirrored_noise
from athletic.learning.gym_task import Layout, load_actor
from athletic.learning.network import Network
from athletic.learning.off_policy.any_task import train_on
from athletic.learning.off_policy.dqn import Dqn
from athletic.learning.off_policy.mlp import Mlp
from athletic.learning.off_policy.replay import Batch, Lookahead, Replay, Transitions
from athletic.learning.off_policy.sac import Sac
from athletic.learning.off_policy.settings import DqnSettings, SacSettings
from athletic.learning.request import Request
from athletic.learning.storage import read_arrays

from launching import athletic, athletic_json

DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]
SMALL = {"hidden": [32, 32], "batch": 32, "random_steps": 100, "learning_rate": 0.005, "evaluation_interval": 200}


class Twin:
    """A copy of an `Mlp` that autograd differentiates."""

    def __init__(self, network):
        self.parts = [part.clone().requires_grad_() for layer in network.layers for part in layer]

    def __call__(self, values, normalise=lambda layer, values: values):
        for index in range(0, len(self.parts), 2):
            values = (
                self.parts[index] @ normalise(index // 2, values.relu() if index else values) + self.parts[index + 1]
            )
        return values

    def gradient(self, loss):
        return torch.cat([part.ravel() for part in torch.autograd.grad(loss, self.parts)])


def random_batch(actions, observations=3):
    size, like = actions.shape[1], {"device": actions.device}
    seen, following = torch.randn(2, observations, size, **like)
    return Batch(seen, actions, torch.randn(1, size, **like), torch.rand(1, size, **like), following)


def sampled(actor, observation, noise):
    """The critics' input with an action drawn by a `Twin`, and that action's log density."""
    mean, log_std = actor(observation)[0].chunk(2)
    action = (mean + log_std.exp() * torch.randn(mean.shape, generator=noise, device=mean.device)).tanh()
    squashed = TransformedDistribution(Normal(mean, log_std.exp()), TanhTransform())
    return torch.cat([observation, action]), squashed.log_prob(action).sum(0)


@given(st.lists(st.integers(1, 9), min_size=2, max_size=5), st.integers(1, 3), st.integers(0, 1000))
def test_the_backward_pass_is_autograds(sizes, members, seed):
    generator = torch.Generator().manual_seed(seed)
    network = Mlp(sizes, members, generator, bfloat16=False)
    inputs = torch.randn(sizes[0], 7, generator=generator)
    slope, twin, watched = torch.randn(members, sizes[-1], 7, generator=generator), Twin(network), inputs.clone()
    trace = network.forward(inputs)
    network.backward(trace, slope)
    torch.testing.assert_close(network.gradient, twin.gradient((twin(inputs) * slope).sum()))
    by_input = torch.autograd.grad((twin(watched.requires_grad_()) * slope).sum(), watched)[0]
    torch.testing.assert_close(network.input_slope(trace, slope), by_input)

    exported = Network.from_arrays(network.arrays(sizes[-1]))
    np.testing.assert_allclose(exported(inputs.T.contiguous().numpy()), trace[-1][0].T, atol=1e-5)
    np.testing.assert_array_equal(Network.from_arrays(exported.to_arrays()).weights, exported.weights)


def test_bfloat16_gives_nearly_the_same_gradient():
    gradients = []
    for bfloat16 in (False, True):
        generator = torch.Generator().manual_seed(0)
        network = Mlp([5, 64, 64, 64, 1], 2, generator, bfloat16)
        trace = network.forward(torch.randn(5, 64, generator=generator))
        network.backward(trace, trace[-1] - 1)
        gradients.append(network.gradient)
    assert 0 < (gradients[1] - gradients[0]).norm() < 0.03 * gradients[0].norm()


@pytest.mark.parametrize("device", DEVICES)
def test_sac_descends_the_papers_losses(device):
    torch.manual_seed(0)
    settings = SacSettings(hidden=(8,), critic_hidden=(8, 8), temperature=0.3)
    agent = Sac(3, 2, settings, 0, torch_device(device))
    agent.targets.parameters.mul_(0.9)
    batch = random_batch(torch.rand(2, 50, device=device))
    actor, critics, targets = Twin(agent.actor), Twin(agent.critics), Twin(agent.targets)
    noise = torch.Generator(device).set_state(agent.generator.get_state())

    pair, log_density = sampled(actor, batch.following, noise)
    target = batch.reward + batch.discount * (targets(pair).amin(0) - 0.3 * log_density).detach()
    critic_loss = 0.5 * (critics(torch.cat([batch.observation, batch.action])) - target).square().mean(2).sum()
    pair, log_density = sampled(actor, batch.observation, noise)
    actor_loss = (0.3 * log_density - critics(pair).amin(0)).mean()
    agent.update(batch, rate=1e-9)
    torch.testing.assert_close(agent.critics.gradient, critics.gradient(critic_loss), atol=1e-4, rtol=1e-3)
    torch.testing.assert_close(agent.actor.gradient, actor.gradient(actor_loss), atol=1e-4, rtol=1e-3)


def test_crossq_descends_the_papers_losses_at_a_fixed_temperature():
    torch.manual_seed(0)
    settings = SacSettings(hidden=(8,), critic_hidden=(8, 6), temperature=0.3, crossq=True, learn_temperature=False)
    agent = Sac(3, 2, settings, 0, torch_device("cpu"))
    batch, actor, critics = random_batch(torch.rand(2, 50)), Twin(agent.actor), Twin(agent.critics)
    noise = torch.Generator().set_state(agent.generator.get_state())
    norms = torch.nn.ModuleList(torch.nn.BatchNorm1d(2 * n, 1e-3, 0.01, affine=False) for n in (5, 8, 6))

    def normalise(layer, values):
        return norms[layer](values.expand(2, -1, -1).flatten(0, 1).T).T.unflatten(0, (2, -1))

    pair, log_density = sampled(actor, batch.following, noise)
    both = torch.cat([torch.cat([batch.observation, batch.action]), pair.detach()], 1)
    now, later = critics(both, normalise).chunk(2, 2)
    target = batch.reward + batch.discount * (later.amin(0) - 0.3 * log_density).detach()
    critic_loss = 0.5 * (now - target).square().mean(2).sum()
    norms.eval()
    pair, log_density = sampled(actor, batch.observation, noise)
    actor_loss = (0.3 * log_density - critics(pair, normalise).amin(0)).mean()
    agent.update(batch, rate=1e-9)
    torch.testing.assert_close(agent.critics.gradient, critics.gradient(critic_loss), atol=1e-4, rtol=1e-3)
    torch.testing.assert_close(agent.actor.gradient, actor.gradient(actor_loss), atol=1e-4, rtol=1e-3)
    agent.update(batch, rate=0.1)
    assert agent.figures()["temperature"] == pytest.approx(0.3)


@pytest.mark.parametrize("device", DEVICES)
def test_dqn_descends_the_double_q_loss(device):
    torch.manual_seed(0)
    agent = Dqn(3, 4, DqnSettings(hidden=(8, 8), scale_values=False), 0, torch_device(device))
    agent.target.parameters.normal_()
    batch = random_batch(torch.randint(4, (1, 50), device=device).float())
    online, target = Twin(agent.values), Twin(agent.target)

    def values(network, observation):
        advantage, shared = network(observation)[0].split([4, 1])
        return shared + advantage - advantage.mean(0)

    later = values(target, batch.following).gather(0, values(online, batch.following).argmax(0, keepdim=True))
    error = values(online, batch.observation).gather(0, batch.action.long()) - batch.reward - batch.discount * later
    agent.update(batch, rate=1e-9)
    torch.testing.assert_close(agent.values.gradient, online.gradient(0.5 * error.square().mean()))


def test_dqn_learns_the_same_in_any_unit_of_reward():
    torch.manual_seed(0)
    batch = random_batch(torch.randint(4, (1, 50)).float())
    batch = batch._replace(discount=0.9 * (batch.discount > 0))
    outputs = []
    for each in (batch, batch._replace(reward=100 * batch.reward)):
        agent = Dqn(3, 4, DqnSettings(hidden=(8, 8)), 0, torch_device("cpu"))
        for _ in range(5):
            agent.update(each, rate=0.01)
        outputs.append(Network.from_arrays(agent.policy())(each.observation.T.contiguous().numpy()))
    np.testing.assert_allclose(outputs[1] / 100, outputs[0], atol=0.01)


def test_lookahead_ends_before_a_random_action():
    lookahead, no = Lookahead(3, 0.5), np.zeros(2, bool)
    for k in range(3):
        lookahead.cut(np.array([k == 2, False]))
        ready = lookahead.push(np.full((2, 1), k), no, (np.full((2, 1), k + 1), np.ones(2), no, no), ~no)
    assert np.column_stack(ready[2:]).tolist() == [[1.5, 0.25, 2], [1.75, 0.125, 3]]


@given(st.lists(st.sampled_from("...TL"), min_size=1, max_size=25), st.integers(1, 4))
def test_lookahead_sums_rewards_up_to_the_end_of_an_episode(events, steps):
    """T terminates and L hits the time limit; the step after either only resets. Step k earns k + 1."""
    real = [True]
    for event in events:
        real.append(not real[-1] or event == ".")
    lookahead = Lookahead(steps, 0.5)
    for k, event in enumerate(events):
        flags = (np.array([real[k] and event == kind]) for kind in "TL")
        outcome = (np.array([[k + 1.0]]), np.array([k + 1.0]), *flags)
        given_back = lookahead.push(np.array([[float(k)]]), np.array([k]), outcome, np.array([real[k]]))
        first = k - steps + 1
        if first < 0 or not real[first]:
            assert given_back is None or not len(given_back.reward)
            continue
        last = next(j for j in range(first, k + 1) if events[j] != "." or j == k)
        reward = sum(0.5 ** (j - first) * (j + 1) for j in range(first, last + 1))
        discount = 0.0 if events[last] == "T" else 0.5 ** (last - first + 1)
        assert [part.item() for part in given_back] == [first, first, reward, discount, last + 1]


@given(st.lists(st.integers(0, 12), max_size=6))
def test_the_replay_keeps_the_newest(sizes):
    replay, added = Replay(5, 1, 1, torch.Generator().manual_seed(0)), 0
    for size in sizes:
        numbers, added = np.arange(added, added + size), added + size
        replay.add(Transitions(*(numbers + part for part in range(5))))
    copy = Replay(5, 1, 1, torch.Generator().manual_seed(0))
    copy.restore(replay.state())
    assert len(copy) == min(added, 5)
    if added:
        batch = copy.sample(200)
        assert set(batch.observation.ravel().tolist()) == set(range(max(added - 5, 0), added))
        assert all((part == batch.observation + index).all() for index, part in enumerate(batch))


def test_evolution_climbs_and_stands_still_on_a_plateau():
    noise, slope = mirrored_noise(500, 3, (0,)), np.array([3.0, -4.0, 0.0])
    direction = ascent(noise, np.exp(noise @ slope))
    np.testing.assert_allclose(direction / np.linalg.norm(direction), slope / 5, atol=0.05)
    assert not ascent(noise, np.ones(1000)).any()


class Corridor(gymnasium.Env):
    """Leaving at the left end pays a little at once; walking to the right end pays more."""

    observation_space = spaces.Dict({"cell": spaces.Discrete(4)})
    action_space = spaces.Discrete(2, start=5)

    def reset(self, *, seed=None, options=None):
        self.cell = 0
        return {"cell": 0}, {}

    def step(self, action):
        self.cell += {5: -1, 6: 1}[action]
        return {"cell": self.cell % 4}, {-1: 0.3, 4: 1.0}.get(self.cell, 0.0), self.cell in (-1, 4), False, {}


class Archery(gymnasium.Env):
    """One shot at the place that is shown."""

    observation_space = spaces.Box(-1, 1, (1, 1))
    action_space = spaces.Box(10.0, 14.0, (1,))

    def __init__(self, worth=1.0):
        self.worth = worth

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place = self.np_random.uniform(-1, 1, (1, 1))
        return self.place, {}

    def step(self, action):
        assert self.action_space.contains(action)
        return self.place, -self.worth * abs(action - 12 - self.place).item(), True, False, {}


gymnasium.register("test/Corridor-v0", Corridor, max_episode_steps=20)
gymnasium.register("test/Archery-v0", Archery)
gymnasium.register("test/Broken-v0", Archery, kwargs={"worth": np.nan})


@pytest.mark.parametrize("device", DEVICES)
def test_dqn_finds_the_values_that_bellman_gives(tmp_path, device):
    settings = SMALL | {"steps": 2000, "discount": 0.9, "lookahead": 1, "target_smoothing": 0.1, "exploration": 0.5}
    figures = train_on("test/Corridor-v0", Request("dqn", settings, 0, tmp_path, device=device))
    actor = load_actor(figures["policy"], Corridor())
    assert figures["mean_return"] == 1.0
    assert [actor({"cell": cell}) for cell in range(4)] == [6] * 4
    advantages = Network.from_arrays(read_arrays(tmp_path / "policy.safetensors", "policy")[0])(np.eye(4, dtype="f"))
    np.testing.assert_allclose(np.diff(advantages)[:, 0], [0.729 - 0.3, 0.81 - 0.6561, 0.9 - 0.729, 0.19], atol=0.03)
    with pytest.raises(UserError, match="was trained on test/Corridor-v0"):
        load_actor(figures["policy"], Archery())


@pytest.mark.parametrize("device", DEVICES)
def test_sac_aims_and_steers_its_entropy_to_the_floor(tmp_path, device):
    settings = SMALL | {"steps": 3000, "critic_hidden": [32, 32], "environments": 2, "updates_per_step": 0.5}
    figures = train_on("test/Archery-v0", Request("sac", settings | {"entropy": -1.5}, 0, tmp_path, device=device))
    assert figures["mean_return"] > -0.05
    assert load_actor(figures["policy"], Archery())(np.array([[0.5]])) == pytest.approx(12.5, abs=0.1)
    entropy = np.array(read_arrays(tmp_path / "checkpoint.safetensors", "checkpoint")[1]["curves"]["steps/entropy"])
    assert entropy[-4:, 1].mean() == pytest.approx(-1.5, abs=0.25)


def test_a_seed_gives_one_policy(tmp_path):
    policies = []
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        train_on("test/Archery-v0", Request("sac", SMALL | {"steps": 130, "critic_hidden": [8]}, seed, tmp_path / name))
        policies.append(read_arrays(tmp_path / name / "policy.safetensors", "policy")[0]["layer0.weight"])
    assert (policies[0] == policies[1]).all()
    assert (policies[0] != policies[2]).all()


@pytest.mark.parametrize(
    ("method", "name", "more", "message"),
    [
        ("sac", "CartPole-v1", {}, "SAC needs continuous actions"),
        ("dqn", "Pendulum-v1", {}, "DQN discrete ones"),
        ("dqn", "CartPol-v1", {}, "Did you mean: `CartPole`"),
        ("dqn", "absent_module:Thing-v0", {}, "absent_module"),
        ("sac", "test/Broken-v0", {}, "NaN or infinity at step 0"),
        ("sac", "Pendulum-v1", {"given": {"hiden": [8]}}, "Did you mean 'hidden'"),
        ("sac", "Pendulum-v1", {"device": "gpu"}, "unknown device 'gpu'"),
        ("sac", "Pendulum-v1", {"device": "cuda:99"}, "cannot train on cuda:99"),
    ],
)
def test_what_cannot_be_trained_is_refused(tmp_path, method, name, more, message):
    with pytest.raises(UserError, match=message):
        train_on(name, Request(method, out=tmp_path, **{"given": {}} | more))


def test_unbounded_actions_are_refused():
    environment = Archery()
    environment.action_space = spaces.Box(-np.inf, np.inf, (1,))
    with pytest.raises(UserError, match="finite bounds"):
        Layout(environment)


def test_the_command_stops_at_the_return_asked_for(tmp_path):
    (tmp_path / "small.yaml").write_text("hidden: [32]\nevaluation_interval: 100\n")
    words = ("train", "dqn", "--env", "CartPole-v1", "--params", tmp_path / "small.yaml", "--out", tmp_path / "run")
    figures = athletic_json(*words, "--until", 5)
    assert (figures["steps"], figures["policy"]) == (100, str(tmp_path / "run/policy.safetensors"))
    refusal = athletic(*words, "--seed", 1)
    assert "holds a training with seed = 0, not 1" in refusal.stderr
    assert "Traceback" not in refusal.stderr
