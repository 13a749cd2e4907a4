"""Statistics of a tally or of ranked rows, returned as frozen results."""
