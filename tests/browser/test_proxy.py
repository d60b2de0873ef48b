"""The app under `server.baseUrlPath`, behind a proxy that passes on nothing else."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from replhalf_core.features.pocket_lab.pictures.qr import qr_image
from tests.browser.conftest import PATIENCE_MS
from tests.harness import running_proxy, running_server

BASE = "/maths/replhalf"


@pytest.fixture(scope="module")
def hosted():
    settings = {"STREAMLIT_SERVER_BASE_URL_PATH": BASE.strip("/")}
    with running_server(env=settings) as server, running_proxy(server, BASE) as url:
        # Chromium takes any such name for loopback, and to the app it is a host like any other.
        yield server, url.replace("127.0.0.1", "school.localhost")
        assert "Traceback" not in (log := server.log.read_text()), log


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()


def test_the_printed_address_opens(hosted, page):
    server, _ = hosted
    printed = re.search(r"replhalf is at (\S+)", server.log.read_text())[1]
    assert page.request.get(printed).status == 200


def test_results_arrive_and_a_closed_tab_is_heard(hosted, page):
    page.goto(f"{hosted[1]}/compare?learners=constant")
    expect(page.locator(".rh-results")).to_contain_text("missed at any size")
    with page.expect_response(f"**{BASE}/_replhalf/closed/*") as closed:
        page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide'))")
    assert closed.value.status == 204


def test_the_projector_leads_a_phone_to_the_lab(hosted, page):
    _, url = hosted
    page.goto(f"{url}/pocket_lab?present=on&round=6")
    expect(page.get_by_role("button", name="Next round")).to_be_visible()
    page.keyboard.press("PageDown")
    link, code = f"{url}/lab.html?seed=7", page.locator(".rh-room img")
    expect(page.locator(".rh-link")).to_have_text(link)
    expect(code).to_have_attribute("src", qr_image(link))
    expect(code).to_be_in_viewport(ratio=1)
    assert code.bounding_box()["height"] > 550

    page.goto(link)
    page.click("#train")
    expect(page.locator("#replicable .fingerprint")).to_have_text(re.compile("[0-9a-f]{16}"))


def test_the_teacher_downloads_the_lab_and_gives_its_address(hosted, page):
    page.goto(f"{hosted[1]}/pocket_lab")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download lab.html").click()
    lab = Path(download.value.path()).read_bytes()
    assert lab.count(b'"batchSize":') > 840
    assert len(lab) < 1e6
    served = page.context.new_page()
    served.goto(f"{hosted[1]}/lab.html?view=explore&d=2&tau=0.3")
    expect(served.locator("[aria-label=Details]")).to_contain_text("Each lab uses")
    expect(served.get_by_role("note")).to_have_count(0)
    served.close()

    box = page.get_by_role("textbox", name="The lab's address")
    box.fill("<b>example.org</b>")
    box.press("Enter")
    expect(page.get_by_role("note")).to_contain_text("<b>example.org</b>")
    box.fill("https://example.org/course")
    box.press("Enter")
    page.wait_for_url("**address=https*")
    page.reload()
    expect(page.locator(".rh-link")).to_have_text("https://example.org/course/lab.html?seed=1")
