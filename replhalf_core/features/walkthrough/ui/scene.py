def show_map(*_: object) -> None:
    """Goes when Trade-offs is a report page."""
