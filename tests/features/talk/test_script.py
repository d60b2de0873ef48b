import base64
import io
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image

from replhalf_core.features.talk.computing.files import Uploads
from replhalf_core.features.talk.computing.mistakes import TalkError
from replhalf_core.features.talk.computing.script import parse_talk, read_talk
from replhalf_core.features.talk.computing.writing import slide_text, with_slide
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.measurement.settings import Settings

MARKUP = "<img src=x onerror=alert(1)>"


def block(*lines):
    """Its first name is on line 2."""
    return "\n".join(["```replhalf", *lines, "```", ""])


@pytest.fixture
def png():
    file = io.BytesIO()
    Image.new("RGB", (4, 3), "teal").save(file, "PNG")
    return file.getvalue()


def test_slides_have_headlines_bodies_notes_and_pictures():
    talk = parse_talk(
        "---\ntitle: No\nspeaker: 1.10\nminutes: 12\n---\n<!-- Hello -->\n---\n"
        "# Why $x$?\nText <!-- aside --> goes on\n---\n"
        "<!--\n  One\n\n  ---\n\n  Two\n-->\n" + block("show: count", "preset: digits", "rho: 0.2")
    )
    assert (talk.title, talk.speaker, talk.minutes) == ("No", "1.10", 12)
    assert talk.notes == "<p>Hello</p>\n"
    words, picture = talk.slides
    assert words.title == "Why x?"
    assert "<mi>x</mi>" in words.headline
    assert (words.body, words.notes) == ("<p>Text  goes on</p>\n", "<p>aside</p>\n")
    assert "<p>Two</p>" in picture.notes
    assert picture.show.settings == Settings(data="digits", rho=0.2)


def test_windows_line_ends_and_a_byte_order_mark_change_nothing(tmp_path):
    text = "---\ntitle: Ü\n---\n# A\n<!-- b -->\n---\n" + block("show: bounds")
    (tmp_path / "a.md").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_talk(tmp_path / "a.md") == parse_talk(text)


@pytest.mark.parametrize("last", ["Text", "- Item", "> Quote", "$$|x|$$", "a | b", "a|b\n-|-\n1|2"])
def test_three_dashes_end_a_slide_whatever_stands_above_them(last):
    assert [slide.title for slide in parse_talk(f"# A\n{last}\n---\n# B").slides] == ["A", "B"]


def test_prices_are_not_mathematics_and_code_is_not_a_picture():
    (slide,) = parse_talk("From $5 to $10.\n````\n```replhalf\nshow: x\n```\n---\n````").slides
    assert "From $5 to $10." in slide.body
    assert slide.show is None


@pytest.mark.parametrize(
    "text",
    [
        f"# {MARKUP}",
        f"{MARKUP}\n\n<script>alert(1)</script>",
        f"# A\n<!-- {MARKUP} -->",
        f"$\\text{{{MARKUP}}}$",
        "$\\text{&lt;img src=x&gt;}$",
        "$\\href{javascript:alert(1)}{x}$ $\\style{background:url(//x)}{y}$",
        "[here](javascript:alert(1))",
    ],
)
def test_the_speakers_text_stays_text(text):
    class Tags(HTMLParser):
        def handle_starttag(self, tag, attributes):
            found.extend([tag, *dict(attributes)])

    found, (slide,) = [], parse_talk(text).slides
    Tags().feed(slide.headline + slide.body + slide.notes)
    assert not {"img", "script", "href", "style", "onerror"} & set(found)


@pytest.mark.parametrize(
    ("text", "line", "remedy"),
    [
        ("", 1, "Write a slide"),
        ("---\n# A\n---\n# B", 1, "Delete it"),
        ("---\ntitle: A\nspeeker: B\n---", 3, "Did you mean speaker?"),
        ("---\nspeaker: B\ntitle: A: the story\n---", 3, "quotes round a value"),
        ("---\ntitle: A\ntitle: B\n---", 3, "also on line 2"),
        ("---\ntitle: {a: b}\n---", 2, "cannot be nested"),
        ("---\ntitle: A\nurl: javascript:x\n---", 3, "such as https://"),
        ("---\ntitle: A\nminutes: soon\n---", 3, "from 1 to 600"),
        ("\n---\ntitle: A\n---\n# B", 3, "on line 1"),
        ("# A\n\n<!-- note\n---\n# B\n<!-- more -->", 3, "End it with -->"),
        ("# A\n\nText\nmore <!-- note", 4, "End it with -->"),
        ("# A\n```replhalf\nshow: count\n---\n" + block("show: bounds"), 2, "never closed"),
        ("# A\n```replhalf\nshow: count\n", 2, "never closed"),
        ("# A\n```\nshow: count\n```", 2, "```replhalf"),
        ("# A\n\nOne\nand $\\frac{a$ two", 4, "Pair each {"),
        ("# A\n\n$$\\myownmacro x$$", 3, "\\myownmacro, which is not known"),
        ("# A\n<!--\nOne\n$\\frac{a}$\n-->", 4, "lacks an argument"),
        ("# A\n\n![](https://example.org/a.png)", 3, "Save this one beside the talk"),
        ("# A\n\n![](notes.txt)", 3, "Use one of png"),
        (block("d: 3"), 1, "Add show:"),
        (block("show: walktrough"), 2, "Did you mean walkthrough?"),
        (block("show: count", "tau: 2"), 3, "from 0.05 to 0.9"),
        (block("show: count", "stage: rounding"), 3, "no meaning in show: count"),
        (block("show: count", "batch_size: 9"), 3, "Did you mean batch-size?"),
        (block("show: count", "data: digts"), 3, "Did you mean digits?"),
        (block("show: count", "classes: a"), 3, "is for real data"),
        (block("show: count", "label: y"), 3, "Give data: FILE"),
        (block("show: count", "samples: 9", "batches: 9"), 2, "only one of them"),
        (block("show: walkthrough", "stage: round"), 3, "Did you mean rounding?"),
        (block("show: walkthrough", "steps: 2"), 3, "Give stage:"),
        (block("show: walkthrough", "pair: best"), 3, "typical"),
        (block("show: lesson"), 1, "needs chapter:"),
        (block("show: lesson", "chapter: 9"), 3, "from 1 to 8"),
        (block("show: tradeoffs", "question: why"), 3, "Use one of L, batches"),
        (block("show: compare", "learners: svm, nets"), 3, "Did you mean net?"),
        (block("show: lab"), 2, "Add address:"),
        (block("show: lab", "address: lab.html"), 3, "Give a web address"),
        (block("show: count") + block("show: bounds"), 4, "Put --- before"),
    ],
)
def test_a_mistake_names_its_line_and_the_remedy(text, line, remedy):
    with pytest.raises(TalkError) as refusal:
        parse_talk(text)
    assert remedy in str(refusal.value)
    assert refusal.value.line == line


def test_the_command_finds_images_and_tables_from_the_talks_folder(tmp_path, png):
    (tmp_path / "my figures").mkdir()
    (tmp_path / "my figures/é.png").write_bytes(png)
    rows = (f"{x},{'ab'[x > 0]}" for x in np.arange(-9.5, 10).tolist())
    (tmp_path / "rows.csv").write_text("\n".join(["x,kind", *rows]))
    (tmp_path / "a.md").write_text(
        "Words\n\n![A plot](<my figures/é.png>)\n---\n"
        + block("show: count", "data: rows.csv", "label: kind", "classes: b, a"),
        encoding="utf-8",
    )
    image, table = read_talk(tmp_path / "a.md").slides
    assert image.body == "<p>Words</p>\n"
    assert base64.b64encode(png).decode() in image.images
    assert set(table.show.settings.table.class_names) == {"a", "b"}


def test_the_page_reads_uploads_and_never_the_disk(tmp_path, png, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.png").write_bytes(png)
    (tmp_path / "a.csv").write_text("x,y\n1,a\n2,b\n")
    for name in ("a", tmp_path / "a", f"../{tmp_path.name}/a"):
        with pytest.raises(TalkError, match="was uploaded"):
            parse_talk(f"# A\n<!-- ![]({name}.png) -->", Uploads())
        with pytest.raises(TalkError, match="reads no table"):
            parse_talk(block("show: count", f"data: {name}.csv"), Uploads())
    assert "image/png" in parse_talk("![](figures/b.png)", Uploads({"b.png": png})).slides[0].images
    with pytest.raises(TalkError, match="does not hold PNG"):
        parse_talk("![](b.png)", Uploads({"b.png": b"words"}))


@pytest.mark.parametrize(
    "settings",
    [
        *(preset.settings for preset in PRESETS.values()),
        Settings(
            data="iris", classes="setosa,virginica", jitter=False, rounding="codebook", seed=7
        ),
    ],
)
def test_a_view_that_is_added_reads_back_as_itself(settings):
    text = with_slide("# A\nText", slide_text("walkthrough", settings, 3, "rounding"))
    _, added = parse_talk(text).slides
    assert (added.show.settings, added.show.pair, added.show.stages) == (settings, 3, ["rounding"])


def test_the_labs_address_comes_from_the_block_the_file_or_the_caller():
    lab = block("show: lab", "round: 3")
    links = [
        parse_talk(text, lab="https://c.example/").slides[0].show.link
        for text in (lab.replace("round", "address: http://a.example\nround"),
                     f"---\nlab: https://b.example/x.html\n---\n{lab}", lab)
    ]  # fmt: skip
    assert links == [
        "http://a.example/lab.html?seed=3",
        "https://b.example/x.html?seed=3",
        "https://c.example/lab.html?seed=3",
    ]
