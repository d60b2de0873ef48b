"""Slides as HTML, for the classes of `talk.css`."""

from collections.abc import Iterable
from html import escape

from replhalf_core.features.pocket_lab.pictures.qr import qr_image
from replhalf_core.features.talk.computing.script import Talk
from replhalf_core.features.talk.computing.slides import Slide

OWN_ROWS_NOTICE = (
    "This file contains your data: pictures of its rows, and its names. Share it only with people "
    "who may see them."
)
LAB_WORDS = "Scan, press Train, hold up your phone"


def paragraphs(texts: Iterable[str], kind: str) -> str:
    return "".join(f'<p class="{kind}">{escape(text)}</p>' for text in texts if text)


def headline(html: str, text: str) -> str:
    """The length of its plain text sets its size."""
    return html and f'<h2 class="rh-headline" style="--letters: {len(text) or 1}">{html}</h2>'


def plain_headline(text: str) -> str:
    return headline(escape(text.removesuffix(".") if ". " not in text else text), text)


def content(body: str, images: str = "") -> str:
    parts = {"rh-text": body, "rh-images": images}
    inside = "".join(f'<div class="{kind}">{html}</div>' for kind, html in parts.items() if html)
    return inside and f'<div class="rh-content">{inside}</div>'


def _statement(*parts: str) -> str:
    return f'<div class="rh-statement">{"".join(parts)}</div>'


def _with_code(link: str, *parts: str) -> str:
    breakable = escape(link).replace("/", "/<wbr>")
    address = f'<a href="{escape(link)}" target="_blank" rel="noopener">{breakable}</a>'
    words = _statement(*parts, f'<p class="rh-detail">{address}</p>')
    code = f'<img class="rh-code" src="{escape(qr_image(link))}" alt="The QR code of this link">'
    return f'<div class="rh-content">{words}{code}</div>'


def own_slide(slide: Slide) -> str:
    head, rest = headline(slide.headline, slide.title), content(slide.body, slide.images)
    return head + rest if rest else _statement(head)


def title_slide(talk: Talk, has_own_rows: bool) -> str:
    return _statement(
        plain_headline(talk.title),
        paragraphs([talk.subtitle], "rh-subtitle"),
        paragraphs([talk.speaker], "rh-speaker-name"),
        paragraphs([talk.event, OWN_ROWS_NOTICE * has_own_rows], "rh-detail"),
    )


def closing_slide(talk: Talk) -> str:
    return _with_code(
        talk.url,
        plain_headline(talk.closing),
        paragraphs([talk.title], "rh-subtitle"),
        paragraphs([talk.speaker], "rh-speaker-name"),
    )


def lab_slide(slide: Slide, link: str, round_number: int) -> str:
    return _with_code(
        link,
        headline(slide.headline, slide.title) or plain_headline(LAB_WORDS),
        slide.body and f'<div class="rh-subtitle">{slide.body}</div>',
        paragraphs([f"Round {round_number}"], "rh-round"),
    )
