"""What a visitor does, for the tests of several pages."""

from playwright.sync_api import TimeoutError

MENUS = {
    "Compare": "Experiments",
    "Trade-offs": "Experiments",
    "Talk": "Teach",
    "Pocket lab": "Teach",
}


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def upload(page, purpose, content):
    page.locator(f".st-key-upload-{purpose} input[type=file]").set_input_files(content)


def go_to(page, name):
    """Open a page from the top bar, through its menu if it has one."""
    bar = page.get_by_test_id("stTopNav")
    if name in MENUS:
        bar.get_by_role("button", name=MENUS[name]).click()
        page.get_by_role("menuitem", name=name).click()
    else:
        bar.get_by_role("link", name=name, exact=True).click()


def choose(page, label, option):
    """A list closes when the page scrolls or redraws under it, so it may take another click."""
    box = page.get_by_role("combobox", name=label, exact=True)
    for _ in range(10):
        box.click()
        try:
            return page.get_by_role("option", name=option).click(timeout=5000)
        except TimeoutError:
            page.keyboard.press("Escape")
    raise AssertionError(f"{label} does not offer {option}.")


class Line:
    """The page's connection, which can be cut as by a laptop's lid."""

    def attach(self, page):
        self.connections = []
        page.route_web_socket("**/_stcore/stream", self._connect)

    def _connect(self, browser_end):
        self.connections.append((browser_end, browser_end.connect_to_server()))

    def cut(self, page):
        before = len(self.connections)
        for end in self.connections[-1]:
            end.close()
        while len(self.connections) == before:
            page.wait_for_timeout(100)
        page.wait_for_selector('[data-test-connection-state="CONNECTED"]')
