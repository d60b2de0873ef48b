"""The steps of earlier releases, which stored links and talk files name by id or by number."""

from collections.abc import Sequence

#: Each chapter's steps in the first release. Numbers have counted these ever since.
_FIRST_RELEASE = {
    1: "survey guess retraining definition constant goal",
    2: "concentrate discretise guess edge shift",
    3: "halfspace margin guess cost",
    4: "counting hinge gradient descent",
    5: "average guess gap",
    6: "shadow guess scores",
    7: "areas unbiased shared-dart own-darts",
    8: "algorithm grid-length theorem earlier-work exponential-time open-questions since-2024 "
    "codebook credits",
}
#: Steps that are gone, by the step that is nearest to them now.
_GONE = {
    1: {"labs": "survey guess retraining goal"},
    2: {"edge": "guess"},
    3: {"margin": "guess cost no-margin"},
    4: {"one-batch": "counting hinge gradient descent"},
    5: {"gap": "guess"},
    6: {"projection": "shadow", "scores": "guess"},
    7: {
        "rounding": "areas",
        "shared-thresholds": "shared-dart own-darts without-sharing",
        "unbiased": "box",
    },
    8: {"open-questions": "exponential-time since-2024"},
}


def former_names(chapter: int, ids: Sequence[str], *, guesses: bool) -> dict[str, str]:
    """Old ids, numbers and "last", each with the step that it opens now."""
    gone = {old: id for id, olds in _GONE.get(chapter, {}).items() for old in olds.split()}
    counted = _FIRST_RELEASE.get(chapter, "").split() or list(ids)
    if not guesses:
        gone.pop("guess", None)
        counted = [old for old in counted if old != "guess"]
    numbers = {str(place): gone.get(old, old) for place, old in enumerate(counted, start=1)}
    return gone | numbers | {"last": numbers[str(len(counted))]}
