"""Time from an answer to the next pair of the biped: disk, learner, both gaits, both previews and the page's curves.

python benchmarks/tuning_latency.py [--answers 500]

The answers come from a noisy formula, which says that one gait in twenty fell. Times are CPU times of one thread.
"""

import argparse
import json
import resource
import tempfile
import time
from pathlib import Path

import numpy as np

from athletic.tuning.conduct import Options, opened
from athletic.tuning.desk import Desk
from athletic.tuning.records import SIDES, Answer, Question
from athletic.tuning.space import load_space
from biped_preference.config import configure
from biped_preference.tuning.gaits import Gaits

SPACE = load_space("amber3m-paper")
DOMAIN = SPACE.domain()
TIMED = 30


def judge(question, rng):
    a, b = (-((DOMAIN.centred(SPACE.vector(question.action(side))) - 0.3) ** 2).sum() for side in SIDES)
    if rng.random() < 0.1:
        return Answer(choice="a_fell" if a < b else "b_fell")
    return Answer(choice="a" if a - b > rng.normal(0, 0.4) else "b")


def time_answers(tuner, rng):
    desk, seconds = Desk(tuner), []
    for _ in range(TIMED):
        answer, start = judge(tuner.advance(), rng), time.process_time()
        desk.answer(tuner.history.turn, answer)
        json.dumps([desk.view(), *map(desk.preview, SIDES)])
        seconds.append(time.process_time() - start)
    count, (median, high, longest) = len(tuner.history.answered), np.quantile(seconds, [0.5, 0.9, 1])
    print(
        f"answers {count - TIMED + 1} to {count}, {len(tuner.learner.evidence.actions)} actions: median {median:.2f} s,"
        f" 90% {high:.2f} s, longest {longest:.2f} s;"
        f" peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:.0f} MB"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, gaits = np.random.default_rng(options.seed), Gaits(configure())
    with tempfile.TemporaryDirectory() as folder:
        settings = Options(Path(folder, "study.jsonl"), options.answers + 2 * TIMED, seed=options.seed)
        with opened(SPACE, gaits, settings) as tuner:
            gaits.warm_up()
            gaits.preview(tuner.advance().a)
            time_answers(tuner, rng)
            # Random pairs fill the study, which is the worst case: every action is a new one.
            while len(tuner.history.answered) < options.answers:
                a, b = map(SPACE.named, DOMAIN.draw(rng, 2))
                tuner.study.append(Question(a=a, b=b))
                tuner.study.append(judge(tuner.advance(), rng))
        with opened(SPACE, gaits, settings) as tuner:
            time_answers(tuner, rng)


if __name__ == "__main__":
    main()
