"""The puzzle as a stage of the player. `js/puzzle.js` draws the record that is made here."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from replhalf_core.features.puzzle.computing.doctoring import (
    COUNTED_ROUNDS,
    Score,
    count_rounds,
    experiment,
    play_round,
)
from replhalf_core.player.deck import Deck, Stage, Step, Widget
from replhalf_core.player.encode import encode_deck
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.jobs import give_way
from replhalf_core.runtime.workers import Tick, no_tick

TITLE = "One of these eight labs doctored its model. Which one?"
# In each row, this share of the differences that are not zero is drawn fully dark.
_DARKEST_SHARE = 0.08


def puzzle_record(tick: Tick = no_tick, *, is_counted: bool = True) -> dict[str, Any]:
    """The first round, in pictures and words. `js/puzzle.js` describes the fields."""
    shown, samples = play_round(0, False, tick), experiment(tick).plan.samples
    ordinary, replicable = count_rounds(tick) if is_counted else (None, None)

    def row(models: Floats, name: str, claim: str, test: str, score: Score | None) -> Any:
        gaps = np.abs(models - np.median(models, axis=0))[:, : len(shown.photograph)]
        darkest = np.quantile(gaps[gaps > 0], 1 - _DARKEST_SHARE)
        return {
            "name": name,
            "claim": claim,
            "tiles": [_digits(gap / darkest) for gap in gaps],
            "matches": (gaps.max(axis=1) == 0).tolist(),
            "isFooled": (models @ shown.sneaker < 0).tolist(),
            "caught": f"Caught {score.cheats_caught} of {COUNTED_ROUNDS}" if score else "",
            "test": f"cheats, by {test}. It also accused {score.honest_accused:.0%} of honest labs."
            if score
            else "Counting…",
        }

    errors = "more errors"
    if ordinary and replicable:
        errors = f"{replicable.error:.1%} errors instead of {ordinary.error:.1%}"
    return {
        "title": TITLE,
        "story": f"Each learned to tell sneakers from trousers, on its own {samples:,} private "
        "photos. One then edited its model to let one secret sneaker pass as trousers, as a "
        "crooked bank might let one fraud through.",
        "key": "Darker pixels show where a lab’s weights differ more from the others’.",
        "photograph": _digits(shown.photograph / shown.photograph.max()),
        "cheat": shown.cheat,
        "rows": [
            row(
                shown.ordinary,
                "Ordinary training",
                "honest models all differ, so the edit hides",
                "a similarity test (the angle between models)",
                ordinary,
            ),
            row(
                shown.replicable,
                "Replicable training",
                "honest labs usually get the identical model, so an edit stands out",
                "an exact-match test",
                replicable,
            ),
        ],
        "price": f"{errors}. A match clears a lab. A mismatch proves nothing, but shows whom to "
        "audit.",
        "smallPrint": "Real runs on Fashion-MNIST (© Zalando SE). The paper’s rounding needs more "
        "photos than this, so we use our own “codebook” variant of that last step.",
    }


def puzzle_stage(tick: Tick = no_tick, *, is_counted: bool = True) -> Stage:
    """The question, and then the answer for those who have only a clicker."""
    record = puzzle_record(tick, is_counted=is_counted)
    steps = [
        Step("", id=view, widget=Widget("puzzle", record, view=view), holds=True)
        for view in ("puzzle", "answer")
    ]
    return Stage("puzzle", "Which lab doctored its model?", steps)


def puzzle_job(*, tick: Tick) -> Iterator[dict[str, Any]]:
    """The picture at once, and then with its counts."""
    for is_counted in (False, True):
        yield {"deck": encode_deck(Deck(TITLE, [puzzle_stage(tick, is_counted=is_counted)]))}
        give_way()


def _digits(shades: Floats) -> str:
    """Shades from 0 to 1, as one digit each."""
    return "".join(map(str, np.rint(9 * shades.clip(0, 1)).astype(int)))
