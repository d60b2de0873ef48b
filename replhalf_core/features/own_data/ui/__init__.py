"""The pieces of the Your data page."""
