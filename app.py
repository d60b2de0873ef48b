"""The dashboard's navigation. Start it with `replhalf`, or with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.routing import Route

from replhalf_core.features.pocket_lab.ui.route import serve_lab
from replhalf_core.ui.feed import FEED
from replhalf_core.ui.pacing import REPORTS
from replhalf_core.ui.routes import under_any_base
from replhalf_core.ui.startup import start_loading, wait_until_loaded
from replhalf_core.ui.uploads import keep_uploads_in_memory

PAGES = Path(__file__).resolve().parent / "pages"


def main() -> None:
    st.set_page_config("replhalf", page_icon="📐", layout="wide", initial_sidebar_state=270)
    presentable = [
        st.Page(PAGES / "walkthrough.py", title="Walkthrough", default=True),
        st.Page(PAGES / "learn.py", title="Learn"),
        st.Page(PAGES / "compare.py", title="Compare"),
        st.Page(PAGES / "tradeoffs.py", title="Trade-offs"),
        st.Page(PAGES / "pocket_lab.py", title="Pocket lab"),
    ]
    others = [
        st.Page(PAGES / "your_data.py", title="Your data"),
        st.Page(PAGES / "talk.py", title="Talk"),
    ]
    page = st.navigation([*presentable, *others], position="top")
    wait_until_loaded()
    from replhalf_core.ui.shell import prepare_page  # Slow to import before the loading ends.

    prepare_page(page.url_path, can_present=page in presentable)
    page.run()


keep_uploads_in_memory()
start_loading()
# With a callable, Streamlit leaves the pages/ folder alone, so a cold deep link comes through here.
app = st.App(main, routes=under_any_base(FEED, REPORTS, Route("/lab.html", serve_lab)))
