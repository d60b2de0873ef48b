from streamlit.testing.v1 import AppTest


def page():
    import streamlit as st

    from replhalf_core.ui.widgets import bound_choice, open_widgets

    open_widgets("test")
    texts, picked = st.session_state["texts"], st.session_state.get("picked", "a")
    binding = bound_choice(
        "class",
        [*texts],
        picked,
        lambda name: st.session_state.update(picked=name),
        format_func=texts.get,
    )
    st.selectbox("Class", **binding)


def opened(texts):
    app = AppTest.from_function(page, default_timeout=120)
    app.session_state["texts"] = texts
    return app.run()


def test_new_texts_get_a_new_box_that_keeps_the_choice():
    app = opened({"a": "a (10)", "b": "b (20)"})
    before = app.selectbox[0].select("b").run().selectbox[0].id
    app.session_state["texts"] = {"a": "a (11)", "b": "b (21)"}
    box = app.run().selectbox[0]
    assert box.id != before  # Or else the browser would go on reporting "b (20)".
    assert (box.value, app.session_state["picked"]) == ("b", "b")


def test_options_with_one_text_can_be_told_apart():
    app = opened({"a": "a long na…", "b": "a long na…"})
    assert app.selectbox[0].select("b").run().session_state["picked"] == "b"


def test_a_late_report_from_a_widget_that_is_gone_changes_nothing():
    def late():
        import streamlit as st

        from replhalf_core.ui.widgets import bound, open_widgets

        open_widgets("test")
        st.session_state["reported"] = []
        bound("setting-eps", 0.05, st.session_state["reported"].append)["on_change"]()

    app = AppTest.from_function(late, default_timeout=120).run()
    assert not app.exception
    assert app.session_state["reported"] == []
