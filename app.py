"""The dashboard's navigation. Start it with `replhalf`, or with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.routing import Route

from replhalf_core.features.pocket_lab.ui.route import serve_lab
from replhalf_core.ui.closing import CLOSING
from replhalf_core.ui.components import BUNDLES
from replhalf_core.ui.feed import FEED
from replhalf_core.ui.reruns import lose_nothing_to_reruns
from replhalf_core.ui.routes import under_any_base
from replhalf_core.ui.startup import start_loading, wait_until_imported
from replhalf_core.ui.uploads import keep_uploads_in_memory

PAGES = Path(__file__).resolve().parent / "pages"
#: The pages of the first section stand in the top bar themselves. Each other section is a menu.
SECTIONS = {
    "": {"walkthrough": "Walkthrough", "learn": "Learn", "your_data": "Your data"},
    "Experiments": {"compare": "Compare", "tradeoffs": "Trade-offs"},
    "Teach": {"talk": "Talk", "pocket_lab": "Pocket lab"},
}


def main() -> None:
    st.set_page_config("replhalf", page_icon="📐", layout="wide", initial_sidebar_state=270)
    pages = {
        section: [
            st.Page(PAGES / f"{name}.py", title=title, default=name == "walkthrough")
            for name, title in titles.items()
        ]
        for section, titles in SECTIONS.items()
    }
    page = st.navigation(pages, position="top")
    wait_until_imported()
    from replhalf_core.ui.shell import prepare_page  # Slow to import before the loading ends.

    prepare_page(page.url_path, can_present=page.url_path not in ("your_data", "talk"))
    page.run()


keep_uploads_in_memory()
lose_nothing_to_reruns()
start_loading("replhalf_core.features.walkthrough.computing.home_run")
# With a callable, Streamlit leaves the pages/ folder alone, so a cold deep link comes through here.
app = st.App(main, routes=under_any_base(FEED, BUNDLES, CLOSING, Route("/lab.html", serve_lab)))
