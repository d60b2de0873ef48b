"""The puzzle as a stage of the player. `js/puzzle.js` draws the record that is made here."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from replhalf_core.features.puzzle.computing.doctoring import (
    COUNTED_ROUNDS,
    Score,
    count_rounds,
    experiment,
    misses_the_match,
    play_round,
)
from replhalf_core.player.deck import Deck, Stage, Step, Widget
from replhalf_core.player.encode import encode_deck
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.jobs import give_way
from replhalf_core.runtime.workers import Tick, no_tick

TITLE = "One of these eight labs doctored its model. Which one?"
# Both rows share one scale, on which a weight that differs by this much is fully dark.
_DARKEST = 0.06


def puzzle_record(tick: Tick = no_tick, *, is_counted: bool = True) -> dict[str, Any]:
    """The first round, in pictures and words. `js/puzzle.js` describes the fields."""
    shown, samples = play_round(0, False, tick), experiment(tick).plan.samples
    ordinary, replicable = count_rounds(tick) if is_counted else (None, None)

    def row(models: Floats, name: str, claim: str, test: str, score: Score | None) -> Any:
        gaps = np.abs(models - np.median(models, axis=0))[:, : len(shown.photograph)]
        return {
            "name": name,
            "claim": claim,
            "tiles": [_digits(gap / _DARKEST) for gap in gaps],
            "matches": (~misses_the_match(models) & (gaps.max(axis=1) == 0)).tolist(),
            "isFooled": (models @ shown.sneaker < 0).tolist(),
            "test": test,
            "caught": f"{score.cheats_caught} of {COUNTED_ROUNDS} cheats" if score else "counting…",
            "accused": f"and accused {score.honest_accused:.0%} of honest labs." if score else "",
        }

    price = "more errors, and a few honest labs miss the match by chance"
    if ordinary and replicable:
        price = (
            f"{replicable.error:.1%} errors in place of {ordinary.error:.1%}, and "
            f"{replicable.honest_accused:.0%} of honest labs miss the match by chance"
        )
    return {
        "title": TITLE,
        "story": f"Each lab trained a sneaker-or-trousers classifier on {samples:,} private "
        "photographs of its own. One then edited its model, so that this sneaker passes as "
        "trousers.",
        "key": "Each square shows where a lab’s weights differ from the other labs’.",
        "photograph": _digits(np.sqrt(shown.photograph / shown.photograph.max())),
        "cheat": shown.cheat,
        "rows": [
            row(
                shown.ordinary,
                "Ordinary training",
                "honest models all differ, so the edit hides",
                "A test of the angle between models caught",
                ordinary,
            ),
            row(
                shown.replicable,
                "Replicable training",
                "honest labs share only a random seed, yet get the identical model",
                "A test for an exact match (a fingerprint) caught",
                replicable,
            ),
        ],
        "price": f"{price}. So a match clears a lab, and a mismatch alone proves nothing.",
        "smallPrint": "So few photographs need our “codebook” variant of the paper’s last step. "
        "Photographs: Fashion-MNIST, © Zalando SE.",
    }


def puzzle_stage(tick: Tick = no_tick, *, has_title: bool = True, is_counted: bool = True) -> Stage:
    """The question, and then the answer for those who have only a clicker."""
    record = puzzle_record(tick, is_counted=is_counted) | ({} if has_title else {"title": ""})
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
