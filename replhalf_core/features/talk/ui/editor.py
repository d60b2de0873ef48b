"""The Talk page's editor. The browser holds the draft, and sends its text here to be built."""

import streamlit as st

from replhalf_core.features.talk.computing import limits
from replhalf_core.features.talk.computing.files import IMAGES, Image
from replhalf_core.features.talk.computing.shows import KINDS
from replhalf_core.features.talk.pictures.work import build_draft
from replhalf_core.features.talk.templates import TEMPLATES, template
from replhalf_core.ui.frame import mount
from replhalf_core.ui.results import publish
from replhalf_core.ui.visit import visit

HELP = f"""
`---` starts a slide, and `# A line like this` is its headline. `<!-- Notes go here. -->`
Write `$\\rho$` for mathematics, and `![A plot](plot.png)` for an image that you have uploaded.

A block like this shows one of the app's pictures:
````
```replhalf
show: walkthrough
preset: digits
stage: rounding
```
````
`show` is one of {", ".join(f"`{kind}`" for kind in KINDS)}. Any setting may follow, such as
`d: 10`. Or explore on the home page, and press **Add to my talk** there.
"""


def show_editor() -> None:
    followed = None
    if draft := st.session_state.get("editor", {}).get("draft"):
        images = tuple((name, Image(**image)) for name, image in draft["images"].items())
        job = visit().job(build_draft, draft["text"], images, visit().table)
        followed = {"id": draft["id"], "kind": publish(job)}
    offer = {
        "templates": [
            {"minutes": minutes, "name": name, "text": template(minutes)}
            for minutes, name in TEMPLATES.items()
        ],
        "imageEndings": list(IMAGES),
        "mostCharacters": limits.MOST_CHARACTERS,
        "mostImageMegabytes": limits.MOST_IMAGE_MEGABYTES,
    }
    sent = {"offer": offer, "job": followed}
    mount("editor", sent, on_draft_change=lambda: None)
