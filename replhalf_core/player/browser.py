"""Finds and starts a headless browser. Playwright is optional, so it is imported late."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from replhalf_core.runtime.errors import InputError

if TYPE_CHECKING:
    from playwright.sync_api import Browser

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
# With no graphics card, emulating one is far slower than drawing directly.
_FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium() -> Iterator["Browser"]:
    """The browser named by REPLHALF_BROWSER, or else one on the PATH, or else Playwright's own."""
    from playwright.sync_api import Error, sync_playwright

    on_path = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    program = os.environ.get("REPLHALF_BROWSER") or on_path
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        except Error as error:
            raise InputError(
                f"Could not start {program or 'Playwright’s Chromium'}. Run python -m playwright "
                "install chromium, or set REPLHALF_BROWSER to a Chrome, Chromium or Edge program."
            ) from error
        with closing(browser):
            yield browser
