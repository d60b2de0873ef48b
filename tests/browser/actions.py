"""What a visitor does, for the tests of several pages."""

from playwright.sync_api import TimeoutError


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def upload(page, purpose, content):
    page.locator(f".st-key-upload-{purpose} input[type=file]").set_input_files(content)


def go_to(page, name):
    page.locator(".rh-pages").get_by_role("link", name=name, exact=True).click()


def open_menu(page, name):
    page.locator("summary", has_text=name).click()


def type_in(page, label, text, role="spinbutton"):
    box = page.get_by_role(role, name=label)
    box.fill(text)
    box.press("Enter")
    return box


def choose(page, label, option):
    """A list closes when the page scrolls or redraws under it, so it may take another click."""
    box = page.get_by_role("combobox", name=label, exact=True)
    if box.evaluate("(node) => node.tagName") == "SELECT":
        return box.select_option(box.locator("option", has_text=option).get_attribute("value"))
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
