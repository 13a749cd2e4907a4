"""Draw resamples and permutations as counts, with no further sort."""
