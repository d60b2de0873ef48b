"""All the learners on one problem: the samples they need, and the seconds."""
