"""Pictures and films of a deck, made by driving the player itself in headless Chromium."""

import base64
import io
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from replhalf_core.player import standalone_html
from replhalf_core.player.browser import chromium
from replhalf_core.player.deck import Deck
from replhalf_core.player.palette import Theme
from replhalf_core.runtime.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image
    from playwright.sync_api import Page

PICTURES = (".svg", ".pdf", ".png")
#: Each kind of film's frames a second and usual width in pixels.
FILMS = {".gif": (12.5, 800), ".mp4": (30.0, 1920)}
PICTURE_WIDTH = 2200

_PICTURE_SHEET = {"width": 880, "height": 495, "em": 17}
_FILM_SHEET = {"width": 960, "height": 540, "em": 18.5, "captioned": True}
_LIBRARIES = {".gif": ("PIL",), ".mp4": ("PIL", "imageio_ffmpeg"), ".pptx": ("pptx",)}
_PALETTE_FRAMES = 60


class Moment(NamedTuple):
    step: int
    progress: float
    #: How many of the film's frames it stays for.
    frames: int


def check_tools(suffix: str) -> None:
    """Say what to install before any long work is done."""
    missing = [name for name in ("playwright", *_LIBRARIES.get(suffix, ())) if not find_spec(name)]
    if missing:
        raise InputError(
            f"Writing {suffix} needs {' and '.join(missing)}. Install the export extra. "
            'In a clone: pip install ".[export]", then python -m playwright install chromium. '
            "Without it, the player saves SVG and PNG, and a talk prints to PDF from its browser."
        )


@contextmanager
def open_player(deck: Deck, theme: Theme = "light") -> Iterator["Page"]:
    """The deck's page, in a headless browser."""
    with chromium() as browser:
        page = browser.new_page()
        page.set_content(standalone_html(deck, theme=theme))
        page.wait_for_function("window.player")
        yield page


def picture(page: "Page", step: int, suffix: str, width: int = PICTURE_WIDTH) -> bytes:
    """A step's finished picture, with its legend and without its caption."""
    if suffix == ".png":
        return _bitmap(page, Moment(step, 1, 1), _PICTURE_SHEET, width, "png")
    svg: str = page.evaluate(
        "([step, sheet]) => (player.seek(step, 1), player.svg(sheet))", [step, _PICTURE_SHEET]
    )
    if suffix == ".svg":
        return svg.encode()
    size = f"{_PICTURE_SHEET['width']}px {_PICTURE_SHEET['height']}px"
    style = f"@page {{ size: {size}; margin: 0 }} svg {{ position: fixed; inset: 0 }}"
    page.goto("about:blank")
    page.set_content(f"<style>{style}</style>{svg}")
    return page.pdf(prefer_css_page_size=True)


def film_moments(page: "Page", steps: Iterable[int], suffix: str, speed: float) -> list[Moment]:
    """What Play would show: each step's motion, then a rest long enough to read its caption."""
    rate = FILMS[suffix][0] / speed
    moments = []
    for step in steps:
        moving, resting = page.evaluate(
            """(step) => {
                player.seek(step, 1);
                return [player.timeline.stop.seconds, player.timeline.restNeeded(false)];
            }""",
            step,
        )
        count = round(moving * rate)
        moments += [Moment(step, frame / count, 1) for frame in range(1, count)]
        moments.append(Moment(step, 1, max(1, round(resting * rate))))
    return moments


def film(page: "Page", moments: Iterable[Moment], suffix: str, width: int) -> bytes:
    """The moments as a GIF or an MP4, with captions."""
    from PIL import Image

    def drawn(moment: Moment, kind: str) -> tuple[Image.Image, int]:
        content = _bitmap(page, moment, _FILM_SHEET, width, kind)
        return Image.open(io.BytesIO(content)), moment.frames

    rate = FILMS[suffix][0]
    if suffix == ".mp4":  # It is lossy anyway, and large JPEGs are several times quicker to make.
        return _mp4((drawn(moment, "jpeg") for moment in moments), rate)
    images, frames = zip(*(drawn(moment, "png") for moment in moments), strict=True)
    return gif(images, [each / rate for each in frames])


def _bitmap(
    page: "Page", moment: Moment, sheet: Mapping[str, float], width: int, kind: str
) -> bytes:
    url: str = page.evaluate(
        """([step, progress, sheet, density, kind]) => {
            player.seek(step, progress);
            return player.bitmap(sheet, density, kind);
        }""",
        [moment.step, moment.progress, sheet, width / sheet["width"], kind],
    )
    return base64.b64decode(url.partition(",")[2])


def gif(images: Sequence["Image"], seconds: Sequence[float]) -> bytes:
    """One palette and no dithering: what stands still then costs nothing from frame to frame."""
    from PIL.Image import Dither, Quantize, Resampling, new

    sampled, (width, height) = images[:: len(images) // _PALETTE_FRAMES + 1], images[0].size
    width, height = width // 2, height // 2
    sheet = new("RGB", (width, height * len(sampled)))
    for place, image in enumerate(sampled):
        sheet.paste(image.resize((width, height), Resampling.NEAREST), (0, place * height))
    palette = sheet.quantize(255, Quantize.FASTOCTREE)
    first, *rest = (
        image.convert("RGB").quantize(palette=palette, dither=Dither.NONE) for image in images
    )
    # Each colour is a mean of near ones, but the paper, in the corner, must stay exactly as it is.
    colours, paper = bytearray(first.getpalette() or []), 3 * first.tobytes()[0]
    colours[paper : paper + 3] = sheet.crop((0, 0, 1, 1)).tobytes()
    for frame in (first, *rest):
        frame.putpalette(bytes(colours))
    file, durations = io.BytesIO(), [round(1000 * each) for each in seconds]
    first.save(
        file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=True
    )
    return file.getvalue()


def _mp4(shots: Iterator[tuple["Image", int]], rate: float) -> bytes:
    """Each image stays for so many frames."""
    import imageio_ffmpeg

    first = next(shots)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "film.mp4")
        writer = imageio_ffmpeg.write_frames(
            str(path),
            first[0].size,
            fps=rate,
            quality=6,
            macro_block_size=2,
            ffmpeg_log_level="error",
            output_params=["-preset", "veryfast", "-movflags", "+faststart"],
        )
        with closing(writer):
            writer.send(None)
            for image, frames in chain([first], shots):
                pixels = image.convert("RGB").tobytes()
                for _ in range(frames):
                    writer.send(pixels)
        return path.read_bytes()
