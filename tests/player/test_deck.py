import json

import numpy as np
import pytest

from replhalf_core.player import encode_deck
from replhalf_core.player.deck import Control, Deck, Frame, Panel, Stage, Step
from replhalf_core.player.marks import Points
from replhalf_core.player.palette import PALETTE

UNIT = (0, 1)


def deck_of(*panels):
    return Deck("Deck", [Stage("only", "Only", [Step("", [Frame([each]) for each in panels])])])


def test_equal_marks_and_equal_coordinates_are_sent_once():
    at = np.linspace(0, 1, 200).reshape(-1, 2)
    marks = [Points("a", at), Points("a", at.copy()), Points("a", at, role="run1")]
    sent = encode_deck(deck_of(*(Panel("p", [mark], UNIT, UNIT) for mark in marks)))
    assert (len(sent["arrays"]), len(sent["marks"]), len(sent["panels"])) == (1, 2, 2)
    assert json.loads(json.dumps(sent))["stages"] == sent["stages"]


def test_coordinates_keep_the_digits_that_the_closest_view_needs():
    mark = Points("a", [0.123456789, 0.5])
    wide, close = Panel("p", [mark], UNIT, UNIT), Panel("p", [mark], (0.1234, 0.1235), UNIT)
    assert encode_deck(deck_of(wide))["arrays"] == [[0.1235, 0.5]]
    assert encode_deck(deck_of(wide, close))["arrays"] == [[0.12345679, 0.5]]


@pytest.mark.parametrize(
    "panel",
    [
        Panel("p", [Points("a", [np.nan, 0])], UNIT, UNIT),
        Panel("p", [Points("a", [0, 0], size=np.inf)], UNIT, UNIT),
        Panel("p", [], (1, 1), UNIT),
    ],
)
def test_what_would_break_the_browser_is_refused(panel):
    with pytest.raises(ValueError, match=r"finite|no such number|empty view"):
        encode_deck(deck_of(panel))


def test_a_stage_needs_steps_for_every_option():
    with pytest.raises(ValueError, match=r"options \(1,\)"):
        Stage("s", "S", controls=[Control("c", "C", ["a", "b"])], variants={(0,): [Step("a")]})


def luminance(code):
    channels = np.array(list(bytes.fromhex(code[1:]))) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("colours", PALETTE.values(), ids=PALETTE)
def test_every_colour_for_text_has_the_contrast_that_wcag_asks(colours):
    for role in colours.keys() - {"paper", "faint"}:
        darker, lighter = sorted(luminance(colours[each]) for each in (role, "paper"))
        assert (lighter + 0.05) / (darker + 0.05) >= (3 if role in ("above", "below") else 4.5), (
            role
        )
