"""The model file: JSON. Reading trusts nothing in it."""

import json
import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from replhalf_core.data.files.wording import quoted
from replhalf_core.data.table import Categories, Scaler
from replhalf_core.learners.saved.migrations import VERSION, migrated, names_checksum
from replhalf_core.learners.saved.overlap import BINS
from replhalf_core.learners.saved.record import Columns, ModelSpec, Record, Summary
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.mechanisms.codebook import MAX_SIZE, Codebook
from replhalf_core.mechanisms.projection import lift, unit
from replhalf_core.mechanisms.streams import shared_randomness
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.errors import InputError
from replhalf_core.solvers import SOLVERS

FORMAT = "replhalf-model"
# Checking the weights takes k·d numbers of memory.
_MAX_PROJECTION_NUMBERS = 200_000_000
_WEIGHT_TOLERANCE = 1e-5
_LARGEST = sys.float_info.max
_REMEDY = "Get an unedited copy from whoever made it."


def encode(record: Record) -> str:
    spec, columns, scaler = record.spec, record.columns, record.spec.scaler
    agreement, summary = record.predicted_agreement, record.summary
    document = {
        "format": FORMAT,
        "version": VERSION,
        "fingerprint": record.fingerprint,
        "settings": spec.settings,
        "features": columns.features,
        "categories": dict(columns.categories),
        "label": columns.label,
        "classes": columns.classes,
        "against_rest": columns.against_rest,
        "scaler": scaler and vars(scaler),
        "own_scaling": spec.own_scaling,
        "vertex": record.vertex,
        "weights": record.weights,
        "rows": record.rows,
        "predicted_agreement": None if math.isnan(agreement) else agreement,
        "kept_margin": record.kept_margin,
        "summary": summary and vars(summary),
    }
    document["names_checksum"] = names_checksum(document)
    return json.dumps(document, indent=1, allow_nan=False, default=np.ndarray.tolist) + "\n"


def decode(content: bytes) -> Record:
    document = _document(content)
    file = _Fields(document)
    spec = _spec(file)
    vertex = _vertex(file, spec)
    weights = file.numbers("weights", spec.recipe.d, "numbers", -1.001, 1.001)
    if file.one("fingerprint", "text", _is(str)) != spec.fingerprint(vertex):
        raise _damaged("its fingerprint does not match its settings, scaler and vertex")
    if np.abs(weights - _weights_of(spec, vertex)).max() > _WEIGHT_TOLERANCE:
        raise _damaged("its weights are not those of its vertex")
    agreement = math.nan
    if not file.is_null("predicted_agreement"):
        agreement = file.one("predicted_agreement", "from 0 to 1", _number(0, 1))
    rows = file.one("rows", "a count", _whole(1, 10**15))
    columns, summary = _columns(file, spec), _summary(file, spec)
    if file.one("names_checksum", "text", _is(str)) != names_checksum(document):
        raise _damaged("its features or classes are not those that it was saved with")
    kept_margin = file.one("kept_margin", "true or false", _is(bool))
    return Record(spec, columns, vertex, weights, rows, agreement, summary, kept_margin)


def _vertex(file: "_Fields", spec: ModelSpec) -> Ints:
    rounding, k = spec.recipe.rounding, spec.recipe.k
    if not isinstance(rounding, Codebook):
        return np.array(file.many("vertex", k, "whole numbers", _whole(-(2**62), 2**62)))
    is_within = _whole(-rounding.codebook_size, rounding.codebook_size)
    names = file.many("vertex", rounding.blocks, "directions", lambda n: is_within(n) and n != 0)
    return np.array(names)


def _columns(file: "_Fields", spec: ModelSpec) -> Columns:
    names, categories = None, _categories(file)
    if categories or not file.is_null("features"):
        count = spec.n_features - sum(len(words) - 1 for _, words in categories)
        names = tuple(file.many("features", max(1, count), "names", _is(str)))
        if count < 1 or not dict(categories).keys() <= set(names):
            raise _damaged("its categories are not those of its features")
        name, times = Counter(names).most_common(1)[0]
        if times > 1:
            raise _damaged(f"it names the feature {quoted(name)} more than once")
    first, second = file.many("classes", 2, "names", _is(str, int, float, bool))
    if first == second:
        raise _damaged("its two classes are the same")
    label = file.one("label", "text or null", _is(str, type(None)))
    against_rest = file.one("against_rest", "true or false", _is(bool))
    return Columns(names, label, (first, second), against_rest, categories)


def _categories(file: "_Fields") -> Categories:
    def is_words(value: Any) -> bool:
        return type(value) is list and len(value) > 0 and all(map(_is(str), value))

    def allows(value: Any) -> bool:
        return type(value) is dict and all(map(is_words, value.values()))

    found = file.one("categories", "lists of words, by column", allows)
    return tuple((name, tuple(words)) for name, words in found.items())


def _summary(file: "_Fields", spec: ModelSpec) -> Summary | None:
    if file.is_null("summary"):
        return None
    summary, count = _Fields(file.one("summary", "an object", _is(dict))), spec.n_features
    tally = None
    if not summary.is_null("tally"):
        tally = np.array(summary.many("tally", BINS, "counts", _whole(0, 10**15)))
        if not tally.any():
            raise _damaged("its tally counts no row")
    return Summary(
        summary.numbers("mean", count, "numbers", -_LARGEST, _LARGEST),
        summary.numbers("deviation", count, "numbers from 0 up", 0, _LARGEST),
        summary.one("error", "from 0 to 1", _number(0, 1)),
        tally,
        summary.one("steps", "a count", _whole(0, 10**6)),
    )


def _document(content: bytes) -> Mapping[str, Any]:
    if content.startswith(b"\x80"):
        raise InputError(
            "This is a pickle. Loading one can run any code, so it is never done. Ask for the "
            "model's JSON file."
        )
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        place = f" (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(
            f"This is not a model file, or it is cut short: it is not JSON{place}. {_REMEDY}"
        ) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f'This JSON is not a model: it lacks "format": "{FORMAT}". {_REMEDY}')
    version = _Fields(document).one("version", "a whole number", _whole(1, 10**9))
    if version > VERSION:
        raise InputError(
            f"The model file is version {version}, and this release reads up to version "
            f"{VERSION}. Upgrade replhalf."
        )
    return migrated(document)


def _spec(file: "_Fields") -> ModelSpec:
    settings = _Fields(file.one("settings", "an object", _is(dict)))
    intercept = settings.one("fit_intercept", "true or false", _is(bool))
    d = settings.one("d", "a count", _whole(1 + intercept, _MAX_PROJECTION_NUMBERS))
    most = min(d, _MAX_PROJECTION_NUMBERS // d)
    checked = {
        "solver": settings.choice("solver", SOLVERS),
        "rounding": settings.choice("rounding", ROUNDINGS),
        "d": d,
        "tau": settings.one("tau", "above 0 and at most 1", _number(1e-7, 1)),
        "batch_size": settings.one("batch_size", "a count", _whole(1, 10**20)),
        "k": settings.one("k", f"from 1 to {most}", _whole(1, most)),
        "fit_intercept": intercept,
        "seed": settings.one("seed", "a seed", _whole(0, 2**32 - 1)),
    }
    limits = {
        "L": ("a positive number", _number(1e-9, 1e9)),
        "blocks": ("at most k / 2", _whole(1, checked["k"] // 2)),
        "codebook_size": ("a count", _whole(1, MAX_SIZE)),
    }
    for name in ROUNDINGS[checked["rounding"]].setting_names():
        checked[name] = settings.one(name, *limits[name])
    if "L" in checked:  # A JSON tool may have written 1.0 as 1.
        checked["L"] = float(checked["L"])
    scaler = None
    if not file.is_null("scaler"):
        lists, count = _Fields(file.one("scaler", "an object", _is(dict))), d - intercept
        centre = lists.numbers("centre", count, "numbers", -1e300, 1e300)
        scaler = Scaler(centre, lists.numbers("scale", count, "positive numbers", 1e-300, 1e300))
    own_scaling = file.one("own_scaling", "a digest or null", _is_digest_or_null)
    return replace(ModelSpec.from_settings(checked, scaler), own_scaling=own_scaling)


def _is_digest_or_null(value: Any) -> bool:
    return value is None or (type(value) is str and bool(re.fullmatch("[0-9a-f]{64}", value)))


def _weights_of(spec: ModelSpec, vertex: Ints) -> Floats:
    recipe, xi = spec.recipe, shared_randomness(spec.seed)
    point = recipe.rounding.point(xi, vertex[np.newaxis], recipe.k)
    weights: Floats = unit(lift(xi, point[:, np.newaxis], recipe.d))[0, 0]
    return weights


class _Fields:
    def __init__(self, fields: Mapping[str, Any]) -> None:
        self._fields = fields

    def is_null(self, name: str) -> bool:
        return self.one(name, "present", lambda _: True) is None

    def one(self, name: str, expected: str, allows: Callable[[Any], bool]) -> Any:
        if name not in self._fields:
            raise _damaged(f'"{name}" is missing')
        value = self._fields[name]
        if not allows(value):
            raise _damaged(f'"{name}" is {quoted(json.dumps(value)[:60])}, not {expected}')
        return value

    def numbers(self, name: str, count: int, expected: str, low: float, high: float) -> Floats:
        return np.array(self.many(name, count, expected, _number(low, high)), dtype=float)

    def many(self, name: str, count: int, expected: str, allows: Callable[[Any], bool]) -> Any:
        def fits(value: Any) -> bool:
            return type(value) is list and len(value) == count and all(map(allows, value))

        return self.one(name, f"a list of {count} {expected}", fits)

    def choice(self, name: str, known: Mapping[str, Any]) -> Any:
        expected = "one of " + ", ".join(known)
        return self.one(name, expected, lambda value: type(value) is str and value in known)


def _is(*kinds: type) -> Callable[[Any], bool]:
    return lambda value: type(value) in kinds


def _whole(low: int, high: int) -> Callable[[Any], bool]:
    return lambda value: type(value) is int and low <= value <= high


def _number(low: float, high: float) -> Callable[[Any], bool]:
    return lambda value: type(value) in (int, float) and low <= value <= high


def _damaged(cause: str) -> InputError:
    return InputError(f"The model file is damaged or was edited: {cause}. {_REMEDY}")
