from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import ndtr
from scipy.stats import norm, truncnorm

from athletic.learning.preference import LEARNERS, LineCoSpar, Mixture
from athletic.learning.preference.domain import Domain
from athletic.learning.preference.evidence import Evidence
from athletic.learning.preference.learner import Learner, NothingLeft
from athletic.learning.preference.posterior import laplace, log_interval, propagate
from athletic.learning.preference.prior import Prior

BOX = Domain(
    low=np.array([0.0, -4.0, 10.0]),
    high=np.array([1.0, 4.0, 30.0]),
    step=np.array([0.1, 0.5, 2.0]),
    lengthscale=np.array([0.3, 2.0, 5.0]),
    integer=np.array([False, False, True]),
    signal_variance=0.005,
    preference_noise=0.02,
    diagonal_jitter=1e-5,
)
P, Q, R = np.array([[0.2, -1.0, 14.0], [0.5, 0.0, 20.0], [0.6, 2.0, 22.0]])
NOISE = np.sqrt(2) * 0.02


def kernel(points):
    gaps = (points[:, None] - points) / BOX.lengthscale
    return 0.005 * np.exp(-0.5 * (gaps**2).sum(axis=2)) + 1e-5 * np.eye(len(points))


def hill(action, summit=(0.7, -0.3, 0.2)):
    return -0.1 * ((BOX.centred(action) - summit) ** 2).sum(axis=-1)


@given(st.floats(-30, 30), st.floats(0.1, 5) | st.just(np.inf))
def test_interval_likelihood_has_the_moments_of_a_truncated_normal(low, width):
    _, slope, bend = log_interval(np.array([low]), np.array([low + width]))
    mean, variance = truncnorm.stats(low, low + width)
    assert slope == pytest.approx(mean, abs=1e-7)
    assert bend == pytest.approx(1 - variance, abs=1e-6)


def test_laplace_finds_the_mode_with_every_kind_of_answer():
    evidence = Evidence(BOX)
    evidence.compare(P, Q, "b")
    evidence.compare(Q, R, "tie")
    evidence.rate(P, 2)
    evidence.suggest(R, than=P)
    inverse = np.linalg.inv(kernel(np.array([P, Q, R])))
    low, high = norm.ppf([0.2, 0.4], scale=np.sqrt(0.005))

    def cost(f):
        p, q, r = f
        chances = [
            ndtr((q - p - 0.02) / NOISE),
            ndtr((0.02 - q + r) / NOISE) - ndtr((-0.02 - q + r) / NOISE),
            ndtr((high - p) / 0.04) - ndtr((low - p) / 0.04),
            ndtr((r - p - 0.02) / (2 * NOISE)),
        ]
        return 0.5 * f @ inverse @ f - np.log(chances).sum()

    mode = minimize(cost, np.zeros(3), method="Nelder-Mead", options={"xatol": 1e-9, "fatol": 1e-13}).x
    assert laplace(Prior(BOX), evidence.actions, evidence.utility_bounds()).mean(evidence.actions) == pytest.approx(
        mode, abs=1e-7
    )


@pytest.mark.parametrize("lapse", [0.0, 0.1])
def test_propagation_agrees_with_importance_sampling(lapse):
    evidence = Evidence(BOX)
    evidence.compare(P, Q, "b")
    evidence.compare(Q, R, "a")
    evidence.compare(R, P, "a")
    f = np.random.default_rng(0).multivariate_normal(np.zeros(3), kernel(evidence.actions), 400_000)
    weights = (lapse / 2 + (1 - lapse) * ndtr((f[:, [1, 1, 2]] - f[:, [0, 2, 0]]) / NOISE)).prod(axis=1)
    mean = np.average(f, axis=0, weights=weights)
    posterior = propagate(Prior(BOX), evidence.actions, evidence.utility_bounds(), lapse)
    ours, deviation = posterior.marginals(evidence.actions)
    assert ours == pytest.approx(mean, abs=0.002)
    assert deviation == pytest.approx(np.average((f - mean) ** 2, axis=0, weights=weights) ** 0.5, rel=0.04)
    assert posterior.log_evidence == pytest.approx(np.log(weights.mean()), abs=0.03)


def test_nearly_equal_actions_are_one():
    evidence = Evidence(BOX)
    evidence.compare(P, Q, "a")
    evidence.compare(Q + 1e-12, P - 1e-12, "b")
    evidence.compare(P, P, "a")
    assert len(evidence.actions) == 2
    assert evidence.utility_bounds().rows.shape == (2, 2)


@pytest.mark.parametrize("kind", LEARNERS.values())
def test_the_majority_wins_among_hundreds_of_repeated_and_contradictory_answers(kind):
    evidence = Evidence(BOX)
    for number in range(240):
        evidence.compare(P, (Q, R)[number % 2], "a" if number % 3 else "b")
    assert (kind(evidence).ranking()[0] == P).all()


@settings(max_examples=25)
@given(
    st.sampled_from(sorted(LEARNERS)),
    st.lists(
        st.tuples(st.sampled_from(["a", "b", "tie", "fail", "rate", "suggest"]), *[st.integers(0, 5)] * 2), max_size=25
    ),
    st.sampled_from([1e-4, 0.02, 5.0]),
)
def test_any_answers_lead_to_two_different_allowed_actions(name, answers, noise):
    rng = np.random.default_rng(0)
    pool, evidence = BOX.draw(rng, 6), Evidence(replace(BOX, preference_noise=noise))
    for kind, first, second in answers:
        if kind == "fail":
            evidence.fail(pool[first])
        elif kind == "rate":
            evidence.rate(pool[first], max(second, 1))
        elif kind == "suggest":
            evidence.suggest(pool[first], pool[second])
        else:
            evidence.compare(pool[first], pool[second], kind)
    learner = LEARNERS[name](evidence)
    pair = np.array(learner.propose(rng))
    failed = [pool[first] for kind, first, _ in answers if kind == "fail"]
    assert (pair[0] != pair[1]).any()
    assert ((pair >= BOX.low) & (pair <= BOX.high)).all() and not (pair[:, 2] % 1).any()
    assert not any((action == bad).all() for action in (*pair, *learner.ranking()) for bad in failed)
    assert np.isfinite(learner.advantage(pool, pool[0])).all()


@pytest.mark.parametrize("kind", LEARNERS.values())
def test_a_space_in_which_everything_failed_is_reported(kind):
    switch = Domain(*np.array([[0.0], [1.0], [1.0], [1.0]]), np.array([True]), 0.005, 0.02, 1e-5)
    evidence = Evidence(switch)
    evidence.compare(switch.low, switch.high, "a")
    evidence.fail(switch.high)
    with pytest.raises(NothingLeft):
        kind(evidence).propose(np.random.default_rng(0))


def test_a_line_passes_through_the_favourite_in_unit_strides_and_spans_the_box():
    box = replace(BOX, integer=np.zeros(3, bool))
    line = LineCoSpar(Evidence(box)).line(Q, np.random.default_rng(3))
    strides = np.diff(line, axis=0)
    assert (line == Q).all(axis=1).any()
    assert strides == pytest.approx(np.tile(strides[0], (len(strides), 1)))
    assert np.linalg.norm(strides[0] / box.step) == pytest.approx(1)
    for beyond in (line[0] - strides[0], line[-1] + strides[0]):
        assert np.abs(box.centred(beyond)).max() > 1


def test_a_fall_lowers_the_default_learner_s_utility_but_a_refusal_does_not():
    def gap(kind, failure):
        evidence = Evidence(BOX)
        evidence.compare(Q, R, "tie")
        failure(evidence, P)
        return kind(evidence).advantage(P[None], Q)[0][0]

    assert gap(Mixture, Evidence.fall) < gap(Mixture, Evidence.fail) - 0.02
    assert gap(Learner, Evidence.fall) == gap(Learner, Evidence.fail)


def test_the_last_question_is_about_better_actions_than_one_with_many_to_follow():
    rng, evidence = np.random.default_rng(0), Evidence(BOX)
    for a, b in BOX.draw(rng, 24).reshape(-1, 2, 3):
        evidence.compare(a, b, "a" if hill(a) > hill(b) else "b")
    learner = Mixture(evidence)
    last, early = (
        learner.advantage(np.vstack([learner.propose(rng, following) for _ in range(10)]), Q)[0].mean()
        for following in (0, 20)
    )
    assert last > early


def study(kind, seed, comparisons, falls=lambda action: False):
    """The winner and the number of falls, with one answer in ten reversed."""
    rng, evidence = np.random.default_rng(seed), Evidence(BOX)
    for following in reversed(range(comparisons)):
        pair = kind(evidence).propose(rng, following)
        a, b = (hill(action) - 10 * falls(action) for action in pair)
        evidence.compare(*pair, "a" if (a > b) != (rng.random() < 0.1) else "b")
        for action in filter(falls, pair):
            evidence.fall(action)
    return kind(evidence).ranking()[0], len(evidence.failed)


def test_the_default_learner_climbs_a_hill_better_than_random_pairs():
    ours, random = (np.mean([hill(study(kind, seed, 20)[0]) for seed in range(8)]) for kind in (Mixture, Learner))
    assert ours > np.quantile(hill(BOX.draw(np.random.default_rng(0), 2000)), 0.95)
    assert ours > random


def test_the_default_learner_keeps_away_from_falls():
    def falls(action):
        return action[0] > 0.55

    runs = [study(Mixture, seed, 25, falls) for seed in range(4)]
    assert not any(falls(best) for best, _ in runs)
    # Random pairs would fall 23 times, and the hill's summit is in that region.
    assert np.mean([count for _, count in runs]) < 10
