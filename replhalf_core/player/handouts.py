"""A talk's page as PDF or PowerPoint. The page lays itself out: see `js/presenting/paper.js`."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from replhalf_core.player.browser import chromium

if TYPE_CHECKING:
    from playwright.sync_api import Page, ViewportSize
    from pptx.presentation import Presentation as Slides

_PAGE: "ViewportSize" = {"width": 1280, "height": 720}
_DENSITY = 2
_UNITS_A_PIXEL = 9525
_TITLE_ONLY = 5
_LAY_OUT = """async () => {
    await paper.ready;
    const pages = paper.layOut();
    await Promise.allSettled([...document.images].map((image) => image.decode()));
    return pages;
}"""


@contextmanager
def _laid_out(html: str) -> Iterator[tuple["Page", list[dict[str, str]]]]:
    """The page as it would be printed, and each step's title and notes."""
    with chromium() as browser:
        page = browser.new_page(
            viewport=_PAGE, device_scale_factor=_DENSITY, reduced_motion="reduce", offline=True
        )
        page.set_default_timeout(0)
        page.set_content(html)
        steps = page.evaluate(_LAY_OUT)
        page.emulate_media(media="print")
        yield page, steps


def as_pdf(html: str) -> bytes:
    """One vector page for each step."""
    with _laid_out(html) as (page, _):
        return page.pdf(prefer_css_page_size=True, print_background=True, tagged=True, outline=True)


def as_pptx(html: str, progress: Callable[[list[Any]], Iterable[Any]]) -> bytes:
    """One picture for each step, with its notes. `progress` wraps the steps, as tqdm does."""
    from pptx import Presentation
    from pptx.util import Emu

    slides = Presentation()
    width, height = (Emu(_UNITS_A_PIXEL * side) for side in (_PAGE["width"], _PAGE["height"]))
    slides.slide_width, slides.slide_height = width, height
    with _laid_out(html) as (page, steps):
        slides.core_properties.title = page.title()[:255]
        slides.core_properties.last_modified_by = slides.core_properties.comments = ""
        slides.core_properties.author = ""
        for place, step in enumerate(progress(steps)):
            picture = page.locator(".rh-pages > *").nth(place).screenshot()
            slide = slides.slides.add_slide(slides.slide_layouts[_TITLE_ONLY])
            # The picture hides the title, which names the slide in outlines and screen readers.
            slide.shapes.title.text = step["title"]
            slide.shapes.add_picture(io.BytesIO(picture), Emu(0), Emu(0), width, height)
            slide.notes_slide.notes_text_frame.text = step["notes"]
    _mend_declarations(slides)
    file = io.BytesIO()
    slides.save(file)
    return file.getvalue()


def _mend_declarations(slides: "Slides") -> None:
    """python-pptx starts from a 4:3 file, and leaves out the list that Keynote finds notes by."""
    from pptx.opc.constants import RELATIONSHIP_TYPE
    from pptx.oxml import parse_xml
    from pptx.oxml.ns import nsdecls

    root = slides.element
    root.sldSz.attrib.pop("type", None)
    about = slides.part.package.part_related_by(RELATIONSHIP_TYPE.EXTENDED_PROPERTIES)
    about.blob = about.blob.replace(b"On-screen Show (4:3)", b"Widescreen")
    id = slides.part.relate_to(slides.part.notes_master_part, RELATIONSHIP_TYPE.NOTES_MASTER)
    listed = f'<p:notesMasterIdLst {nsdecls("p", "r")}><p:notesMasterId r:id="{id}"/>'
    root.sldMasterIdLst.addnext(parse_xml(f"{listed}</p:notesMasterIdLst>"))
