"""How agreement, error and samples trade against each other: predicted, then counted."""
