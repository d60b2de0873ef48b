import io
import re
import sys
import zipfile

import pptx
import pypdf
import pytest
from PIL import Image

from replhalf_core.cli import main
from replhalf_core.cli.talk import build_with_progress
from replhalf_core.features.talk.templates import template

TALK = """---
title: My <b>talk</b>
---
<!-- Welcome, $x^2$. -->
---
# A picture of mine
![Red](red.png)
---
# Ours, in two steps
```replhalf
show: lesson
chapter: 7
steps: unbiased, shared-thresholds
```
<!--
- Drag it.
- Then wait.
-->
"""


@pytest.fixture
def source(tmp_path):
    Image.new("RGB", (16, 9), (255, 0, 0)).save(tmp_path / "red.png")
    (tmp_path / "talk.md").write_text(TALK, encoding="utf-8")
    return tmp_path / "talk.md"


def build(source, name):
    assert main(["talk", str(source), "--out", str(source.with_name(name))]) == 0
    return source.with_name(name)


def test_a_template_is_written_but_never_over_a_speakers_work(tmp_path, capsys):
    words = ["talk", "--template", "15", "--out", str(tmp_path / "a.md")]
    assert main(words) == 0
    assert (tmp_path / "a.md").read_text(encoding="utf-8") == template(15)
    (tmp_path / "a.md").write_text("mine")
    assert main(words) == 2
    assert "Give another --out" in capsys.readouterr().err
    assert (tmp_path / "a.md").read_text() == "mine"


def test_the_pdf_has_a_vector_page_for_each_step_and_no_notes(source):
    pages = pypdf.PdfReader(build(source, "talk.pdf")).pages
    texts = [" ".join(page.extract_text().split()) for page in pages]
    assert [len(page.images) for page in pages] == [0, 1, 0, 0]
    assert "My <b>talk</b>" in texts[0]
    assert all("Ours, in two steps" in text and "lab A" in text for text in texts[2:])
    assert not any("Drag it." in text for text in texts)
    assert pages[0].mediabox.width / pages[0].mediabox.height == pytest.approx(16 / 9)


def test_the_powerpoint_has_a_picture_and_the_notes_for_each_step(source):
    slides = list(pptx.Presentation(build(source, "talk.pptx")).slides)
    with zipfile.ZipFile(source.with_name("talk.pptx")) as parts:
        main_part, links, about = (
            parts.read(name).decode()
            for name in (
                "ppt/presentation.xml",
                "ppt/_rels/presentation.xml.rels",
                "docProps/app.xml",
            )
        )
    listed = '</p:sldMasterIdLst><p:notesMasterIdLst><p:notesMasterId r:id="(\\w+)"'
    assert re.search(f'Id="{re.search(listed, main_part)[1]}"[^>]*notesMaster1', links)
    assert not re.search("4x3|4:3", main_part + about)
    notes = [slide.notes_slide.notes_text_frame.text for slide in slides]
    pictures = [slide.shapes[-1].image.blob for slide in slides]
    assert len(set(pictures)) == 4
    assert notes[0] == "Welcome, x^2."
    assert notes[3].startswith("Drag it.\nThen wait.\n")
    with Image.open(io.BytesIO(pictures[1])) as image:
        assert image.convert("RGB").getpixel((image.width // 2, image.height // 2)) == (255, 0, 0)


def test_an_image_is_embedded_once_and_a_talk_without_notes_holds_none_of_them(source):
    Image.new("RGB", (16, 9), "blue").save(source.with_name("private.png"))
    slide = "# A\n![](red.png)\n\nNote: Look stern. ![](private.png)\n"
    source.write_text("---\ntitle: T\n---\n<!-- Look stern. -->\n---\n" + "---\n".join([slide] * 9))
    whole, public = (build_with_progress(source, notes=notes).page for notes in (True, False))
    assert (whole.count("data:image/png"), public.count("data:image/png")) == (2, 1)
    assert ("Look stern" in whole, "Look stern" in public) == (True, False)


@pytest.mark.parametrize("name", ["talk.md", "red.png", "rows.csv"])
def test_no_output_replaces_a_file_that_the_talk_reads(source, capsys, name):
    rows = (f"{x + 0.5},{'ab'[x >= 0]}" for x in (*range(-30, -9), *range(10, 30)))
    source.with_name("rows.csv").write_text("\n".join(["x,kind", *rows]))
    source.write_text("![](red.png)\n---\n```replhalf\nshow: bounds\ndata: rows.csv\n```\n")
    read, out = source.with_name(name), source.with_name("out.html")
    out.symlink_to(read)
    before = read.read_bytes()
    assert main(["talk", str(source), "--out", str(out)]) == 2
    assert "is read as input" in capsys.readouterr().err
    assert read.read_bytes() == before


def test_a_mistake_names_the_file_and_the_line_and_keeps_the_earlier_talk(source, capsys):
    source.with_name("talk.html").write_text("earlier")
    source.with_name("red.png").unlink()
    assert main(["talk", str(source)]) == 2
    assert f"{source}, line 7: there is no file 'red.png'" in capsys.readouterr().err
    assert source.with_name("talk.html").read_text() == "earlier"


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        (["missing.md"], "--template 15"),
        (["talk.md", "--out", "talk.md"], "End it in one of .html, .pdf, .pptx"),
        (["talk.md", "--out", "no/talk.html"], "a folder that exists"),
        (["red.png"], "Save the file as UTF-8"),
        (["talk.md", "--out", "talk.pptx"], 'pip install ".[export]"'),
    ],
)
def test_bad_input_names_the_remedy(source, monkeypatch, capsys, words, remedy):
    monkeypatch.chdir(source.parent)
    monkeypatch.setitem(sys.modules, "pptx", None)
    assert main(["talk", *words]) == 2
    assert remedy in capsys.readouterr().err
    assert source.read_text(encoding="utf-8") == TALK
