"""From pilot rows to a recipe that labs can share, and what to expect of it."""
