"""Finished talks to start from, by their length in minutes."""

from importlib.resources import files

TEMPLATES = {5: "Lightning talk", 10: "Class demo", 15: "Conference talk", 50: "Seminar"}


def template(minutes: int) -> str:
    return (files(__name__) / f"{minutes}.md").read_text(encoding="utf-8")
