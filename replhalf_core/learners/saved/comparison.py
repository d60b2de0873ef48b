"""Whether two models are the same classifier, and what to doubt even if they are."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, TypeAlias

import numpy as np

from replhalf_core.data.files.wording import class_key, fold, listed, quoted
from replhalf_core.data.table import category_name
from replhalf_core.learners.row_checks import unlike_features
from replhalf_core.learners.row_fit import RowFit
from replhalf_core.learners.saved.overlap import are_too_alike, row_tally, unnoticed_rows
from replhalf_core.learners.saved.record import Columns, Record
from replhalf_core.runtime.arrays import Floats, Ints

Verdict: TypeAlias = Literal["identical", "vertex differs", "settings differ"]

_HIGH_ERROR = 0.2
# An error may pass the first lab's by this much, and by three standard errors, with no remark.
_ERROR_SLACK = 0.05
# Among fewer rows, a feature's spread says little.
_ROWS_TO_COMPARE = 30
# A rare word's spread varies by chance, so a word counts only if its share of rows moves this far.
_SHARE_GAP = 0.2


def verdict_on(first: Record, second: Record, advise: bool = True) -> tuple[Verdict, str]:
    """With `advise`, a mismatch is put down to chance, and more rows are the remedy."""
    if names := "; ".join(_name_differences(first.columns, second.columns)):
        settings = "".join(f"; {each}" for each in _setting_differences(first, second))
        return "settings differ", (
            f"These are different classifiers, whatever their fingerprints: {names}{settings}. "
            "Replicate one model on the other lab's rows, which matches columns by name."
        )
    if settings := "; ".join(_setting_differences(first, second)):
        return "settings differ", (
            f"The settings differ, so these models could not have matched: {settings}. "
            "Replicate one model's recipe on the other lab's rows."
        )
    apart = np.count_nonzero(first.vertex != second.vertex)
    if apart:
        parts = first.spec.recipe.rounding.parts
        return "vertex differs", (
            f"The settings, seed and scaler are the same. Only the rounded weights differ, in "
            f"{apart} of {len(first.vertex)} {parts}."
            + (f" {_chance(min(first, second, key=lambda r: r.rows))}" if advise else "")
        )
    message = f"The models are identical: both have the fingerprint {second.fingerprint}."
    if (first.columns.features is None) != (second.columns.features is None):
        message += " Only one names its features, so check that their order is the same."
    return "identical", message


def doubts_about(
    original: Record, fit: RowFit, signs: Ints, error: float, original_error: float
) -> Iterator[str]:
    """Why a refit to rows with these `signs` may be worthless, whether or not it matches.

    The errors are those of the refit and of the original model, on these rows.
    """
    refit, count = fit.record, len(signs)
    commonest = float(min(np.mean(signs > 0), np.mean(signs < 0)))
    usual = original.summary.error if original.summary else math.nan
    noise = math.sqrt(error * (1 - error) * (1 / count + 1 / original.rows))
    if 1 - original_error < min(0.5 - 1.5 / math.sqrt(count), max(commonest, _HIGH_ERROR)):
        first, second = (quoted(str(name)) for name in original.columns.classes)
        yield (
            f"The classes {first} and {second} seem to be swapped between the labs: the other way "
            f"round, the first lab's model gets {1 - original_error:.1%} wrong. Exchange them."
        )
    if error >= commonest:
        yield (
            f"The error of {error:.1%} is no better than always naming the commonest class "
            f"({commonest:.1%})."
        )
    elif error > usual + _ERROR_SLACK + 3 * noise:
        yield f"The error of {error:.1%} is far above the first lab's {usual:.1%}."
    elif error > _HIGH_ERROR:
        yield f"The error of {error:.1%} is high."
    if min(count, original.rows) >= _ROWS_TO_COMPARE and (unlike := _unlike(original, refit)):
        yield (
            f"These rows are plainly unlike the first lab's in {listed(unlike)}. Check the "
            "units, and that both labs sample one population."
        )
    if refit.spec.own_scaling != original.spec.own_scaling:
        yield (
            "These rows were scaled by their own statistics, so equal weights would not be the "
            "same model. Use the first lab's scaler, or the raw rows."
        )
    if fit.independent_rows < count:
        yield f"Only {fit.independent_rows:,} of the {count:,} rows are distinct."


def _unlike(first: Record, second: Record) -> list[str]:
    if first.summary is None or second.summary is None:
        return []
    spec, columns = first.spec, first.columns
    names = columns.encoded or [f"feature {n}" for n in range(spec.n_features)]
    gaps = np.abs(first.summary.mean - second.summary.mean) * (
        spec.scaler.scale if spec.scaler else 1
    )
    words = set(names) - set(columns.features or names)
    found = unlike_features(first.summary, second.summary)
    return [names[n] for n in found if names[n] not in words or gaps[n] > _SHARE_GAP]


def shared_rows(original: Record, refit: Record, features: Floats) -> tuple[str, bool]:
    """What can be told about rows that both labs hold, and whether it casts doubt on a match."""
    ours, theirs, count = original.summary, refit.summary, refit.rows
    are_the_same, unnoticed = False, None
    if ours and theirs and not ours.steps and original.rows == count:
        are_the_same = np.allclose(ours.deviation, theirs.deviation, 1e-6, 0)
    if ours and ours.tally is not None:
        tally = row_tally(features, original.spec, ours)
        are_the_same |= are_too_alike(ours.tally, tally)
        unnoticed = unnoticed_rows(ours.tally, tally)
    if are_the_same:
        return (
            "These seem to be largely the rows that the model was fitted to, so a match proves "
            "nothing."
        ), True
    proviso = "A match confirms the model only if these rows are new"
    if unnoticed is None or unnoticed >= min(count, original.rows):
        return f"{proviso}, and even a full overlap with the first lab's could pass.", bool(
            unnoticed
        )
    return f"{proviso}: up to about {unnoticed:,} of the first lab's could pass unnoticed.", False


def _name_differences(first: Columns, second: Columns) -> Iterator[str]:
    if first.features and second.features:
        ours, theirs = _comparable(first.features, second.features, fold)
        if ours != theirs:
            how = "are in another order" if set(ours) == set(theirs) else "differ"
            start = next((n for n, name in enumerate(ours) if theirs[n : n + 1] != [name]), 0)
            start = 0 if start < 6 else start  # So that a long list shows where it differs.
            shown = (listed(each.features[start:]) for each in (first, second) if each.features)
            yield f"the features {how}, {' against '.join(shown)}"
    yield from _category_differences(first, second)
    classes = [[str(name) for name in each.classes] for each in (first, second)]
    ours, theirs = _comparable(classes[0], classes[1], class_key)
    if ours != theirs or first.against_rest != second.against_rest:
        how = "are swapped" if ours == theirs[::-1] else "differ"
        yield f"the classes {how}, {listed(classes[0])} against {listed(classes[1])}"


def _category_differences(first: Columns, second: Columns) -> Iterator[str]:
    ours, theirs = ({fold(n): words for n, words in each.categories} for each in (first, second))
    shared = set(map(fold, first.features or ())) & set(map(fold, second.features or ()))
    for name in sorted(shared & (ours.keys() | theirs.keys())):
        both = ours.get(name, ()), theirs.get(name, ())
        if list(map(class_key, both[0])) != list(map(class_key, both[1])):
            shown = (listed(list(map(category_name, each))) or "numbers" for each in both)
            yield f"the categories of {quoted(name)} differ, {' against '.join(shown)}"


def _comparable(
    first: Sequence[str], second: Sequence[str], key: Callable[[str], str]
) -> tuple[list[str], list[str]]:
    """Spelling counts only if a model tells two of its own names apart by nothing else."""
    keyed = [key(name) for name in first], [key(name) for name in second]
    is_distinct = all(len(set(names)) == len(names) for names in keyed)
    return keyed if is_distinct else (list(first), list(second))


def _setting_differences(first: Record, second: Record) -> Iterator[str]:
    theirs = second.spec.settings
    for name, value in first.spec.settings.items():
        if value != theirs.get(name, value):  # Another rounding has other parameters.
            yield f"{name} is {value} against {theirs[name]}"
    if first.spec.scaler_digest != second.spec.scaler_digest:
        yield "the scalers differ"


def _chance(smaller: Record) -> str:
    if math.isnan(smaller.predicted_agreement):
        return f"{smaller.rows:,} rows make too few batches to expect a match. Collect more."
    return (
        f"Two samples of {smaller.rows:,} rows from one population are predicted to match "
        f"{smaller.predicted_agreement:.0%} of the time, and more rows raise that."
    )
