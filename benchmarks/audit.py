"""What `audit` itself costs, as a share of its fits, when each fit takes 10 ms. Target: under 10%.

    python benchmarks/audit.py [--pairs 200]

Its own cost is everything but the fits and the user's sample function: dealing, copying and seeding
the estimator, the models' predictions and scores on the test rows, the interval and the bar.
"""

import argparse
import time

import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from replhalf_core import Settings, audit

FIT_SECONDS, ROWS, COLUMNS = 0.01, 1000, 20
spent = {"fits": 0.0, "sampling": 0.0}
# The processor's time, so that other programs do not count.
now = time.process_time


def timed_fit(fit):
    """Runs the fit, and then keeps the processor busy for the rest of its 10 ms."""
    started = now()
    model = fit()
    while now() - started < FIT_SECONDS:
        pass
    spent["fits"] += now() - started
    return model


def sample(rows, seed):
    started = now()
    X = np.random.default_rng(seed).normal(size=(rows, COLUMNS))
    y = np.where(X[:, 0] > 0, 1, -1)
    spent["sampling"] += now() - started
    return X, y


def weights(X, y, seed):
    return timed_fit(lambda: y @ X)


class Classifier(RidgeClassifier):
    def fit(self, X, y):
        return timed_fit(lambda: RidgeClassifier.fit(self, X, y))


def pipeline(X, y, seed):
    return timed_fit(lambda: make_pipeline(StandardScaler(), RidgeClassifier()).fit(X, y))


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
    for name, learner in (
        ("weights", weights),
        ("classifier", Classifier()),
        ("pipeline", pipeline),
    ):
        shares = []
        for source in samples.values():
            audit(learner, source, rows=ROWS, pairs=2)
            spent.update(fits=0.0, sampling=0.0)
            started = now()
            audit(learner, source, rows=ROWS, pairs=pairs)
            shares.append((now() - started - sum(spent.values())) / spent["fits"])
        print(f"| {name} |", " | ".join(f"{share:.1%}" for share in shares), "|")


if __name__ == "__main__":
    main()
