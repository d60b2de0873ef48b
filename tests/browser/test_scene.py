"""The scene by itself, opened from disk: it is true, and it answers under the hand."""

import itertools
from dataclasses import replace
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from replhalf_core import Settings, measure
from replhalf_core.features.walkthrough.computing.storyboard import STORYBOARD
from replhalf_core.features.walkthrough.pictures import scene_stages
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.ladder import ladder_of
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.player import standalone_html
from replhalf_core.player.deck import Deck

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
SMALL = Settings(d=8, tau=0.5, rho=0.2)
CASES = {
    "alon-klartag": SMALL,
    "plane": PRESETS["plane"].settings,
    "three to two": PRESETS["projection"].settings,
    "one coordinate": replace(SMALL, k=1, batches=5),
    "box": replace(SMALL, rounding="box", learner="sgd"),
    "foams": replace(SMALL, d=4, rounding="foams"),
    "codebook": replace(SMALL, rounding="codebook", blocks=2, k=8),
    "codebook in the plane": replace(PRESETS["plane"].settings, rounding="codebook"),
    "wide": Settings(d=1000, batches=3, batch_size=10, k=40, L=0.3),
    "clothes": PRESETS["clothes"].settings,
    "no margin": Settings(data="iris", classes="versicolor,virginica", batches=20),
    "noise and drift": replace(SMALL, noise=0.1, drift=10),
    **{
        f"without {step}": replace(SMALL, without=step, k=5, turn=10)
        for step in ("batches", "projection", "rounding", "sharing", "randomness")
    },
}
PAIRS = 3
PLACES = {step.id: place for place, step in enumerate(STORYBOARD)}


@cache
def page_of(settings, pair=0, counted=()):
    return standalone_html(Deck("Scene", scene_stages(prepare(settings), pair, counted=counted)))


@pytest.fixture
def open_scene(browser, tmp_path):
    pages, trouble = [], []

    def opened(settings=SMALL, step="snap", query="", pair=0, counted=(), **options):
        path = tmp_path / "scene.html"
        path.write_text(page_of(settings, pair, counted), encoding="utf-8")
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 640}} | options)
        pages.append(page)
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.goto(path.as_uri() + query)
        if not query:
            page.evaluate(f"player.seek({PLACES[step]}, 1)")
        return page

    yield opened
    for page in pages:
        page.close()
    assert trouble == []


@pytest.fixture
def counted_scene(open_scene):
    return lambda **options: open_scene(counted=(("map", PAIRS),), **options)


def fingerprints(page):
    return page.evaluate(
        "player.live.widget.situation.outcomes.map((lab) => lab.model.fingerprint)"
    )


def drawn_words(page):
    svg = ElementTree.fromstring(page.evaluate("player.svg()"))
    return {text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")}


@pytest.mark.parametrize("name", CASES)
def test_every_model_on_the_ladder_is_python_s_and_every_moment_can_be_drawn(open_scene, name):
    experiment = prepare(CASES[name])
    ladder = ladder_of(experiment)
    sizes = sorted({ladder.sizes[0], ladder.own[0]})
    cells = [*itertools.product(sizes, {*ladder.values[::4], ladder.own[1]})]
    page = open_scene(CASES[name])
    shown = page.evaluate(
        """(cells) => cells.map(([batches, value]) => {
            player.live.widget.choose({ batches, value });
            const { outcomes } = player.live.widget.situation;
            return outcomes.map(({ model }) => [model.fingerprint, [...model.weights]]);
        })""",
        cells,
    )
    for cell, labs in zip(cells, shown, strict=True):
        its = experiment.at(*cell)
        for run in {0, 1, len(labs) - 1}:
            model = its.models(0, run, 1, lambda samples: None)
            assert labs[run][1] == pytest.approx(model.weights[0], abs=1e-6)
            if name != "without rounding":  # There it is of the last bits, which differ.
                assert labs[run][0] == its.fingerprint(model.identity[0], 0, run)
    drawn = page.evaluate(
        """() => player.timeline.stops.flatMap((_, step) => [0.4, 1].map((progress) => {
            player.seek(step, progress);
            return player.svg().replace(/href="[^"]*"/g, "") + player.words();
        }))"""
    )
    assert [each for each in ("NaN", "Infinity", "undefined") if each in "".join(drawn)] == []


@pytest.mark.parametrize("name", ["plane", "three to two", "alon-klartag", "codebook"])
def test_every_frame_of_a_turn_is_a_true_view_and_the_turn_ends_on_the_projection(open_scene, name):
    views = open_scene(CASES[name]).evaluate("""() => {
        const { situation } = player.live.widget;
        const { turns, dataTurn, lastTurn, plane } = situation.views;
        const frames = [...turns.values(), dataTurn, lastTurn].map(({ at }) =>
            Array.from({ length: 21 }, (_, i) => at(i / 20).map((axis) => [...axis])));
        const [{ path, z, model }] = situation.outcomes;
        return { frames, mean: [...path.at(-1)], z: [...z], axes: plane.axes.map((a) => [...a]),
            stretch: situation.stretchAt(1), weights: [...model.weights] };
    }""")
    frames = np.array(views["frames"])
    assert np.allclose(frames @ frames.swapaxes(-1, -2), np.eye(2))
    assert np.abs(np.diff(frames, axis=1)).max() < 0.3
    seen = views["stretch"] * frames[0, -1] @ views["mean"]
    assert np.abs(seen) == pytest.approx(np.abs(np.dot(views["axes"], views["z"])))
    assert frames[1, -1] == pytest.approx(frames[2, 0])
    # The last view holds the best weights and the whole model, so their angle is the true one.
    assert frames[2, -1, 0] == pytest.approx(prepare(CASES[name]).population.w_star)
    assert np.linalg.norm(frames[2, -1] @ views["weights"]) == pytest.approx(1)


def test_the_result_names_the_true_angle_and_judges_mistakes_in_all_dimensions(open_scene):
    settings = replace(SMALL, L=2.0)
    experiment, page = prepare(settings), open_scene(settings, "verdict")
    weights = experiment.models(0, 0, 1, lambda samples: None).weights[0]
    degrees = np.degrees(np.arccos(weights @ experiment.population.w_star))
    assert f"{float(f'{degrees:.2g}'):g}°" in drawn_words(page)
    points, labels = page.evaluate(
        "[player.live.widget.situation.labs.points.map((p) => [...p]), player.live.widget.record.labels]"  # noqa: E501
    )
    mistakes = np.sum(np.dot(points, weights) * labels <= 0)
    assert mistakes > 0
    expect(page.locator(".rh-caption")).to_contain_text(f"gets {mistakes} of these {len(labels)}")


def test_captions_claim_no_margin_that_is_missing_and_name_the_solver_that_ran(open_scene):
    caption = open_scene(CASES["no margin"], "verdict").locator(".rh-caption")
    expect(caption).to_contain_text("no gap between its classes")
    expect(caption).not_to_contain_text("leaves room")
    page = open_scene(CASES["box"], "surprise")
    said = " ".join([*drawn_words(page), page.locator(".rh-caption").inner_text()])
    assert ("SGD" in said, "SVM" in said, "Alon" in said) == (True, False, False)


def test_ordinary_models_in_the_plane_are_close_and_all_different(open_scene):
    words = drawn_words(open_scene(CASES["plane"], "surprise"))
    assert "12 labs, 12 different models" in words


def test_a_pair_that_fails_shows_the_coordinate_where_it_parted(open_scene):
    settings = replace(SMALL, batches=2)
    experiment = prepare(settings)
    vertices = (
        [experiment.models(pair, run, 1, lambda samples: None).identity[0] for run in (0, 1)]
        for pair in itertools.count()
    )
    pair, parted = next(
        (pair, np.flatnonzero(a != b)[0]) for pair, (a, b) in enumerate(vertices) if any(a != b)
    )
    page = open_scene(settings, pair=pair)
    assert parted in page.evaluate("player.live.widget.situation.views.plane.parts")
    expect(page.locator(".rh-caption")).to_contain_text("A threshold runs between the labs in coo")


@pytest.mark.parametrize("name", ["Grid length L", "Batches B"])
def test_before_release_the_figures_are_those_of_measure_for_the_same_pairs(counted_scene, name):
    page = counted_scene()
    box = page.get_by_role("slider", name=name).bounding_box()
    before, figures = fingerprints(page), page.get_by_role("status", name="Agreement")
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + 10, box["y"] + box["height"] / 2, steps=3)
    batches, L = figures.get_attribute("data-cell").split("/")
    report = measure(replace(SMALL, batches=int(batches), L=float(L)), pairs=PAIRS)
    expect(figures.locator("b")).to_have_text(
        [f"{report['agreement']:.1%}", f"{report['error']:.1%}"]
    )
    assert fingerprints(page) != before
    expect(page.locator(".rh-fingerprints")).to_contain_text(fingerprints(page)[1])


def test_the_grid_can_be_stopped_between_labs_is_then_not_counted_and_goes_back(counted_scene):
    page = counted_scene()
    before, box = fingerprints(page), page.get_by_label("The grid").bounding_box()
    assert len(set(before)) == 1
    page.mouse.move(box["x"] + 10, box["y"] + 100)
    page.mouse.down()
    for across in range(20, int(box["width"]), 10):
        page.mouse.move(box["x"] + across, box["y"] + 100)
        if len(set(fingerprints(page))) > 1:
            break
    page.mouse.up()
    assert len(set(fingerprints(page))) == 2
    assert not set(before) & set(fingerprints(page))
    expect(page.get_by_role("status", name="Agreement")).not_to_contain_text("%")
    expect(page.get_by_text("Moved by hand, not counted")).to_be_visible()
    page.get_by_role("button", name="Put the grid back").click()
    assert fingerprints(page) == before
    expect(page.get_by_role("status", name="Agreement")).to_contain_text("measured on 3 pairs")


@pytest.mark.parametrize("how", ["keys", "touch"])
def test_every_drag_works_by_keys_and_by_touch(counted_scene, how):
    page = counted_scene(step="map", has_touch=True)
    touch = page.context.new_cdp_session(page)
    for name, choice in (("coordinates", "parts"), ("The grid", "shift"), ("map's dot", "batches")):
        before, part = page.evaluate("player.state().widget"), page.get_by_label(name)
        if how == "keys":
            part.press("ArrowLeft")
        else:
            box = part.bounding_box()
            for kind, share in (("touchStart", 0.6), ("touchMove", 0.3), ("touchEnd", None)):
                at = share and {"x": box["x"] + share * box["width"], "y": box["y"] + 9}
                touch.send(
                    "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [at] * bool(at)}
                )
        page.wait_for_function(
            "([choice, before]) => `${player.state().widget[choice]}` !== `${before[choice]}`",
            arg=[choice, before],
        )
    expect(page.locator(".rh-player")).to_have_attribute("data-step-id", "map")


def test_a_second_player_shows_what_was_dragged_in_the_first(counted_scene):
    page = counted_scene()
    page.get_by_role("slider", name="Grid length L").press("Home")
    assert page.evaluate("""() => {
        const copy = player.preview(document.body.appendChild(document.createElement("div")));
        copy.restore(player.state());
        copy.seek(player.timeline.index, 1);
        return copy.svg() === player.svg() && copy.words() === player.words();
    }""")


def test_every_address_of_the_release_opens_the_nearest_step(open_scene):
    released = {
        "labs": ["surprise"],
        "samples": ["first", "first", "surprise"],
        "batches": ["first", "many"],
        "average": ["gather", "close"],
        "projection": ["turn", "turn"],
        "rounding": ["grid", "grid", "grid", "snap", "snap"],
        "verdict": ["verdict", "verdict"],
    }
    page = open_scene(query="?stage=samples")
    expect(page.locator(".rh-player")).to_have_attribute("data-step-id", "first")
    for stage, steps in released.items():
        for number, step in enumerate(steps, 1):
            page.evaluate(
                """(query) => {
                    player.seek(-1, 1);
                    history.replaceState(null, "", query);
                    player.open();
                    player.refresh();
                }""",
                f"?stage={stage}&step={number}",
            )
            expect(page.locator(".rh-player")).to_have_attribute("data-step-id", step)
    page.evaluate(f"player.seek({PLACES['snap']}, 1)")
    page.reload()
    expect(page.locator(".rh-player")).to_have_attribute("data-step-id", "snap")


def test_photographs_and_models_are_drawn_as_images(open_scene):
    page = open_scene(CASES["clothes"], "surprise")
    images = ElementTree.fromstring(page.evaluate("player.svg()")).findall(".//{*}image")
    labs = len(fingerprints(page))
    photos, ordinary, ours = np.split([each.get("href") for each in images], [-2 * labs, -labs])
    assert len(set(photos)) == len(photos) >= 4 * labs
    assert (len(set(ordinary)), len(set(ours))) == (labs, len(set(fingerprints(page))))


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing(counted_scene, theme):
    page = counted_scene(step="map", color_scheme=theme)
    page.add_script_tag(path=AXE)
    assert page.evaluate("async () => (await axe.run()).violations") == []


OVERLAPPING_WORDS = """() => {
  const copy = document.body.appendChild(document.createElement("div"));
  copy.innerHTML = player.svg();
  // Shorter words are the labs' letters, which lie where the labs do.
  const drawn = [...copy.querySelectorAll("text")]
    .filter((text) => text.textContent.length > 3 && getComputedStyle(text).opacity > 0.5)
    .map((text) => [text.textContent, text.getBoundingClientRect()]);
  copy.remove();
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 3
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.4 * Math.min(a.height, b.height);
  return drawn.flatMap(([words, box], i) => drawn.slice(0, i)
    .filter(([other, its]) => other !== words && overlap(box, its))
    .map(([other]) => [other, words]));
}"""


@pytest.mark.parametrize("name", ["alon-klartag", "plane", "clothes", "wide"])
@pytest.mark.parametrize("size", [(1280, 560), (390, 844)])
def test_no_label_covers_another(open_scene, name, size):
    page = open_scene(CASES[name], viewport={"width": size[0], "height": size[1]})
    for step, place in PLACES.items():
        page.evaluate(f"player.seek({place}, 1)")
        assert page.evaluate(OVERLAPPING_WORDS) == [], step
