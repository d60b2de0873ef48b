"""The scene by itself, opened from disk: it is true, and it answers under the hand."""

import io
import itertools
import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from replhalf_core import Settings, measure
from replhalf_core.features.walkthrough.computing.storyboard import STORYBOARD
from replhalf_core.features.walkthrough.pictures import scene_stages
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.ladder import ladder_of
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.player import standalone_html
from replhalf_core.player.deck import Deck
from replhalf_core.runtime.workers import no_tick
from tests.javascript import exports_script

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
    "far drift": replace(SMALL, drift=45),
    **{
        f"without {step}": replace(SMALL, without=step, k=5, turn=10)
        for step in ("batches", "projection", "rounding", "sharing", "randomness")
    },
}
EVERY_RUN = {
    **{name: each.settings for name, each in PRESETS.items()},
    **{name: each for name, each in CASES.items() if name != "three to two"},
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
    return page.evaluate("player.live.widget.fingerprints()")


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
            model = its.models(0, run, 1, no_tick)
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
def test_every_frame_of_the_data_s_turn_is_a_true_view(open_scene, name):
    frames = np.array(
        open_scene(CASES[name]).evaluate("""Array.from({ length: 21 }, (_, i) =>
            player.live.widget.situation.views.dataTurn.at(i / 20).map((axis) => [...axis]))""")
    )
    assert np.allclose(frames @ frames.swapaxes(-1, -2), np.eye(2))
    assert np.abs(np.diff(frames, axis=0)).max() < 0.3
    assert frames[0, 0] == pytest.approx(prepare(CASES[name]).population.w_star)


def test_the_result_rings_every_mistake_on_the_side_where_the_model_puts_it(open_scene):
    settings = replace(SMALL, L=2.0)
    experiment, page = prepare(settings), open_scene(settings, "verdict")
    weights = experiment.models(0, 0, 1, no_tick).weights[0]
    points, labels = page.evaluate(
        "[player.live.widget.situation.labs.points.map((p) => [...p]), player.live.widget.record.labels]"  # noqa: E501
    )
    scores = np.dot(points, weights)
    wrong = scores[scores * labels <= 0]
    drawn = json.loads(page.evaluate(DRAWN))
    rings = [mark["x"] for mark in drawn["marks"] if mark["isHollow"]][-len(wrong) :]
    boundary = drawn["onLines"][-2]
    assert len(wrong) > 0
    assert np.sign(np.subtract(rings, boundary)).tolist() == np.sign(wrong).tolist()
    assert f"{len(wrong)} of these {len(labels)} on the wrong side (ringed)" in drawn_words(page)


def said_at_each_step(page):
    """The caption, and the text alternative, which holds the picture's words."""
    return {
        step: page.evaluate(
            """(place) => {
                player.seek(place, 1);
                return `${player.words()} ${player.screen.canvas.getAttribute("aria-label")}`;
            }""",
            place,
        )
        for step, place in PLACES.items()
        if step != "map"
    }


@pytest.mark.parametrize("name", EVERY_RUN)
def test_every_sentence_is_true_of_its_run(open_scene, name):
    settings = EVERY_RUN[name]
    experiment, page = prepare(settings), open_scene(settings)
    said, labs = said_at_each_step(page), range(len(fingerprints(page)))
    everything, seeds = " ".join(said.values()), experiment.plan.draws_per_pair
    models = [experiment.models(0, run, seeds, no_tick) for run in labs]
    different = [len({lab.weights[seed].tobytes() for lab in models}) for seed in range(seeds)]
    averages = np.array([experiment.summary(0, run, no_tick) for run in labs])
    averages /= np.linalg.norm(averages, axis=1, keepdims=True)
    degrees = np.degrees(np.arccos(np.clip(averages @ averages.T, -1, 1)))
    error = experiment.errors(models[0].weights[:1], 0)[0]
    is_projected = experiment.averaging.steps.has_matrix

    for step in ("surprise", "snap", "verdict"):
        assert ("1 identical model" in said[step]) == (different[0] == 1)
        if len(labs) > 2 and settings.without != "randomness":
            assert (
                f"all {len(labs)} at once agree in {different.count(1)} of {seeds:,}" in said[step]
            )
    assert f"error {error:.1%}" in said["surprise"].rpartition("This method")[2]
    assert f"{'✓✗'[int(error > experiment.error_target)]} {error:.1%} of new" in said["verdict"]
    (apart,) = re.findall(r"up to\.? ([\d.]+)°", said["close"])
    assert float(apart) == pytest.approx(degrees.max(), rel=0.05, abs=1e-4)
    assert ("lab B's data" in said["close"]) == bool(settings.drift)
    if settings.without == "sharing":  # Each lab's own projection parts them.
        assert "close, not yet" not in said["turn"] + said["grid"]
    false_here = {
        r"[0-9a-f]{16}": True,
        r"close, (but|not yet)": degrees.max() > 15,
        r"stay close": degrees[0, 1] > 15,
        r"times closer": settings.drift or settings.without == "batches",
        r"\bseed|random (mix|way|thresholds)": settings.without == "randomness",
        r"the same (proj|random|for)|all (labs )?share|shared seed": settings.without == "sharing",
        r"projected|\bmix": not is_projected,
        r"fewer|only \d+ chances": experiment.averaging.steps.k == experiment.population.d,
        r"grid point|threshold": settings.without == "rounding",
        r"left room": error > experiment.error_target or not experiment.population.has_margin,
        r"all head for one|gives all|now hold exactly": different[0] > 1,
    }
    assert [
        claim for claim in false_here if false_here[claim] and re.search(claim, everything)
    ] == []


def test_a_setting_that_was_dragged_to_borrows_no_figure_from_the_one_that_was_run(open_scene):
    page = open_scene()
    page.get_by_role("slider", name="Grid length L").press("End")
    assert not re.search("reruns|of new points", " ".join(said_at_each_step(page).values()))


def test_the_map_tells_a_cell_that_was_not_counted_from_one_where_no_labs_agree(counted_scene):
    page = counted_scene(step="map")
    assert "Not counted" not in drawn_words(page)
    corner = """() => {
        player.refresh();
        const { across, up } = player.live.widget.places.map;
        const { context } = player.screen.painter;
        return context.getImageData(across[0] + 6, up[0] + 4, 1, 1).data[3];
    }"""
    page.evaluate("""() => {
        const { counts, sizes, rounding } = player.live.widget.record;
        window.cell = `${sizes[0]}/${rounding.values[0]}`;
        counts[cell].agreement = 0;
    }""")
    assert page.evaluate(corner) > 128
    page.evaluate("delete player.live.widget.record.counts[cell]")
    assert page.evaluate(corner) == 0
    assert "Not counted" in drawn_words(page)


def test_forced_colours_leave_the_picture_its_own_paper(open_scene):
    page = open_scene(step="grid", forced_colors="active", color_scheme="dark")
    page.evaluate("player.setTheme('light')")
    picture = Image.open(io.BytesIO(page.locator("canvas").screenshot())).convert("L")
    assert np.median(picture) == 255
    assert np.min(picture) < 60


def test_captions_claim_no_margin_that_is_missing_and_name_the_solver_that_ran(open_scene):
    caption = open_scene(CASES["no margin"], "verdict").locator(".rh-caption")
    expect(caption).to_contain_text("no margin between its classes")
    expect(caption).not_to_contain_text("left room")
    page = open_scene(CASES["box"], "surprise")
    said = " ".join([*drawn_words(page), page.locator(".rh-caption").inner_text()])
    assert ("SGD" in said, "SVM" in said, "Alon" in said) == (True, False, False)


def test_ordinary_models_in_the_plane_are_close_and_all_different(open_scene):
    words = drawn_words(open_scene(CASES["plane"], "surprise"))
    assert "Ordinary training (SVM): 12 labs, 12 different models" in words


def test_a_pair_that_fails_shows_the_coordinate_where_it_parted(open_scene):
    settings = replace(SMALL, batches=2)
    experiment = prepare(settings)
    vertices = (
        [experiment.models(pair, run, 1, no_tick).identity[0] for run in (0, 1)]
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
    expect(page.get_by_role("status", name="Agreement")).to_contain_text("measured on too few runs")


@pytest.mark.parametrize("how", ["keys", "touch"])
def test_every_drag_works_by_keys_and_by_touch(counted_scene, how):
    page = counted_scene(has_touch=True)
    touch = page.context.new_cdp_session(page)
    for name, choice in (("The grid", "shift"), ("map's dot", "batches")):
        step = "map" if choice == "batches" else "snap"
        page.evaluate(f"player.seek({PLACES[step]}, 1)")
        before, part = (
            page.evaluate("player.state().widget"),
            page.get_by_role("application", name=name),
        )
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
        expect(page.locator(".rh-player")).to_have_attribute("data-step-id", step)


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


#: What the scene draws at this moment, in order: words, large dots, thick lines' pixels and images.
DRAWN = """() => {
  const { room, painter: screen } = player.screen;
  const drawn = { words: [], marks: [], onLines: [], images: [] };
  let [order, clip] = [0, null];
  const isInView = (x, y) => !clip || (x > clip.left && x < clip.left + clip.width
    && y > clip.top && y < clip.top + clip.height);
  const painter = {
    cell() {},
    clipped(rect, draw) {
      clip = rect;
      draw();
      clip = null;
    },
    measure: (words, type) => screen.measure(words, type),
    bitmap: (_, { left, top, width, height }) => drawn.images.push(
      { x: left + width / 2, y: top + height / 2, half: [width / 2, height / 2], order: order++ }),
    path([x, y, farX, farY], closed, { stroke, width, opacity }) {
      if (!stroke || closed || width < 0.125 * room.em || opacity < 0.5) return;
      const steps = Math.ceil(Math.hypot(farX - x, farY - y) / 6);
      const along = Array.from({ length: steps }, (_, i) =>
        [x + ((farX - x) * i) / steps, y + ((farY - y) * i) / steps]);
      drawn.onLines.push(...along.filter(([x, y]) => isInView(x, y)).flat());
    },
    circle(x, y, radius, { fill, opacity }) {
      if (radius > 0.29 * room.em && opacity > 0.5 && isInView(x, y))
        drawn.marks.push({ x, y, half: [radius, radius], isHollow: !fill, order: order++ });
    },
    text(text, x, y, type) {
      const half = [screen.measure(text, type) / 2, 0.45 * type.size];
      x += half[0] * { left: 1, center: 0, right: -1 }[type.align ?? "left"];
      // Single letters name the labs, and lie on their dots.
      if (text.length > 1 && (type.opacity ?? 1) > 0.5)
        drawn.words.push({ text, x, y, half: type.upright ? half.reverse() : half });
    },
  };
  player.live.widget.paint({ painter, colours: player.colours, em: room.em }, room, false);
  return JSON.stringify({ ...drawn, size: [room.width, room.height] });
}"""


def covers(a, b):
    return all(
        abs(a[side] - b[side]) < a["half"][i] + b["half"][i] - 1 for i, side in enumerate("xy")
    )


def hidden_things(drawn):
    words, size, lines = drawn["words"], drawn["size"], np.reshape(drawn["onLines"], (-1, 2))
    for a, b in itertools.combinations(words, 2):
        if covers(a, b):
            yield a["text"], b["text"]
    for word in words:
        middle, half = np.array([word["x"], word["y"]]), np.array(word["half"])
        if np.any(middle - half < -1) or np.any(middle + half > np.add(size, 1)):
            yield word["text"], "the edge"
        if any(covers(word, mark) for mark in drawn["marks"]):
            yield word["text"], "a dot"
        if np.all(np.abs(lines - middle) < half, axis=1).any():
            yield word["text"], "a boundary"
    for ring, image in itertools.product(drawn["marks"], drawn["images"]):
        if ring["isHollow"] and image["order"] > ring["order"] and covers(image, ring):
            yield "an image", "a ring"


@pytest.mark.parametrize("name", [*PRESETS, "far drift", "wide", "without sharing", "the map"])
def test_no_label_hides_another_or_what_it_names(open_scene, counted_scene, name):
    page = counted_scene() if name == "the map" else open_scene(EVERY_RUN[name])
    hidden = []
    for width, height in ((1280, 560), (1920, 1080), (800, 600), (360, 740)):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("player.resize()")
        for step, place in PLACES.items():
            page.evaluate(f"player.seek({place}, 1)")
            hidden += [
                (width, step, *each) for each in hidden_things(json.loads(page.evaluate(DRAWN)))
            ]
    assert hidden == []


def test_the_models_of_one_picture_get_badges_of_different_colours_and_symbols(browser):
    alike = [f"{0:012x}{lab:04x}" for lab in range(13)]
    with browser.new_page() as page:
        page.add_script_tag(content=exports_script("player/js/badge.js"))
        drawn = page.evaluate("(all) => all.map(distinctBadges(all))", [*alike, alike[5]])
        badges = page.evaluate("(all) => all.map(badgeOf)", drawn)
    assert (drawn[0], drawn[5]) == (alike[0], drawn[-1])
    assert [len({badge[part] for badge in badges}) for part in ("colour", "symbol")] == [13, 13]
