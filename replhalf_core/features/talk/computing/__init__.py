"""Reading a talk file, and sizing its experiments."""
