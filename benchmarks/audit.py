"""What `audit` itself costs, as a share of its fits, when each fit takes 10 ms. Target: under 10%.

    python benchmarks/audit.py [--pairs 200]

Its own cost is everything but the user's code: dealing or drawing rows, copying and seeding the
estimator, comparing, the interval and the bar. In brackets is the model's own time to score the
test rows.
"""

import argparse
import time
from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeClassifier

from replhalf_core import Settings, audit

FIT_SECONDS, ROWS, COLUMNS = 0.01, 1000, 20
spent = {"fits": 0.0, "sampling": 0.0, "scoring": 0.0}
# The processor's time, so that other programs do not count.
now = time.process_time


def timed(purpose, call, at_least=0.0):
    started = now()
    result = call()
    while now() - started < at_least:
        pass
    spent[purpose] += now() - started
    return result


def sample(rows, seed):
    def draw():
        X = np.random.default_rng(seed).normal(size=(rows, COLUMNS))
        return X, np.where(X[:, 0] > 0, 1, -1)

    return timed("sampling", draw)


def weights(X, y, seed):
    return timed("fits", lambda: y @ X, FIT_SECONDS)


class Classifier(RidgeClassifier):
    def fit(self, X, y):
        return timed("fits", partial(super().fit, X, y), FIT_SECONDS)

    def decision_function(self, X):
        return timed("scoring", partial(super().decision_function, X))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=200)
    pairs = parser.parse_args().pairs
    X, y = sample(100_000, 0)
    samples = {
        "function": sample,
        "(X, y)": (X, y),
        "data frame": (pd.DataFrame(X), y),
        "Settings": Settings(d=COLUMNS),
    }
    print("| learner |", " | ".join(samples), "|")
    print("| --- " * (len(samples) + 1) + "|")
    for name, learner in (("weights", weights), ("classifier", Classifier())):
        shares = []
        for source in samples.values():
            audit(learner, source, rows=ROWS, pairs=2)
            spent.update(fits=0.0, sampling=0.0, scoring=0.0)
            started = now()
            audit(learner, source, rows=ROWS, pairs=pairs)
            own = now() - started - sum(spent.values())
            shares.append(f"{own / spent['fits']:.1%} (+ {spent['scoring'] / spent['fits']:.1%})")
        print(f"| {name} |", " | ".join(shares), "|")


if __name__ == "__main__":
    main()
