"""Remakes the README's animation from the running app: python -m benchmarks.readme_animation

Each frame is a screenshot of the home page, with the player's scrubber at one position, so the
film is the same however busy the machine is.
"""

import io
from pathlib import Path

from PIL import Image

from benchmarks.harness import chromium, running_server
from replhalf_core.player.media import gif

TARGET = Path(__file__).parents[1] / "docs/images/walkthrough.gif"
#: For each step, by its id: its frames, and the seconds for which its last one stays.
STORYBOARD = {
    "surprise": (10, 4),
    "first": (6, 1.5),
    "many": (10, 1.5),
    "gather": (6, 1.5),
    "close": (12, 2),
    "turn": (14, 2),
    "grid": (8, 2),
    "snap": (8, 2.5),
    "verdict": (10, 2.5),
    "map": (4, 4),
}
FRAME_SECONDS, PUZZLE_SECONDS = 0.16, 6
NOTCHES = 100  # of the scrubber, to a step


def screenshots(page):
    """Each frame, with its duration in seconds."""
    scene = page.locator(".rh-holder")
    player, scrubber = scene.locator(".rh-player"), scene.get_by_label("Position")

    def screenshot():
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB")

    yield screenshot(), PUZZLE_SECONDS
    page.keyboard.press("PageDown")
    yield screenshot(), PUZZLE_SECONDS
    page.keyboard.press("PageDown")

    def seek(step, progress):
        scrubber.fill(str(round(NOTCHES * (step + progress))))
        scrubber.blur()

    for step in range(int(player.get_attribute("data-steps"))):
        seek(step, 1)
        frames, rest = STORYBOARD[player.get_attribute("data-step-id")]
        for frame in range(1, frames + 1):
            seek(step, frame / frames)
            yield screenshot(), rest if frame == frames else FRAME_SECONDS


if __name__ == "__main__":
    with running_server() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(server.url)
        page.wait_for_selector(
            '.rh-measured[data-counting="false"]', state="attached", timeout=600_000
        )
        images, seconds = zip(*screenshots(page), strict=True)
    TARGET.write_bytes(gif(images, seconds))
    print(f"{len(images)} frames, {sum(seconds):.0f} s, {TARGET.stat().st_size / 1e6:.2f} MB")
