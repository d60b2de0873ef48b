"""What the first screen says before any picture."""

from pathlib import Path

import streamlit as st

_STYLES, _NARROW_STYLES = (
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("home.css", "narrow.css")
)
_HEADING = """<header class="rh-heading">
<h1>Replicable learning: different data, the same model</h1>
<p>Two labs train a classifier, each on its own data. They share only a random seed, yet nearly
always get exactly the same model. From
<a href="https://arxiv.org/abs/2402.13857" target="_blank" rel="noopener"
>Replicable Learning of Large-Margin Halfspaces</a> (ICML&nbsp;2024).</p>
</header>"""


def show_heading(presenting: bool) -> None:
    with st.container(key="heading", horizontal=True, vertical_alignment="center", gap="xsmall"):
        narrow = 700 if presenting else 1120  # A presenter has no sidebar.
        st.html(f"<style>{_STYLES}@media (max-width: {narrow}px) {{{_NARROW_STYLES}}}</style>")
        if not presenting:
            st.html(_HEADING)
            st.page_link("pages/learn.py", label="New to this? Take the lesson →")
