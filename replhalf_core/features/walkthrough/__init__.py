"""The home page: one pair of labs, step by step, and the count."""
