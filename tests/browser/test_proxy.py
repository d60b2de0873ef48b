"""The app behind proxies and in frames, with stand-ins on loopback."""

import re
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from replhalf_core.features.pocket_lab.pictures.qr import qr_image
from tests.browser.actions import file, upload
from tests.browser.conftest import PATIENCE_MS
from tests.harness import running_page, running_proxy, running_server

BASE = "/maths/replhalf"


@pytest.fixture(scope="module")
def hosted():
    settings = {
        "STREAMLIT_SERVER_BASE_URL_PATH": BASE.strip("/"),
        "STREAMLIT_SERVER_ALLOWED_HOSTS": "example.test,school.localhost",
    }
    with running_server(env=settings) as server, running_proxy(server, BASE) as url:
        # Chromium takes any such name for loopback, and to the app it is a host like any other.
        yield server, url.replace("127.0.0.1", "school.localhost")
        assert "Traceback" not in (log := server.log.read_text()), log


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()


def status_of(server, path, host):
    with closing(HTTPConnection(urlsplit(server.url).netloc)) as connection:
        connection.request("GET", path, headers={"Host": host})
        answer = connection.getresponse()
        if answer.status == 403:
            assert f"STREAMLIT_SERVER_ALLOWED_HOSTS={host}" in answer.read().decode()
        return answer.status


def upload_a_table(page):
    rows = "".join(f"{n % 7},{n % 2 * 9 + n % 3},{'ab'[n % 2]}\n" for n in range(40))
    upload(page, "table", file("mine.csv", f"x,y,kind\n{rows}".encode()))
    expect(page.locator("html")).to_have_attribute("data-table", "1")


def test_the_printed_address_opens(hosted, page):
    server, _ = hosted
    printed = re.search(r"replhalf is at (\S+)", server.log.read_text())[1]
    page.goto(f"{printed}your_data")
    expect(page.get_by_role("button", name="Try the example")).to_be_visible()
    assert status_of(server, f"{BASE}/", "example.test") == 200
    assert status_of(server, f"{BASE}/", "other.test") == 403


def test_results_arrive(hosted, page):
    page.goto(f"{hosted[1]}/compare?learners=constant")
    expect(page.locator(".rh-results")).to_contain_text("missed at any size")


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
    # A room is served the opening plan alone until the others are ready.
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while page.request.get(f"{hosted[0].url}{BASE}/lab.html").body().count(b'"batchSize":') < 840:
        assert time.monotonic() < deadline
        time.sleep(0.5)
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


def test_an_upload_works_in_a_frame_on_another_site(hosted, page):
    course = f'<iframe src="{hosted[1]}/your_data" width="1200" height="700"></iframe>'
    with running_page(course) as url:
        page.goto(url)
        upload_a_table(page.frame_locator("iframe"))


def test_jupyterhub_s_proxy_passes_on_its_own_name_and_strips_its_path(browser):
    prefix = "/user/ada/"
    with (
        running_server(env={"JUPYTERHUB_SERVICE_PREFIX": prefix}) as server,
        running_proxy(server, f"{prefix}proxy/{urlsplit(server.url).port}", strip=True) as url,
        browser.new_page() as page,
    ):
        assert status_of(server, "/", "hub.example.test") == 200
        page.goto(f"{url.replace('127.0.0.1', 'hub.localhost')}/your_data")
        upload_a_table(page)
        page.goto(f"{url}/?preset=plane")
        expect(page.locator(".rh-player[data-run]")).to_be_visible()
        assert f"{urlsplit(url).path}/" in server.log.read_text()


def test_streamlit_s_own_command_checks_the_host_of_every_route():
    app = Path(__file__).parents[2] / "app.py"
    command = [sys.executable, "-m", "streamlit", "run", app, "--server.headless", "true"]
    with running_server(command) as server:
        for path in ("/", "/lab.html", "/_replhalf/job/walkthrough", "/_stcore/health"):
            assert status_of(server, path, "other.test") == 403
        for host in ("localhost:8501", "[::1]:8501", "127.0.0.1", "course.streamlit.app"):
            assert status_of(server, "/", host) == 200
