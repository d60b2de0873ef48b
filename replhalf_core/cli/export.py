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
from replhalf_core.features.talk.computing.steps import (
    MAP,
    STAGE_NAMES,
    USUAL_STAGES,
    step_names,
    steps_of,
)
from replhalf_core.features.talk.pictures.ready_talk import ready_talk
from replhalf_core.features.walkthrough.pictures import scene_deck
from replhalf_core.measurement.settings import PAIR, Setting
from replhalf_core.player import media
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.files import refuse_overwriting

_TALK = ".html"
_DRAWN = (*media.PICTURES, *media.FILMS)
_WIDTH = Setting("width", int, "Width", "For PNG, GIF and MP4: the width in pixels.", 320, 3840)
_SPEED = Setting("speed", float, "Speed", "For GIF and MP4: how fast it plays.", 0.25, 8)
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
        "--stage",
        choices=[name for name in STAGE_NAMES if name != MAP],
        help="Without it, a picture is of rounding, and a film of every stage.",
    )
    parser.add_argument("--theme", choices=("light", "dark"), help="Without it, light.")
    parser.add_argument(
        "--step",
        metavar="NAME",
        help="For a picture: a step of the stage, such as grid; else its last.",
    )
    for setting in (_WIDTH, _SPEED):
        add_flag(parser, setting)
    add_flag(parser, PAIR, default="0")
    add_settings(parser)


def execute(arguments: argparse.Namespace) -> None:
    out: Path = arguments.out
    suffix = _checked_suffix(arguments)
    pair = PAIR.parse(arguments.pair)
    width, speed = (
        None if text is None else setting.parse(text)
        for setting, text in ((_WIDTH, arguments.width), (_SPEED, arguments.speed))
    )
    chapters = _chapters(arguments.chapters)
    refuse_overwriting([out], [arguments.data])
    settings = read_settings(arguments)
    if suffix == _TALK:
        built = build_in_terminal(partial(ready_talk, settings, chapters, pair))
        write_whole(out, built.page.encode())
        return

    is_picture = suffix in media.PICTURES
    ids = _steps(arguments.stage or ("rounding" if is_picture else None), arguments.step)
    experiment = planned(settings)
    with sample_bar(0) as tick:
        deck = scene_deck(experiment, pair, tick)
    every = [each.id for stage in deck.stages for each in stage.steps]
    steps = list(map(every.index, ids))
    with media.open_player(deck, arguments.theme or "light") as player:
        if is_picture:
            content = media.picture(player, steps[-1], suffix, width or media.PICTURE_WIDTH)
        else:
            moments = media.film_moments(player, steps, suffix, speed or 1)
            with tqdm(moments, unit=" frames", leave=False) as bar:
                content = media.film(player, bar, suffix, width or media.FILMS[suffix][1])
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


def _steps(stage: str | None, step: str | None) -> list[str]:
    """The ids of the steps to draw. A picture shows the last of them."""
    if stage is None or step is None:
        return [id for each in ([stage] if stage else USUAL_STAGES) for id in steps_of(each)]
    if (id := step_names(stage).get(step.strip())) is None:
        known = ", ".join(steps_of(stage))
        raise InputError(f"--step is {step[:40]!r}, which {stage} lacks. Use one of {known}.")
    return [id]
