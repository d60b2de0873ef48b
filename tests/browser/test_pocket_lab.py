"""The lab's one file, opened from disk as phones open it."""

import json
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from replhalf_core.features.pocket_lab.computing.plans import OPENING, STOPS, plan_table
from replhalf_core.features.pocket_lab.pictures.page import lab_html
from replhalf_core.measurement.count import count_agreement, count_pair
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.sharing import link_query, read_link
from tests.browser.conftest import PATIENCE_MS
from tests.javascript import exports_script
from tests.other_browsers import OTHER_BROWSERS, opened

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
STORYBOARD = Path(__file__).parents[2] / "replhalf_core/features/walkthrough/storyboard.json"
STEPS = json.loads(STORYBOARD.read_text(encoding="utf-8"))
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
#: Enough of the table for a quick setting, a slow one, and one that is too costly.
FEW_STOPS = {"d": (2, 100), "tau": (0.2,), "eps": (), "rho": ()}
COUNTED = '.rh-measured[data-pairs="60"][data-counting="false"]'
QUICK = "?view=explore&batches=20"

#: Calls a round and trains, by the page's own controls, and gives both fingerprints.
TRAIN = """async (round) => {
    const [box, lab] = ["round", "lab"].map((id) => document.getElementById(id));
    box.value = round;
    box.dispatchEvent(new Event("change"));
    const before = lab.dataset.trainings;
    document.getElementById("train").click();
    while (lab.dataset.trainings === before) await new Promise((done) => setTimeout(done, 5));
    return [...lab.querySelectorAll(".fingerprint")].map((each) => each.textContent);
}"""


def seeded_secrets(phone):
    return f"let n = 0; crypto.getRandomValues = (words) => words.fill({phone}).fill(n++, 1)"


@pytest.fixture(scope="module")
def lab_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("lab") / "lab.html"
    with patch.dict(STOPS, FEW_STOPS):
        path.write_text(lab_html(plan_table()), encoding="utf-8")
    return path


@pytest.fixture
def open_phone(browser, lab_file):
    """A fresh phone with no network. The test fails on any request, exception or complaint."""
    contexts, requests, errors = [], [], []

    def open_link(query="", **options):
        context = browser.new_context(offline=True, **(PHONE | options))
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", lambda request: requests.append(request.url))
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(lab_file.as_uri() + query)
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert [url for url in requests if not url.startswith((lab_file.as_uri(), "blob:"))] == []
    assert errors == []


def train(page, times=1):
    for _ in range(times):
        before = int(page.locator("#lab").get_attribute("data-trainings"))
        page.locator("#train").tap()
        expect(page.locator("#lab")).to_have_attribute("data-trainings", str(before + 1))
    return page.locator("#lab .fingerprint").all_text_contents()


def counted(page):
    """The agreement and the error."""
    expect(page.locator(f".rh-home:not([data-stale]) {COUNTED}")).to_be_visible()
    return page.locator(".rh-measured b").all_text_contents()


def fingerprints(page):
    return re.findall("[0-9a-f]{16}", details(page).text_content())


def details(page):
    return page.locator("[aria-label=Details]")


def choose(page, name, value):
    """By the box beside a slider."""
    box = page.locator(f"[data-setting={name}] input:not([type=range])")
    box.fill(str(value))
    box.press("Enter")


def share(text):
    return float(text.rstrip("%")) / 100


def python_fingerprint(round_number):
    return count_pair(prepare(replace(OPENING, seed=round_number)), 0, draws=1).fingerprints[0]


def test_twenty_phones_are_a_rainbow_and_then_one_colour(open_phone):
    phones, rounds, own_svms, rooms = 20, range(1, 11), set(), []
    for phone in range(phones):
        page = open_phone()
        own_svms.add(train(page)[0])
        # From here on each phone's secrets are fixed, so that the statistics repeat.
        page.evaluate(f"() => {{ {seeded_secrets(phone)} }}")
        rooms.append([page.evaluate(TRAIN, each)[1] for each in rounds])
        page.context.close()
    assert len(own_svms) == phones

    colours = [Counter(room) for room in zip(*rooms, strict=True)]
    same = [sum(n * (n - 1) for n in room.values()) / (phones * (phones - 1)) for room in colours]
    predicted = prepare(OPENING).plan.predicted_agreement
    # The round is the unit. A cut through the middle of a room parts half of its pairs.
    standard_error = np.sqrt(0.5 * (1 - predicted) / len(rounds))
    assert np.mean(same) == pytest.approx(predicted, abs=3 * standard_error)
    assert len({room.most_common(1)[0][0] for room in colours}) == len(rounds)
    assert all(python_fingerprint(each) in room for each, room in zip(rounds, colours, strict=True))


def test_it_opens_on_train_and_the_round_and_keeps_only_that(open_phone, lab_file):
    assert lab_file.stat().st_size < 1e6
    page = open_phone(viewport={"width": 375, "height": 600})  # What a small phone's bars leave.
    expect(page.locator("button:enabled:visible")).to_have_text(["Train", "−", "+"])
    expect(page.locator("#train")).to_be_in_viewport(ratio=1)
    page.evaluate(f"() => {{ {seeded_secrets(0)} }}")
    first, second = train(page), train(page)
    assert (first[0] == second[0], first[1] == second[1]) == (False, True)
    expect(page.locator("#outcome")).to_contain_text("and the same replicable model every time")
    assert page.evaluate("localStorage.length + document.cookie") == "0"
    assert page.evaluate("Object.values(sessionStorage)") == ["1"]


def test_a_badge_is_held_up_and_a_round_is_called(open_phone):
    page = open_phone("?seed=41")
    ordinary, replicable = train(page)
    page.locator("#ordinary").tap()
    held = page.get_by_role("dialog")
    assert held.bounding_box() == {"x": 0, "y": 0, **PHONE["viewport"]}
    expect(held).to_contain_text(re.compile(f"Round 41.*Ordinary SVM.*{ordinary}", re.DOTALL))
    held.get_by_role("button", name="Show replicable").tap()
    expect(held).to_contain_text(replicable)
    held.get_by_role("button", name="Close").tap()

    page.get_by_role("button", name="Next round").tap()
    expect(page.locator("#lab .fingerprint")).to_have_count(0)
    assert train(page)[1] != replicable
    page.locator("#round").fill("-3")
    page.locator("#round").blur()
    expect(page.locator("#round")).to_have_value("42")
    page.wait_for_url("**?seed=42")
    page.reload()
    expect(page.get_by_role("spinbutton", name="Round")).to_have_value("42")


def test_a_split_is_explained_and_no_rho_is_promised_for_an_own_plan(open_phone):
    page = open_phone("?L=0.01&batches=1")
    train(page, times=2)
    expect(page.get_by_text("The chance of that for two labs is called ρ")).to_be_visible()
    expect(page.locator("#rho")).to_contain_text("its own plan")
    expect(open_phone().locator("#rho")).to_contain_text("at most 5%")


def test_explore_counts_what_python_counts(open_phone):
    experiment = prepare(replace(OPENING, batches=100))
    page = open_phone(f"?view=explore&{link_query(experiment, 0)}")  # A link copied from the app.
    agreement, error = counted(page)
    half_width = float(page.locator(".rh-measured").get_attribute("data-half-width"))
    python = count_agreement(experiment, 60)
    # Two independent counts: their difference has √2 times the spread of either.
    assert share(agreement) == pytest.approx(python.agreement, abs=2 * np.sqrt(2) * half_width)
    assert half_width == pytest.approx(python.half_width, rel=0.4)
    tested = [count_pair(experiment, pair, draws=5).mean_error for pair in range(60)]
    assert share(error) == pytest.approx(np.mean(tested), abs=0.002)
    expect(page.get_by_role("note")).to_have_count(0)


def test_the_whole_scene_plays_and_ends_on_the_rooms_model(open_phone):
    page = open_phone("?view=explore&seed=2", reduced_motion="reduce")
    captions = set()
    for step in STEPS:
        expect(page.locator(".rh-player")).to_have_attribute("data-step-id", step["id"])
        captions.add(page.locator(".rh-caption").text_content())
        page.keyboard.press("PageDown")
    assert len(captions) == len(STEPS)
    assert fingerprints(page) == [python_fingerprint(2)] * 2
    page.wait_for_url("**stage=map**")
    page.reload()
    expect(page.locator(".rh-player")).to_have_attribute("data-stage", "map")


@pytest.mark.parametrize(("name", "position"), [("Grid length L", 99), ("Batches B", 0)])
def test_a_drag_answers_before_release_and_as_a_fresh_visit_would(open_phone, name, position):
    page = open_phone(QUICK, reduced_motion="reduce")
    before, slider = counted(page), page.get_by_role("slider", name=name)
    at_once = slider.evaluate(
        """(slider, position) => {
            slider.value = position;
            slider.dispatchEvent(new Event("input"));
            return [...document.querySelectorAll(".rh-measured b")].map((b) => b.textContent);
        }""",
        position,
    )
    assert at_once != before
    slider.dispatch_event("change")
    page.wait_for_selector("[data-run*='L=2&'], [data-run*='batches=1&']")
    models = fingerprints(page)
    page.reload()
    assert (counted(page), fingerprints(page)) == (at_once, models)
    page.get_by_role("button", name="Follow the plan").tap()
    expect(details(page)).to_contain_text(f"uses {prepare(OPENING).plan.samples:,} points")
    plan = prepare(OPENING).averaging
    cell = f"{plan.n_batches}/{plan.recipe.grid.L}"
    expect(page.locator(".rh-measured")).to_have_attribute("data-cell", cell)


def test_a_failed_pair_is_the_pair_that_is_drawn(open_phone):
    page = open_phone(QUICK, reduced_motion="reduce")
    counted(page)
    for sign, models in (("≠", 2), ("=", 1)):
        page.locator("summary", has_text="Details").tap()
        page.locator(".rh-pairs button", has_text=sign).last.tap()
        counted(page)
        assert len(set(fingerprints(page))) == models
        expect(page.locator(".rh-player")).to_have_attribute("data-step-id", "snap")


def test_a_step_is_left_out_beside_the_whole_algorithms_figure(open_phone):
    page = open_phone(f"{QUICK}&stage=rounding&step=grid", reduced_motion="reduce")
    whole, switch = counted(page), page.get_by_role("switch", name="Shared seed")
    switch.uncheck()
    assert counted(page)[0] == "0.0%"
    assert len(set(fingerprints(page))) == 2
    expect(page.get_by_role("status", name="Agreement")).to_contain_text(f"{share(whole[0]):.0%}")
    expect(page.get_by_text("the theorem no longer applies")).to_be_visible()
    expect(page.get_by_text("Be a lab at this setting")).to_be_hidden()
    switch.check()
    assert counted(page) == whole
    page.goto(f"{page.url}&drift=30")
    assert share(counted(page)[0]) < share(whole[0]) / 2


def test_a_turn_may_be_negative_and_one_is_offered_that_defeats_a_fixed_grid(open_phone):
    page = open_phone("?view=explore&batches=200&without=randomness&turn=-10")
    expect(page.locator(".rh-player")).to_have_attribute("data-run", re.compile("turn=-10(&|$)"))
    page.goto(page.url.replace("turn=-10", "turn=0"))
    page.get_by_role("button", name="Turn the problem onto an edge").tap()
    # On a threshold two labs part half of the time. Three standard errors of 60 pairs are 0.2.
    assert share(counted(page)[0]) < 0.5 + 0.2 + 0.1


def test_a_change_stops_the_work_and_a_costly_setting_shows_a_smaller_run(open_phone):
    page = open_phone("?view=explore&d=100")
    expect(page.locator(".rh-measured")).to_be_visible()
    with page.workers[0].expect_event("close"):
        choose(page, "tau", 0.2)
    samples = prepare(replace(OPENING, d=100, tau=0.2)).plan.samples
    expect(page.get_by_role("note")).to_contain_text(f"of the {samples:,} samples a lab")
    expect(page.locator(".rh-home:not([data-stale]) canvas").first).to_be_visible()
    expect(page.get_by_text("Be a lab at this setting")).to_be_hidden()

    choose(page, "d", 2)
    samples = prepare(replace(OPENING, d=2, tau=0.2)).plan.samples
    expect(details(page)).to_contain_text(f"uses {samples:,} points")


def test_every_position_of_the_sliders_has_a_run_that_a_browser_can_finish(browser, tmp_path):
    (tmp_path / "lab.html").write_text(lab_html(plan_table()), encoding="utf-8")
    modules = (
        "ui/js/address",
        *(f"features/pocket_lab/js/page/{n}" for n in ("link", "worker_source")),
    )
    with browser.new_page() as page:
        page.goto((tmp_path / "lab.html").as_uri())
        page.add_script_tag(content=exports_script(*(f"{each}.js" for each in modules)))
        tried, failed = page.evaluate(
            """() => {
                const carried = JSON.parse(document.getElementById("carried").textContent);
                const { defaults, rows } = new Address(carried.table);
                let all = [{}, { noise: "0.1", without: "batches" }];
                for (const name of ["d", "tau", "eps", "rho"])
                    all = all.flatMap((it) =>
                        rows.get(name).stops.map((stop) => ({ ...it, [name]: stop })));
                const fails = (values) => {
                    const reading = readLink({ ...defaults, ...values }, carried);
                    return reading.problems || reading.isBorrowed ||
                        affordable(reading).batches > reading.most;
                };
                return [all.length, all.filter(fails)];
            }"""
        )
    assert (tried, failed) == (2 * np.prod([len(stops) for stops in STOPS.values()]), [])


def test_exploring_does_not_part_a_phone_from_its_room(open_phone):
    page = open_phone("?seed=7")
    trained = train(page)
    page.get_by_role("link", name="Explore").tap()
    choose(page, "d", 2)
    page.wait_for_url("**d=2&**")
    page.go_back()
    page.go_back()
    expect(page.locator("#lab .fingerprint")).to_have_text(trained)
    page.go_forward()
    choose(page, "d", 2)
    page.get_by_role("link", name="Be a lab", exact=True).tap()
    assert page.url.endswith("?seed=7")
    train(page)


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).tap()


def expect_lab(page, round_number, d):
    expect(page.locator("#lab")).to_be_visible()
    expect(page.locator("#round")).to_have_value(str(round_number))
    expect(page.locator("#setting")).to_contain_text(f"d = {d} ")


@pytest.mark.parametrize(("room", "d"), [("", 10), ("?d=2&seed=2", 2)])
def test_the_round_and_the_rooms_setting_outlive_explore_and_a_reload(open_phone, room, d):
    page = open_phone(room)
    page.evaluate(TRAIN, 3)
    page.reload()
    follow(page, "Explore")
    choose(page, "d", 100)
    page.wait_for_url(re.compile("d=100"))
    page.reload()
    follow(page, "Be a lab")
    expect_lab(page, 3, d)
    expect(page.locator("#away")).to_be_hidden()


def test_no_link_and_no_step_back_leads_to_an_earlier_round(open_phone):
    page = open_phone("?seed=2&batches=20")
    follow(page, "Explore")
    choose(page, "d", 2)
    follow(page, "Be a lab")
    page.evaluate(TRAIN, 5)
    follow(page, "Explore")
    follow(page, "Be a lab at this setting")
    expect_lab(page, 5, d=2)
    page.evaluate(TRAIN, 6)
    page.reload()
    expect(page.locator("#away")).to_contain_text("may differ from theirs")
    follow(page, "Back to the room’s setting")
    expect_lab(page, 6, d=10)
    expect(page.locator("#away")).to_be_hidden()
    assert "batches=20" in page.url

    page.evaluate("history.go(2 - history.length)")  # To the link that the phone came by.
    page.wait_for_url(re.compile("seed=6"))
    expect_lab(page, 6, d=10)


def test_the_round_is_called_before_training_and_outlives_a_link_without_one(open_phone, lab_file):
    page = open_phone("?seed=2")
    page.get_by_role("button", name="Next round").tap()
    page.goto(f"{lab_file.as_uri()}?d=10&batch-size=20&k=10&batches=80&L=0.5&seed=9")  # An exercise
    expect_lab(page, 9, d=10)
    page.goto(lab_file.as_uri())  # As the index links to it.
    expect_lab(page, 3, d=10)
    follow(page, "Explore")
    follow(page, "Be a lab at this setting")
    expect(page.locator("#away")).to_be_hidden()


def test_back_puts_a_held_badge_down_and_stays_in_the_lab(open_phone):
    page = open_phone("?seed=4")
    trained, held = train(page), page.get_by_role("dialog")
    for put_down in (page.go_back, held.get_by_role("button", name="Close").tap, page.go_back):
        page.locator("#replicable").tap()
        expect(held).to_be_visible()
        put_down()
        expect(held).to_be_hidden()
        page.wait_for_function("() => history.state === null")
        expect(page.locator("#lab .fingerprint")).to_have_text(trained)
    page.go_back()
    assert page.url == "about:blank"


def test_ordinary_svms_in_the_plane_have_a_badge_each(open_phone):
    page = open_phone("?d=2")
    assert len({page.evaluate(TRAIN, 1)[0] for _ in range(12)}) == 12


def test_a_copied_link_holds_the_whole_plan_even_with_no_clipboard(open_phone):
    page, offered = open_phone("?view=explore&d=2&L=0.7&seed=9&pair=3&room=d%3D100"), []
    page.evaluate("delete Navigator.prototype.clipboard")  # As over a classroom's plain HTTP.
    page.on("dialog", lambda box: (offered.append(box.default_value), box.dismiss()))
    page.wait_for_selector("[data-run]")
    page.get_by_role("button", name="Copy link").tap()
    page.evaluate("0")
    copied = dict(parse_qsl(urlsplit(offered[0]).query))
    experiment = prepare(replace(OPENING, d=2, seed=9))
    assert read_link(copied).settings == replace(experiment.pinned(), L=0.7)
    assert (copied["view"], copied["pair"], "room" in copied) == ("explore", "3", False)


def test_bad_links_are_explained(open_phone):
    page = open_phone()
    home = page.url
    for query, words, can_train in [
        ("d=<b>ten</b>", "d is '<b>ten</b>'. Use a whole number from 2", True),
        ("seed=4294967296&tau=0x1", "Use a number from 0.05 to 0.9", True),
        ("samples=600&batches=3", "both set the size", False),
        ("k=11&L=1&batches=2&batch-size=5", "Use k from 1 to 10", False),
        ("samples=3", "less than one batch", False),
        ("batches=1000000000000000", "too slow", False),
        ("data=digits", "draws only clouds", False),
        ("rounding=codebook", "only the rounding alon-klartag", False),
        ("without=luck", "Use one of batches, projection", True),
        ("noise=0.1", "Explore can run this", False),
        ("preset=digits", "Use one of default, plane", True),
        ("view=explore&d=7", "borrows the one for d = 10", False),
        ("view=explore&learner=sgd", "only the learner svm", False),
    ]:
        page.goto(f"{home}?{query}")
        expect(page.locator("main")).to_contain_text(words, use_inner_text=True)
        assert page.locator("#train").is_visible() == can_train


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious_and_nothing_scrolls_sideways(open_phone, theme):
    page = open_phone("?batches=20&eps=7", color_scheme=theme, reduced_motion="reduce")
    page.evaluate(AXE.read_text(encoding="utf-8") + ";0")

    def check():
        found = page.evaluate("axe.run({preload: false})")["violations"]
        assert [each for each in found if each["impact"] in ("serious", "critical")] == []
        assert page.evaluate("document.documentElement.scrollWidth") == 390

    check()
    train(page, times=2)
    page.get_by_text("What did my phone just do?").tap()
    check()
    page.locator("#replicable").tap()
    check()
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Explore").tap()
    counted(page)
    page.get_by_text("More settings").tap()
    check()


@pytest.mark.parametrize("name", OTHER_BROWSERS)
def test_other_browsers_get_the_same_models_and_counts(name, lab_file, open_phone):
    in_chromium = counted(open_phone(QUICK))
    with opened(name, lab_file, 500, 900) as page:
        page.run(seeded_secrets(0))
        trained = [page.run(f"return ({TRAIN})({each})") for each in (1, 1, 2)]
        page.goto(lab_file.as_uri() + QUICK)
        page.wait(f"document.querySelector('{COUNTED}')")
        texts = "[...document.querySelectorAll('.rh-measured b')].map((b) => b.textContent)"
        assert page.run(f"return {texts}") == in_chromium
        assert page.run("return document.querySelector('.rh-body canvas').clientHeight") > 300
    ordinary, replicable = zip(*trained, strict=True)
    assert len(set(ordinary)) == 3
    assert list(replicable) == [python_fingerprint(each) for each in (1, 1, 2)]
