"""The dashboard's navigation. Start it with `replhalf`, or with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Route

from replhalf_core.features.pocket_lab.ui.route import serve_lab
from replhalf_core.ui.components import BUNDLES
from replhalf_core.ui.dropped_visits import KeepDroppedVisits
from replhalf_core.ui.hosts import refusing_other_hosts
from replhalf_core.ui.results import results_route
from replhalf_core.ui.routes import under_any_base
from replhalf_core.ui.startup import start_loading, wait_until_imported
from replhalf_core.ui.title import with_our_title
from replhalf_core.ui.uploads import keep_uploads_in_memory

PAGES = Path(__file__).resolve().parent / "pages"
#: The title of each page, in the order of the tabs. The first is the home page.
TITLES = {
    "walkthrough": "Walkthrough",
    "learn": "Learn",
    "your_data": "Your data",
    "compare": "Compare",
    "tradeoffs": "Trade-offs",
    "talk": "Talk",
    "pocket_lab": "Pocket lab",
}
#: The kinds of job that a browser may ask for. Each is imported when it is first wanted.
JOBS = {
    "puzzle": "replhalf_core.features.puzzle.ui:puzzle",
    "compare": "replhalf_core.features.compare.ui.page:compare",
    "tradeoffs": "replhalf_core.features.tradeoffs.ui.page:tradeoffs",
    "lab-plans": "replhalf_core.features.pocket_lab.ui.job:plans",
    "room": "replhalf_core.features.pocket_lab.ui.job:room",
    "walkthrough": "replhalf_core.features.walkthrough.ui.job:walkthrough",
    "rows": "replhalf_core.features.walkthrough.ui.job:rows",
    "lesson": "replhalf_core.features.lesson.ui:lesson",
    "talk": "replhalf_core.features.talk.ui.job:ready_talk",
}


def main() -> None:
    pages = [
        st.Page(PAGES / f"{name}.py", title=title, default=name == "walkthrough")
        for name, title in TITLES.items()
    ]
    st.set_page_config("replhalf", page_icon="📐", layout="wide")
    page = st.navigation(pages, position="hidden")
    wait_until_imported()
    from replhalf_core.ui.frame import show_frame  # Slow to import before the loading ends.

    show_frame({each.url_path: each.title for each in pages}, page.url_path)
    page.run()


keep_uploads_in_memory()
start_loading("replhalf_core.features.puzzle.computing.warm_up")
# With a callable, Streamlit leaves the pages/ folder alone, so a cold deep link comes through here.
app = st.App(
    main,
    routes=under_any_base(results_route(JOBS), BUNDLES, Route("/lab.html", serve_lab)),
    middleware=[
        Middleware(refusing_other_hosts),
        Middleware(KeepDroppedVisits),
        Middleware(with_our_title),
    ],
)
