"""The published site, built once: the web page, and the worksheet's links against their key."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from replhalf_core.cli import main
from replhalf_core.data.catalogue import DATA_LABELS
from replhalf_core.features.pocket_lab.computing import plans
from replhalf_core.features.pocket_lab.pictures.site import WORKSHEET
from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings, without_overrides
from replhalf_core.measurement.sharing import read_link
from replhalf_core.runtime.workers import no_tick
from tests.formulas import exact_agreement
from tests.javascript import ROOT, exports_script
from tests.other_browsers import OTHER_BROWSERS, opened

DOCS = Path(__file__).parents[3] / "docs"
#: Never looked up: the browser is handed the files. Unlike loopback, it is no secure context.
HOST = "http://school.test/course/"
COUNTING = (
    *(f"features/pocket_lab/js/{name}.js" for name in ("page/link", "page/study", "maths/count")),
    "features/pocket_lab/js/page/worker_source.js",
    "ui/js/address.js",
    "features/walkthrough/js/words.js",
)
TALK = "# Hello\n\n---\n```replhalf\nshow: lab\n```\n"


def section(path, number):
    (text,) = re.findall(rf"## {number}\. (.*?)(?:\n## |\Z)", path.read_text("utf-8"), re.DOTALL)
    return " ".join(text.split())


def exercise(number):
    """Its links, and its answer."""
    links = re.findall(r"\]\((.+?)\)", section(WORKSHEET, number))
    return links, section(DOCS / "answer-key.md", number)


def experiment_of(link):
    read = read_link(dict(parse_qsl(urlsplit(link).query)))
    assert read.problems == ()
    return prepare(read.settings)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Its lab has other settings than the worksheet, and no table."""
    folder = tmp_path_factory.mktemp("course")
    (folder / "talk.md").write_text(TALK)
    flags = ["--talk", str(folder / "talk.md"), "--address", HOST, "--d", "3"]
    with pytest.MonkeyPatch.context() as patch:
        for name in plans.STOPS:
            patch.setitem(plans.STOPS, name, ())
        assert main(["lab", "--site", str(folder / "site"), *flags]) == 0
    return folder / "site"


@pytest.fixture
def page(browser, site):
    def serve(route):
        name = urlsplit(route.request.url.removeprefix(HOST)).path or "index.html"
        route.fulfill(path=site / name)

    with browser.new_context(viewport={"width": 390, "height": 844}) as context:
        context.set_default_timeout(120_000)
        context.route(re.compile("^http"), serve)
        yield context.new_page()


def figures_of(page, link):
    """The agreement and the error that a link counts, without the rest of its map."""
    return page.evaluate(
        """(search) => {
            const carried = JSON.parse(document.getElementById("carried").textContent);
            history.replaceState(null, "", `?${search}`);
            const {experiment} = readLink(new Address(carried.table).values, carried);
            const job = {experiment, sizes: [experiment.batches], lengths: [experiment.L]};
            const count = (_, pair) => countPair({...job, pair}, () => {})[0][0];
            const {agreement, error} = pooled(Array.from({length: PAIRS}, count));
            return [percent(agreement, 1), percent(error, 1)];
        }""",
        urlsplit(link).query,
    )


def test_every_page_opens_from_the_index_and_the_key_is_not_among_them(page, site):
    for name, sign in [
        ("Pocket lab", "#train"),
        ("Lesson", "canvas"),
        ("Talk", "text=Hello"),
        ("Worksheet", "text=5. Is it really free"),
    ]:
        page.goto(HOST)
        page.get_by_role("link", name=name, exact=True).click()
        page.wait_for_selector(sign, state="attached")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert len(list(site.iterdir())) == 6
    assert "72%" not in (site / "worksheet.html").read_text("utf-8")
    assert "school.test/course/lab.html?seed=1" in (site / "talk.html").read_text("utf-8")


@pytest.fixture
def open_index(browser, site):
    """From disk, with no network. The test fails on any request, exception or complaint."""
    problems, contexts = [], []

    def open_link(query="", width=1280, **options):
        size = {"width": width, "height": 740}
        contexts.append(browser.new_context(offline=True, viewport=size, **options))
        page, index = contexts[-1].new_page(), (site / "index.html").as_uri()
        page.set_default_timeout(120_000)
        page.on("request", lambda r: r.url.startswith((index, "blob:")) or problems.append(r.url))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda message: problems.append(message.text))
        page.goto(index + query)
        page.wait_for_selector("#explore [data-run]")
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert problems == []


def shown_count(page, **settings):
    """It is the count that Python makes of these settings."""
    page.wait_for_selector(f"[data-run*='without={settings.get('without', 'nothing')}']")
    pairs = int(page.get_attribute("#explore .rh-measured", "data-pairs"))
    shown = page.locator("#explore .rh-measured b").first.text_content()
    python = count_agreement(prepare(Settings(**settings)), pairs).agreement
    assert float(shown.rstrip("%")) == pytest.approx(100 * python, abs=0.051)


def test_the_web_page_is_light_and_ready_to_be_linked(site, open_index):
    assert (site / "index.html").stat().st_size < 3e6
    page = open_index()
    assert page.get_attribute("[property='og:image']", "content") == f"{HOST}preview.png"
    assert Image.open(site / "preview.png").size == (1200, 630)
    assert page.get_attribute("[rel=icon]", "href").startswith("data:image/svg")
    parts = ("#puzzle canvas", "#explore canvas", "#why", "#questions", "#credits", "footer")
    tops = [page.locator(part).first.bounding_box()["y"] for part in parts]
    assert tops == sorted(tops)
    assert tops[0] < 200
    assert page.locator("#questions canvas").count() == 0  # It waits until it is near.
    page.keyboard.press("PageDown")
    page.wait_for_function("() => scrollY > 300")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_web_page_fits_a_phone_and_axe_finds_nothing_serious(open_index, theme):
    page = open_index(width=360, color_scheme=theme, reduced_motion="reduce")
    page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8") + ";0")
    found = page.evaluate("axe.run({preload: false})")["violations"]
    assert [each for each in found if each["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for player in ("#puzzle .rh-player", "#explore .rh-player"):
        assert page.get_attribute(player, "data-theme") == theme


def test_the_default_needs_no_work_and_other_settings_run_in_the_browser(open_index):
    page = open_index("?stage=rounding&step=snap")
    expect(page.locator("#explore canvas").first).to_be_in_viewport()
    shown_count(page)
    page.goto(page.url + "&L=0.2")
    shown_count(page, L=0.2)
    assert page.workers == []
    page.get_by_role("switch", name="Rounding").uncheck()
    page.wait_for_selector("[data-run*='without=rounding']")
    assert page.workers


def test_the_photographs_have_their_switches_and_refuse_what_was_not_made(open_index):
    page = open_index("?stage=batches")
    page.get_by_role("group", name="Data").get_by_role(
        "button", name=DATA_LABELS["clothes"]
    ).click()
    page.wait_for_selector("[data-run*='data=clothes']")
    clothes = {"data": "clothes", "rounding": "codebook"}
    shown_count(page, **clothes)
    page.get_by_role("switch", name="Batches and average").uncheck()
    shown_count(page, **clothes, without="batches")
    expect(page.get_by_role("slider", name="Error allowed ε")).to_be_disabled()
    page.goto(f"{page.url}&seed=5")
    expect(page.get_by_role("note").first).to_contain_text("made beforehand", timeout=120_000)
    shown_count(page, **clothes)


@pytest.mark.parametrize("name", OTHER_BROWSERS)
def test_other_browsers_show_the_web_page(name, site):
    with opened(name, site / "index.html") as page:
        page.wait("document.querySelector('#explore [data-run]')")
        assert page.run("return document.querySelector('#puzzle canvas').clientHeight") > 300


def test_the_fingerprints(page):
    links, answer = exercise(1)
    for link, usual in zip(links, re.findall("`(.+?)`", answer), strict=True):
        experiment = experiment_of(link)
        recipe, xi = experiment.averaging.recipe, experiment.xi(0)
        vertices = (recipe.decide(experiment.summary(n, 0, no_tick), xi).vertex for n in range(20))
        room = Counter(experiment.fingerprint(vertex[0], 0) for vertex in vertices)
        assert room.most_common(1)[0][0] == usual

        page.goto(HOST + link)
        assert page.evaluate("isSecureContext || 'subtle' in crypto") is False
        page.evaluate("() => { crypto.getRandomValues = (words) => words; }")
        page.click("#train")
        assert page.text_content("#replicable .fingerprint") == usual


@pytest.mark.parametrize("number", [2, 4, 6, 7])
def test_the_tables_are_what_the_links_count_and_near_what_python_does(page, number):
    links, answer = exercise(number)
    page.goto(HOST + "lab.html")
    page.add_script_tag(content=exports_script(*COUNTING))
    rows = re.findall(r"\| ([\d.]+%) \| ([\d.]+%) \|", answer)
    assert [tuple(figures_of(page, link)) for link in links] == rows
    for link, (agreement, _) in zip(links, rows, strict=True):
        python = count_agreement(experiment_of(link), 60)
        assert float(agreement[:-1]) / 100 == pytest.approx(
            python.agreement, abs=np.sqrt(2) * python.half_width
        )

    page.goto(HOST + links[1])
    page.wait_for_selector('.rh-measured[data-pairs="60"]')
    assert tuple(page.locator(".rh-measured b").all_text_contents()) == rows[1]


def test_the_rounding_by_hand(page):
    (link,), answer = exercise(3)
    points = re.findall(r"\((0\.\d), (0\.\d)\)", section(WORKSHEET, 3))
    first, second = np.array(points, dtype=float)
    separate = np.prod(first * second + (1 - first) * (1 - second))
    chances = [f"{chance:.0%}" for chance in (exact_agreement(first, second, 1.0), separate)]
    assert re.findall(r"= (\d+%)", answer) == chances
    page.goto(HOST + link)
    expect(page.get_by_text("each lab's own", exact=True)).to_be_visible(timeout=120_000)


def test_the_plans(page):
    links, answer = exercise(5)
    experiments = [experiment_of(link) for link in links]
    assert "{:,}, {:,} and {:,} points".format(*(e.plan.samples for e in experiments)) in answer
    assert "k = {}, {} and {}.".format(*(e.averaging.recipe.k for e in experiments)) in answer
    for link, experiment in zip(links, experiments, strict=True):
        assert f"bound is {experiment.theorem_samples:,.0f} for all" in answer
        planned = prepare(replace(without_overrides(experiment.settings), batch_size=20)).plan
        assert experiment.plan.parameters == pytest.approx(planned.parameters, rel=0.05)
        page.goto(HOST + link)
        page.wait_for_selector("[data-run]")
        assert f"uses {experiment.plan.samples:,} points" in page.text_content(
            "[aria-label=Details]"
        )
