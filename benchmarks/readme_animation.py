"""Remakes the README's animation from the running app: python -m benchmarks.readme_animation

Each frame is a screenshot of the home page, with the player's scrubber at one position, so the
film is the same however busy the machine is.
"""

import io
from pathlib import Path

from PIL import Image

from benchmarks.harness import chromium, open_walkthrough, running_server
from replhalf_core.player.media import gif

TARGET = Path(__file__).parents[1] / "docs/images/walkthrough.gif"
#: For each step that is shown, by its id: its frames, and the seconds for which its last one stays.
STORYBOARD = {
    "surprise": (18, 4),
    "many": (8, 1.5),
    "gather": (8, 1.5),
    "matrix": (8, 1.5),
    "cut": (1, 2),
    "snap": (6, 2),
    "handle": (20, 2),
    "verdict": (1, 3),
}
FRAME_SECONDS = 0.16
NOTCHES = 100  # of the scrubber, to a step


def screenshots(page):
    """Each frame, with its duration in seconds."""
    player, scrubber = page.locator(".rh-player"), page.get_by_label("Position")

    def seek(step, progress):
        scrubber.fill(str(round(NOTCHES * (step + progress))))
        scrubber.blur()

    for step in range(int(player.get_attribute("data-steps"))):
        seek(step, 1)
        frames, rest = STORYBOARD.get(player.get_attribute("data-step-id"), (0, 0))
        for frame in range(1, frames + 1):
            # The first fifth of a step fades from the one before, which may have been skipped.
            seek(step, 0.2 + 0.8 * frame / frames)
            image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            yield image, rest if frame == frames else FRAME_SECONDS


if __name__ == "__main__":
    with running_server() as server, chromium() as browser:
        images, seconds = zip(*screenshots(open_walkthrough(browser, server)), strict=True)
    TARGET.write_bytes(gif(images, seconds))
    print(f"{len(images)} frames, {sum(seconds):.0f} s, {TARGET.stat().st_size / 1e6:.2f} MB")
