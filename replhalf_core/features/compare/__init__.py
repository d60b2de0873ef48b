"""Every learner on one problem."""
