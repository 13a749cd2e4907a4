"""Which rows are used: those of the header and the foot, conditions, and subsets of a table."""
