"""`replhalf export`: a talk, a picture of one stage, or the walkthrough as a film."""

import argparse
from functools import partial
from pathlib import Path

from tqdm import tqdm

from replhalf_core.cli.flags import add_flag, add_settings, read_settings
from replhalf_core.cli.output import checked_suffix, write_whole
from replhalf_core.cli.talk import build_in_terminal
from replhalf_core.cli.terminal import planned, sample_bar
from replhalf_core.features.lesson.pictures import CHAPTER
from replhalf_core.features.talk.pictures.ready_talk import ready_talk
from replhalf_core.features.walkthrough.pictures import walkthrough_deck
from replhalf_core.measurement.settings import PAIR, STAGES, Setting
from replhalf_core.measurement.trace import trace_pair
from replhalf_core.player import media
from replhalf_core.player.deck import Deck
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.files import refuse_overwriting

_TALK = ".html"
_DRAWN = (*media.PICTURES, *media.FILMS)
_STEP = Setting("step", int, "Step", "For a picture: which step of the stage; else its last.", 1, 9)
_WIDTH = Setting("width", int, "Width", "For PNG, GIF and MP4: the width in pixels.", 320, 3840)
_SPEED = Setting("speed", float, "Speed", "For GIF and MP4: how fast it plays.", 0.25, 8)
# These stages may now have fewer steps. A released command that names their last still gets it.
_FORMER_LAST_STEPS = {("projection", 2), ("verdict", 3)}
#: The flags that only some kinds of file have a use for.
_APPLIES_TO = {
    "chapters": (_TALK,),
    "stage": _DRAWN,
    "theme": _DRAWN,
    "step": media.PICTURES,
    "width": (".png", *media.FILMS),
    "speed": tuple(media.FILMS),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help="Its ending picks what is written: .html a talk; .svg, .pdf or .png a picture; "
        ".gif or .mp4 the animation. All but .html need the export extra.",
    )
    parser.add_argument(
        "--chapters",
        metavar="1,2,...",
        help="For a talk: the lesson's chapters, or none; else all.",
    )
    parser.add_argument(
        "--stage", choices=STAGES, help="Without it, a picture is of rounding, a film of all six."
    )
    parser.add_argument("--theme", choices=("light", "dark"), help="Without it, light.")
    for setting in (_STEP, _WIDTH, _SPEED):
        add_flag(parser, setting)
    add_flag(parser, PAIR, default="0")
    add_settings(parser)


def execute(arguments: argparse.Namespace) -> None:
    out: Path = arguments.out
    suffix = _checked_suffix(arguments)
    pair = PAIR.parse(arguments.pair)
    step, width, speed = (
        None if text is None else setting.parse(text)
        for setting, text in (
            (_STEP, arguments.step),
            (_WIDTH, arguments.width),
            (_SPEED, arguments.speed),
        )
    )
    chapters = _chapters(arguments.chapters)
    refuse_overwriting([out], [arguments.data])
    settings = read_settings(arguments)
    if suffix == _TALK:
        built = build_in_terminal(partial(ready_talk, settings, chapters, pair))
        write_whole(out, built.page.encode())
        return

    experiment = planned(settings)
    with sample_bar(2 * experiment.plan.samples) as tick:
        deck = walkthrough_deck(trace_pair(experiment, pair, tick))
    is_picture = suffix in media.PICTURES
    steps = _steps(deck, arguments.stage or ("rounding" if is_picture else None), step)
    with media.open_player(deck, arguments.theme or "light") as player:
        if is_picture:
            shown = steps[-1] if step else _usual_picture(deck, steps)
            content = media.picture(player, shown, suffix, width or media.PICTURE_WIDTH)
        else:
            moments = media.film_moments(player, steps, suffix, speed or 1)
            with tqdm(total=len(moments), unit=" frames", leave=False) as bar:
                width = width or media.FILMS[suffix][1]
                content = media.film(player, moments, suffix, width, bar.update)
    write_whole(out, content)


def _checked_suffix(arguments: argparse.Namespace) -> str:
    suffix = checked_suffix(arguments.out, (_TALK, *_DRAWN))
    for flag, suffixes in _APPLIES_TO.items():
        if getattr(arguments, flag) is not None and suffix not in suffixes:
            raise InputError(f"--{flag} is for {', '.join(suffixes)}, not {suffix}. Drop it.")
    if suffix != _TALK:
        media.check_tools(suffix)
    return suffix


def _chapters(text: str | None) -> list[int] | None:
    if text is None:
        return None
    return (
        [] if text.strip().lower() == "none" else [CHAPTER.parse(each) for each in text.split(",")]
    )


def _steps(deck: Deck, stage_id: str | None, last: int | None) -> list[int]:
    """The positions in the deck of one stage's steps up to number `last`, or of every step."""
    owners = [stage.id for stage in deck.stages for _ in stage.steps]
    steps = [index for index, owner in enumerate(owners) if stage_id in (None, owner)]
    if last is not None and last > len(steps) and (stage_id, last) not in _FORMER_LAST_STEPS:
        raise InputError(f"--step is {last}, but {stage_id} has {len(steps)}. Use that or less.")
    return steps[:last]


def _usual_picture(deck: Deck, steps: list[int]) -> int:
    """The stage's outcome. A handle that follows it is of no use on paper."""
    every = [step for stage in deck.stages for step in stage.steps]
    return next(index for index in reversed(steps) if every[index].id != "handle")
