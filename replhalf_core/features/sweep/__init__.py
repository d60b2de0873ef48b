"""A grid of settings, counted point by point into a CSV file that can be resumed."""
