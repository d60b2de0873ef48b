"""One folder a feature: its `computing`, its `pictures` and its `ui`."""
