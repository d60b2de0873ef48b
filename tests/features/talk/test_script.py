import base64
import io
import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from replhalf_core.features.talk.computing import files, limits, slides
from replhalf_core.features.talk.computing.files import Folder, Uploads
from replhalf_core.features.talk.computing.mistakes import TalkError
from replhalf_core.features.talk.computing.script import parse_talk, read_text
from replhalf_core.measurement.settings import Settings

SAMPLES = Path(__file__).with_name("samples")
UPLOADED = {name: files.Image(name[0], 9) for name in ("a.png", "b.png", "my plot.png")}
MARKUP = "<img src=x onerror=alert(1)>"


def block(*lines):
    """Its first name is on line 2."""
    return "\n".join(["```replhalf", *lines, "```", ""])


def read_talk(path):
    return parse_talk(read_text(path), Folder(path.parent))


def sample(name):
    return parse_talk(read_text(SAMPLES / f"{name}.md"), Uploads(UPLOADED))


def formulas_in(html):
    return re.findall(r'<annotation encoding="application/x-tex">(.*?)</annotation>', html, re.S)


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
            assert "url(" not in dict(attributes).get("style", "")

    found, (slide,) = [], parse_talk(text).slides
    Tags().feed(slide.headline + slide.body + slide.notes)
    assert not {"img", "script", "href", "onerror"} & set(found)


@pytest.mark.parametrize(
    ("text", "line", "remedy"),
    [
        ("", 1, "Write a slide"),
        ("---\n# A\n---\n# B", 1, "Delete it"),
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
        ("# A\n\nOne\nand $\\frac{a$ two", 4, "pair each {"),
        ("# A\n\n$$\\myownmacro x$$", 3, "sequence: \\myownmacro"),
        ("# A\n<!--\nOne\n$\\frac{a}$\n-->", 4, "their arguments"),
        ("# A\n\n![](https://example.org/a.png)", 3, "Save this one beside the talk"),
        ("# A\n\n::: notes\nPrivate\n---\n# B", 3, "End it with a line of :::"),
        ("# A\n\n<aside class='notes'>\nPrivate", 3, "End it with </aside>"),
        ("# A\n$\\includegraphics{a.png}$", 2, "is not mathematics"),
        ("# A\n$" + "{" * 2000 + "}" * 2000 + "$", 2, "cannot be set"),
        ("".join(f"{'  ' * n}- a\n" for n in range(40)), 21, "Indent this line less"),
        ("---\ntitle: A <!-- Private -->\n---", 2, "a note's marker"),
        ("# A\n\n$$\na <!-- Private -->\n$$", 4, "a note's marker"),
        ("# A\n\n    Note: Private", 3, "a note's marker"),
        ("# A\n:: notes\nPrivate\n:::", 2, "a note's marker"),
        ("# A\n<aside class=note>Private</aside>", 2, "a note's marker"),
        ("# A\n::: {.content-hidden}\nPrivate\n:::", 2, "hidden text"),
        ("# A\n```{r}\nPrivate\n---\n# B", 2, "never closed"),
        ("# A\n<div hidden>Private</div>", 2, "hidden text"),
        ('# A\n## Private {visibility="hidden"}', 2, "hidden text"),
        ("# A\n---\nhide: true\n\n---\n# Private", 3, "hidden text"),
        ("---\ntitle: A\ntheme: drak\n---", 3, "light, dark"),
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
        (block("show: lesson"), 2, "needs chapter:"),
        (block("show: lesson", "chapter: 10"), 3, "from 1 to 9"),
        (block("show: tradeoffs", "question: why"), 3, "Use one of d, L, batches"),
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
    talk = read_talk(tmp_path / "a.md")
    image, table = talk.slides
    assert image.body == "<p>Words</p>\n"
    ((key, held),) = talk.images.items()
    assert f'src="image:{key}"' in image.images
    assert held.uri == f"data:image/png;base64,{base64.b64encode(png).decode()}"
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
    assert "image:b" in parse_talk("![](figures/b.png)", Uploads(UPLOADED)).slides[0].images


def test_two_images_of_one_name_are_never_taken_for_one(tmp_path):
    text = "![](a/b.png)\n---\n![](c/b.png)\n---\n![](a/b.png)"
    with pytest.raises(TalkError, match=r"^Line 3: .*different names[^\n]*$"):
        parse_talk(text, Uploads(UPLOADED))
    for folder, colour in (("a", "red"), ("c", "blue")):
        (tmp_path / folder).mkdir()
        Image.new("RGB", (4, 3), colour).save(tmp_path / folder / "b.png")
    talk = parse_talk(text, Folder(tmp_path))
    first, second, third = (slide.images for slide in talk.slides)
    assert first == third != second
    assert len(talk.images) == 2
    (tmp_path / "a/b.png").write_text("words")
    with pytest.raises(TalkError, match="does not hold PNG"):
        parse_talk(text, Folder(tmp_path))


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


@pytest.mark.parametrize(
    "note",
    [
        "::: notes\nPrivate\n:::",
        ":::: {.notes}\n::: aside\nAnd\n:::\n\n---\n\nPrivate\n::::",
        "Note: Private",
        "Notes:\nAnd\n\n- Private",
        '<aside class="notes">Private</aside>',
        "<aside data-markdown class='notes'>\nAnd\n\nPrivate\n</aside>",
    ],
)
@pytest.mark.parametrize("above", ["Shown", "Shown\n", "- Shown", "> Shown", "Shown|\n-|"])
def test_every_form_of_notes_stays_off_the_slide(note, above):
    talk = parse_talk(f"# A\n{above}\n{note}\n{block('show: bounds')}---\n# B")
    first, second = talk.slides
    assert "Private" in first.notes
    assert re.sub("<.*?>", "", first.body).strip() == "Shown"
    assert (first.show.kind, second.title, second.notes) == ("bounds", "B", "")
    # Where slide text could have gone into the notes, the speaker is told.
    assert len(talk.remarks) == (note.startswith("Note") or "---" in note)


def test_notes_before_the_first_slide_are_kept_where_there_is_no_title_slide():
    assert parse_talk("<!-- Hello -->\n---\n# A").slides[0].notes == "<p>Hello</p>\n"


@pytest.mark.parametrize(
    ("name", "titles", "notes", "ignored"),
    [
        ("fenced_notes", ["Why round?"], "<p>Skip this if the chair looks cross.</p>\n", None),
        ("headings_only", ["Why round?", "The price", "The gain"], "", None),
        ("slide_settings", ["Why round?", "The price"], "", (6, "a slide's settings")),
        ("heading_nbsp", ["Why round?"], "", None),
        ("directive_comments", ["Why round?"], "<p>_class: invert</p>\n<p>Pause here.</p>\n", None),
        ("foreign_front_matter", ["Why round?"], "", (2, "marp, paginate")),
    ],
)
def test_a_file_from_another_program_gives_the_slides_that_were_meant(name, titles, notes, ignored):
    talk = sample(name)
    assert [slide.title for slide in talk.slides] == titles
    assert (talk.slides[0].body, talk.slides[0].notes) == ("<p>Two labs, one model.</p>\n", notes)
    named = [(line, ignored[1] in text) for line, text in talk.remarks]
    assert named == ([(ignored[0], True)] if ignored else [])
    assert talk.speaker == ("Sam Example" if name == "foreign_front_matter" else "")


@pytest.mark.parametrize(
    "hidden",
    [
        "---\ndisabled: true # For now.\nlayout: center\n---\n# Private\n# Private too",
        '# Private {.smaller visibility="hidden"}\n<!-- Private -->',
        '---\n<!-- .slide: data-visibility="hidden" -->\n# Private',
        "---\nname: spare\nexclude: true\n# Private",
        "```{python}\nPrivate\n```",
        "```{r, echo=TRUE}\n#| include: false\nPrivate\n```",
    ],
)
def test_what_is_marked_hidden_is_nowhere_in_the_talk(hidden):
    talk = parse_talk(f"# A\n{hidden}\n---\n# B\n```{{r echo=T}}\nShown\n```")
    assert [slide.title for slide in talk.slides] == ["A", "B"]
    assert "Private" not in repr(talk)
    assert "Shown" in talk.slides[1].body


@pytest.mark.parametrize(
    ("name", "titles", "lines"),
    [
        ("hidden_slide", ["Shown"], [6, 9]),
        ("hidden_chunk", ["Results"], [7, 13, 15]),
        ("remark_properties", ["Opening", ""], [6, 13]),
        ("marp_note_line", ["The bound"], [2, 6]),
        ("hedgedoc_type", ["Why round?"], [3]),
    ],
)
def test_another_programs_talk_builds_with_a_remark_on_each_difference(name, titles, lines):
    talk = sample(name)
    assert [slide.title for slide in talk.slides] == titles
    assert sorted(line for line, _ in talk.remarks) == lines
    assert "for the room" not in repr(talk)


def test_a_hidden_headline_hides_only_its_own_slide():
    assert [each.title for each in parse_talk("## A {.hidden}\nText\n## B").slides] == ["B"]


def test_every_mistyped_note_stops_the_build():
    with pytest.raises(TalkError) as refusal:
        sample("mistyped_notes")
    marked = [line for line, text in refusal.value.messages if "a note's marker" in text]
    assert marked == [2, 6, 11, 15, 21]


def test_a_misspelt_setting_is_ignored_with_its_likely_name():
    ((line, text),) = parse_talk("---\ntitle: A\nspeeker: B\n---").remarks
    assert (line, text) == (3, "these settings are ignored: speeker. Did you mean speaker?")


def test_quartos_nested_header_and_a_foreign_theme_take_one_note():
    talk = parse_talk(
        "---\ntitle: A\nauthor:\n  - name: Ann\n    orcid: 1\n  - name: Bo\ntheme: gaia\n"
        "format:\n  revealjs:\n    logo: a.png\nthis-years-option: 1\n---\n## B\n## C"
    )
    assert (talk.speaker, talk.theme, len(talk.slides)) == ("Ann, Bo", None, 2)
    ((_, text),) = talk.remarks
    assert all(name in text for name in ("theme", "format", "this-years-option"))


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ((SAMPLES / "formula_blank_line.md").read_text(), r"\sum_{b=1}^{B} w_b"),
        ("Words\n$$\na\n\nb\n$$\nmore", "a\n\nb"),
        ("Words $$a\n$$\n\n$$\nb\n$$", "a"),
        ("a|b\n-|-\n$|w|$|$P(x|y)$", "P(x|y)"),
        ("$|w|$|b\n-|-\n1|2", "|w|"),
        ("a|b\n-|-\n$\\|w\\|$|2", r"\|w\|"),
        ("$91% + x$", r"91\% + x"),
        ("$$\n91%\n+ x\n$$", "91\\%\n+ x"),
        (r"$\text{batch_size} \mbox{ in }$", r"batch\_size"),
        (r"$\arg\max_w f$", r"\arg\max"),
        (r"$$\begin{array}{c} a \\ \hline b \end{array}$$", r"\hline"),
    ],
)
def test_a_formula_is_set_whole(text, latex):
    talk = parse_talk(text)
    assert any(latex in each for each in formulas_in(talk.slides[0].body))
    assert "$" not in talk.slides[0].body
    assert talk.remarks == []


def test_prices_in_a_table_keep_their_cells():
    (slide,) = parse_talk("cost ($)|gain ($)\n-|-\n$5|$10").slides
    assert re.findall("<t[hd]>(.*?)<", slide.body) == ["cost ($)", "gain ($)", "$5", "$10"]


@pytest.mark.parametrize("title", ["The #1 problem", "#1 of 2", "!Important news", "&c and more"])
def test_a_title_is_taken_as_typed(title):
    assert parse_talk(f"---\ntitle: {title}\n---").title == title


def test_a_list_ten_deep_keeps_its_items_and_the_slides_after_it():
    deep, after = parse_talk("".join(f"{'  ' * n}- n{n}\n" for n in range(12)) + "---\n# B").slides
    assert (deep.body.count("<li>"), after.title) == (12, "B")


def test_an_image_on_its_own_line_is_large_with_its_caption_under_it():
    (slide,) = parse_talk("Look:\n![](a.png)\n*One*\n![](b.png)\nTwo", Uploads(UPLOADED)).slides
    assert slide.body == "<p>Look:\n</p>\n"
    assert re.findall(r"image:(\w).*?<figcaption>(.*?)</figcaption>", slide.images) == [
        ("a", "<em>One</em>"),
        ("b", "Two"),
    ]
    assert 'src="image:m" alt="Agreement"' in sample("image_name_with_space").slides[0].images


@pytest.mark.parametrize(
    ("text", "line", "remedy"),
    [
        ("One<br>two", 2, "Use Markdown"),
        ('One\n<div class="columns">', 3, "Use Markdown"),
        ("$$\na + b\n---\n# B\n$$c$$", 2, "or two $$"),
        ("So $x + y is", 2, "between two $"),
        ("<!-- a\n---\n# B\nc -->", 2, "close the note"),
        ("So $ x^2 $ it is", 2, "no space just inside"),
        (r"So \(x\) it is", 2, "between two $"),
        ("$$\na % and b\n+ c\n$$", 2, "write \\%"),
        ("```replhaf\nshow: count\n```", 2, "```replhalf"),
        ("```\nshow: count\n```", 2, "```replhalf"),
        ("```yaml\nshow: count\n```", 2, "```replhalf"),
        ("'''replhalf\nshow: count\n'''", 3, "```replhalf"),
        ("```\na\n---\n```python\nb\n```", 2, "End it with a line of ```"),
        ("---\ncolumns: 2\n---\n# B", 3, "are ignored"),
        (":::: {.columns}", 2, "Use Markdown"),
        ("#Heading", 2, "a space after the #"),
        ("a|b\n-|-\n1|2|3", 4, "Add a column"),
        ("a|b|c\n-|-\n1|2", 3, "as many cells"),
        ("- ![](a.png)", 2, "on a line of its own"),
        ("- a\n" * 25, 2, "Split it"),
        ("Note: a\n# B", 2, "all is notes"),
    ],
)
def test_what_would_be_shown_raw_or_lost_is_reported_and_the_talk_still_opens(text, line, remedy):
    (remark,) = parse_talk(f"# A\n{text}", Uploads(UPLOADED)).remarks
    assert (remark.line, remedy in remark.text) == (line, True)


@pytest.mark.parametrize(
    "text",
    [
        "a < b and c > d",
        "`<br>` and \\<b>",
        "From $5 to $10",
        "\\[1\\] #1",
        "<https://a.b>",
        "- Note: a",
        "**Note:** a",
        "Note\\: a",
        "a \\--> b -> `<!--`",
        "# `hide: true`",
        r"a \{.hidden} \<div hidden>",
    ],
)
def test_plain_text_draws_no_remark(text):
    assert parse_talk(text).remarks == []


def test_one_run_names_every_mistake_and_remark():
    def refuse(show):
        raise TalkError(show.line(), "refused")

    text = (
        "---\ntitel: A\nminutes: soon\n---\n$\\frac{a}$ <b>\n\n![](no.png)\n---\n"
        + block("show: count", "tau: 2", "rho: 9", "colour: red")
        + f"---\n{block('show: count')}"
    )
    with pytest.raises(TalkError) as refusal:
        parse_talk(text, check=refuse)
    assert [line for line, _ in refusal.value.messages] == [2, 3, 5, 5, 7, 11, 12, 13, 17]


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("$x$ " * limits.MOST_CHARACTERS, "300,000 characters"),
        ("$x$\n" * 10_001, "10,000 lines"),
        ("$x$\n---\n" * 301, "300 slides"),
        ("# $x$\n<!-- " + "$x$ " * 2000 + "-->", "2,000 formulas"),
        ("$" + "x" * 5001 + "$", "5,000 characters"),
        (("$" + "x" * 4000 + "$ ") * 21, "80,000 characters of formulas"),
    ],
    ids=["text", "lines", "slides", "formulas", "formula", "latex"],
)
def test_a_talk_past_a_limit_is_refused_before_any_formula_is_set(text, limit, monkeypatch):
    monkeypatch.setattr(slides, "typeset", lambda *_, **__: pytest.fail("It began to typeset."))
    with pytest.raises(TalkError, match=f"at most {limit}"):
        parse_talk(text)


def test_an_image_counts_once_towards_the_limit():
    uploads = Uploads({f"{key}.png": files.Image(key, 60_000_000) for key in "ab"})
    with pytest.raises(TalkError, match=r"^Line 5: a talk holds at most 100 MB"):
        parse_talk("![](a.png)\n---\n![](a.png)\n---\n![](b.png)", uploads)
