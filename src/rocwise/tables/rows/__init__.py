"""Which rows are used: conditions on them, and subsets of a table."""
