"""What the benchmarks share."""

from replhalf_core.player.browser import chromium
from tests.harness import running_server

__all__ = ["chromium", "open_walkthrough", "print_table", "running_server"]


def print_table(header, rows):
    """Markdown, ready for the docs."""
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def open_walkthrough(browser, server):
    """A tab on the opening view, once it has finished counting: where every visit begins."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(120_000)
    page.goto(server.url)
    page.wait_for_selector('[data-counting="false"]')
    return page
