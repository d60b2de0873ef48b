import sys
from xml.etree import ElementTree

import imageio_ffmpeg
import pytest
from PIL import Image

from replhalf_core.cli import main

SMALL = ["--d", "2", "--k", "2", "--L", "0.4", "--batches", "20", "--batch-size", "10"]
SHORT_FILM = ["--stage", "verdict", "--speed", "4", "--width", "320"]


def export(path, *flags):
    return main(["export", *SMALL, "--out", str(path), *flags])


def test_the_svg_shows_the_error_that_run_prints(tmp_path, capsys):
    assert export(tmp_path / "a.svg", "--stage", "verdict", "--step", "3", "--pair", "3") == 0
    main(["run", *SMALL, "--pair", "3"])
    error = float(capsys.readouterr().out.split(", error ")[1].split()[0])
    assert error > 0
    assert f"lab A gets {error:.1%} of new points wrong" in "".join(
        ElementTree.parse(tmp_path / "a.svg").getroot().itertext()
    )


def test_the_pdf_is_one_page_of_vectors(tmp_path):
    assert export(tmp_path / "a.pdf") == 0
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert b"/Count 1\n" in pdf
    assert b"/Font" in pdf
    assert b"/Subtype /Image" not in pdf


def test_the_png_has_the_step_width_and_theme_asked_for(tmp_path):
    for name, step in (("a.PNG", "1"), ("b.png", "snap")):
        assert export(tmp_path / name, "--width", "440", "--theme", "dark", "--step", step) == 0
    assert (tmp_path / "a.PNG").read_bytes() != (tmp_path / "b.png").read_bytes()
    with Image.open(tmp_path / "a.PNG") as image:
        assert image.width == 440
        assert max(image.getpixel((0, 0))[:3]) < 40


def test_the_gif_moves(tmp_path):
    assert export(tmp_path / "a.gif", *SHORT_FILM) == 0
    with Image.open(tmp_path / "a.gif") as image:
        assert image.size == (320, 180)
        assert image.n_frames > 3
        assert image.convert("RGB").getpixel((0, 0)) == (255, 255, 255)


def test_the_mp4_moves(tmp_path):
    assert export(tmp_path / "a.mp4", *SHORT_FILM) == 0
    about, first, *_, last = imageio_ffmpeg.read_frames(str(tmp_path / "a.mp4"))
    assert about["size"] == (320, 180)
    assert first != last


@pytest.mark.parametrize(
    ("name", "flags", "remedy"),
    [
        ("a.jpg", [], "End it in one of .html"),
        ("missing/a.svg", [], "a folder that exists"),
        ("a.svg", ["--speed", "2"], "--speed is for .gif, .mp4"),
        ("a.html", ["--chapters", "1,10"], "from 1 to 9"),
        ("a.png", ["--width", "nan"], "from 320 to 3,840"),
        ("a.svg", ["--step", "9"], "Use one of grid, snap"),
    ],
)
def test_bad_input_names_the_remedy_and_writes_nothing(tmp_path, capsys, name, flags, remedy):
    assert export(tmp_path / name, *flags) == 2
    assert remedy in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_without_the_extra_it_says_what_to_install(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    assert export(tmp_path / "a.mp4") == 2
    assert 'pip install ".[export]"' in capsys.readouterr().err


def test_without_a_browser_it_says_so_and_keeps_the_old_file(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("REPLHALF_BROWSER", str(tmp_path / "no-such-browser"))
    (tmp_path / "a.svg").write_text("earlier")
    assert export(tmp_path / "a.svg") == 2
    assert "playwright install chromium" in capsys.readouterr().err
    assert (tmp_path / "a.svg").read_text() == "earlier"
