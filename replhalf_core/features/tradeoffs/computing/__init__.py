"""How agreement, error and samples trade against each other."""
