"""Other views of the same tally."""
