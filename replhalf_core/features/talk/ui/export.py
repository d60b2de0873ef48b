def talk_export(experiment: object, pair: int) -> None:
    """`talk_menu` holds it."""
