"""Pairs of labs with someone's learner, in order, on any number of workers."""

import copy
import itertools
import threading
import traceback
import warnings
from collections import deque
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed

from replhalf_core.measurement.audit.models import Evidence, Fit, read_model
from replhalf_core.measurement.audit.sources import Source, seed_of
from replhalf_core.runtime.errors import AuditError, InputError, blamed_on


@dataclass(frozen=True)
class AuditedPair:
    is_identical: bool
    evidence: Evidence
    #: On the test rows: both labs' mean error, and the share on which they differ.
    error: float
    differing_predictions: float
    #: The first warning of each category.
    warnings: dict[type[Warning], str]


@dataclass(frozen=True)
class _Failure:
    """Returned, not raised, so that what ends an audit does not depend on who finishes first."""

    error: Exception
    #: An exception loses its cause and its traceback on the way from another process.
    traceback: str


def audit_pair(fit: Fit, source: Source, rows: int, seed: int, pair: int) -> AuditedPair:
    shared_seed = seed_of("shared", seed, rows, pair)
    with warnings.catch_warnings(record=True) as caught:
        *samples, test = source.draw(rows, pair)
        readings = []
        for lab, (X, y) in zip("AB", samples, strict=True):
            place = f"in pair {pair}, lab {lab}, with {rows:,} rows and shared seed {shared_seed}"
            with blamed_on(f"Your learner failed {place}"):
                model = fit(X, y.copy(), shared_seed)
            # A model may scale its input in place.
            readings.append(read_model(model, test._replace(X=copy.deepcopy(test.X)), y, place))
        first, second = readings
        is_identical = first.is_identical(second)
        is_in_doubt = not is_identical and first.is_close(second)
        if is_in_doubt and not second.is_identical(read_model(model, test, y, place)):
            raise InputError(
                f"Your model's scores do not repeat on the same rows {place}, so it would differ "
                "even from itself. Have it predict on one thread, and with no randomness."
            )
    return AuditedPair(
        is_identical,
        first.evidence,
        sum(np.count_nonzero(each.predictions != test.y) for each in readings) / (2 * len(test.y)),
        np.count_nonzero(first.predictions != second.predictions) / len(test.y),
        {each.category: str(each.message) for each in reversed(caught)},
    )


def stream_pairs(
    fit: Fit, source: Source, rows: int, seed: int, pairs: int, n_jobs: int | None
) -> Generator[AuditedPair, None, None]:
    """The first so many pairs, unless it is closed sooner."""
    is_over = threading.Event()
    tasks = (
        delayed(_attempt)(fit, source, rows, seed, pair)
        for pair in itertools.takewhile(lambda _: not is_over.is_set(), range(pairs))
    )
    results = Parallel(n_jobs, return_as="generator")(tasks)
    try:
        for result in results:
            if isinstance(result, _Failure):
                if result.error.__cause__ is None and isinstance(result.error, AuditError):
                    result.error.add_note(result.traceback)
                raise result.error
            yield result
    except (GeneratorExit, AuditError, InputError):
        # Pairs under way are left to finish. Cut short, joblib would warn and end its workers.
        is_over.set()
        deque(results, maxlen=0)
        raise


def _attempt(fit: Fit, source: Source, rows: int, seed: int, pair: int) -> AuditedPair | _Failure:
    try:
        return audit_pair(fit, source, rows, seed, pair)
    except (AuditError, InputError) as error:
        return _Failure(error, "".join(traceback.format_exception(error.__cause__ or error)))
